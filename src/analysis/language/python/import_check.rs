//! Checks that a Python import names a module of the project, of the standard library or of a declared package.

use std::sync::LazyLock;

use super::{PythonAdapter, find_module_file};
use crate::analysis::index::imports::{
    Import, ImportDefect, ImportKind, ImportProfile, ImportResolver, PackageData, is_outside, normalize_package_name,
};
use crate::analysis::index::{LanguageAdapter, ModuleLoader, SymbolKind, contains_any, is_guard};
use crate::paths::{get_directory, get_stem, join_path, list_ancestors};
use crate::syntax::Language;
use crate::syntax::node::Node;

pub static PROFILE: ImportProfile = ImportProfile {
    statement_kinds: &["import_statement", "import_from_statement"],
    keywords: &["import"],
    asset_extensions: &[],
    parse_imports,
    check_import,
};

static PACKAGES: LazyLock<PackageData> =
    LazyLock::new(|| PackageData::from_yaml(include_str!("../../../../tribunal/imports/python.yaml")));

/// Source text that adds submodules to a package at run time.
const DYNAMIC_PACKAGE_MARKERS: &[&str] = &["__path__ ", "__path__.", "declare_namespace", "sys.modules", "meta_path"];
/// Source text that adds names to a module, other than the markers that the index knows.
const DYNAMIC_NAME_MARKERS: &[&str] = &["locals()", "vars()", "exec(", "sys.modules", "global_enum", "__name__)."];
/// Source text of a script that supplies its own packages or search path.
const SCRIPT_MARKERS: &[&str] = &["# /// script", "sys.path", "addsitedir", "pip install"];

fn parse_imports(statement: Node<'_>) -> Vec<Import> {
    if statement.ancestors().any(handles_import_error) {
        return Vec::new();
    }
    let conditions: Vec<_> = statement.ancestors().filter_map(|node| node.get_field("condition")).collect();
    let kind = match conditions.iter().any(|condition| contains_any(condition.get_text(), &["TYPE_CHECKING", "MYPY"])) {
        true => ImportKind::TypeOnly,
        false if conditions.is_empty() && is_outside(statement, &["except_clause", "case_clause"]) => {
            ImportKind::Required
        }
        false => ImportKind::Conditional,
    };

    let create_import = |node: Node<'_>| Import { kind, ..Import::new(&node.get_text().replace(' ', ""), node) };
    let names = statement.list_field_nodes("name").into_iter().map(|node| node.get_field("name").unwrap_or(node));
    match statement.get_field("module_name").map(create_import) {
        Some(module) => names.map(|name| module.with_name(name)).chain([module.clone()]).collect(),
        None => names.map(create_import).collect(),
    }
}

fn handles_import_error(node: Node<'_>) -> bool {
    let catches_everything = |handler: &Node<'_>| {
        let clause = handler.get_text().split(':').next().unwrap_or_default();
        handler.kind() == "except_clause"
            && (clause == "except" || contains_any(clause, &[" Exception", "(Exception", "BaseException"]))
    };
    match node.kind() {
        "try_statement" if node.list_children().iter().any(catches_everything) => true,
        "with_statement" if node.get_first_child().is_some_and(|items| items.get_text().contains("suppress(")) => true,
        "if_statement" if node.get_field_text("condition").contains("find_spec(") => true,
        _ => is_guard(node),
    }
}

fn check_import(resolver: &ImportResolver<'_>, importer: &str, import: &Import) -> Option<ImportDefect> {
    let module_name = import.module.trim_start_matches('.');
    let segments: Vec<_> = module_name.split('.').filter(|segment| !segment.is_empty()).collect();
    if let Some(parent_count) = (import.module.len() - module_name.len()).checked_sub(1) {
        return check_below(resolver, importer, list_ancestors(importer).nth(parent_count)?, &segments, import);
    }

    let (top_name, submodules) = segments.split_first()?;
    if PACKAGES.is_standard(top_name) || top_name.starts_with('_') {
        return None;
    }
    let Some(top_path) = find_top_level_module(resolver, importer, top_name) else {
        return check_package(resolver, importer, top_name);
    };
    let stem_path = top_path.strip_suffix("/__init__.py").or_else(|| top_path.strip_suffix(".py"))?;
    let defect = check_below(resolver, importer, stem_path, submodules, import)?;

    // Another source root may have a module of the same name, and come first on the search path.
    let supplies_import = |path: &&str| {
        let is_module = |name: &str| {
            resolver.has_word(path, name)
                || resolver.has_word(&join_path(path, "__init__.py"), name)
                || find_module_file(resolver.get_tree(), &join_path(path, name)).is_some()
        };
        let is_found_module = !submodules.is_empty() && !path.starts_with(&format!("{stem_path}/"));
        (is_found_module || submodules.is_empty() && path.trim_end_matches(".py") != stem_path)
            && import.name.as_deref().is_none_or(is_module)
    };
    let has_alternative = resolver.find_paths_by_suffix(&segments.join("/")).iter().any(supplies_import);
    if has_alternative || may_be_installed(resolver, importer, top_name, stem_path) {
        return None;
    }
    // An installed package takes precedence over a directory without `__init__.py`.
    let is_project_module = resolver.get_tree().has_entry(&top_path) || is_imported_directory(resolver, stem_path);
    let has_manifest = !resolver.list_nearby_manifests(importer, &PACKAGES).is_empty();
    (is_project_module || has_manifest).then(|| defect.with_certainty(is_project_module))
}

/// Returns true if some code imports a module in `directory` by the directory's name.
fn is_imported_directory(resolver: &ImportResolver<'_>, directory: &str) -> bool {
    resolver.has_occurrence(Language::Python, get_stem(directory), |before, after| {
        let rest = after.strip_prefix('.').or_else(|| after.strip_prefix(" import ")).unwrap_or_default();
        let name = rest.split([' ', '.', ',', '\n']).next().unwrap_or_default();
        (before.ends_with("from ") || before.ends_with("import "))
            && !name.is_empty()
            && find_module_file(resolver.get_tree(), &join_path(directory, name)).is_some()
    })
}

/// Returns the file of the top-level module `name`: the one in a source root of `importer`, or else the repository's
/// only package with that name.
fn find_top_level_module(resolver: &ImportResolver<'_>, importer: &str, name: &str) -> Option<String> {
    let tree = resolver.get_tree();
    PythonAdapter.find_module_files(tree, importer, name).pop().or_else(|| {
        // Listing the tree costs more than all other steps, and most imports name a dependency.
        let manifests = resolver.list_nearby_manifests(importer, &PACKAGES);
        if manifests.iter().any(|path| resolver.is_declared_in(path, name, &PACKAGES)) {
            return None;
        }
        let is_package = |directory: &str| tree.has_entry(&join_path(directory, "__init__.py"));
        let mut paths = resolver.find_paths_by_suffix(name);
        paths.retain(|path| is_package(path) && !is_package(get_directory(path)));
        (paths.len() == 1).then(|| join_path(paths[0], "__init__.py"))
    })
}

/// Returns true if a dependency may supply the top-level module `name` instead of the project's `stem_path`.
fn may_be_installed(resolver: &ImportResolver<'_>, importer: &str, name: &str, stem_path: &str) -> bool {
    let is_regular_package = resolver.get_tree().has_entry(&join_path(stem_path, "__init__.py"));
    if is_regular_package && importer.starts_with(&format!("{stem_path}/")) {
        return false;
    }
    let is_project_name = |line: &str| {
        let value = line.trim_start().strip_prefix("name").map(|value| value.trim_matches([' ', '=', '"', '\'', ',']));
        value.is_some_and(|value| normalize_package_name(value) == normalize_package_name(name))
    };
    let manifests = resolver.list_nearby_manifests(importer, &PACKAGES);
    let is_own_package =
        manifests.iter().filter_map(|path| resolver.read_text(path)).any(|text| text.lines().any(is_project_name));
    let is_listed = |path: &&String| PACKAGES.is_dependency_file(path);
    let mut paths = resolver.list_paths().iter().filter(is_listed);
    !is_own_package && paths.any(|path| resolver.is_declared_in(path, name, &PACKAGES))
}

fn check_package(resolver: &ImportResolver<'_>, importer: &str, name: &str) -> Option<ImportDefect> {
    let defect = resolver.check_package(importer, name, &PACKAGES)?;

    let lists_dependencies = |path: &String| {
        let text = resolver.read_text(path).unwrap_or_default();
        !["pyproject", "setup"].contains(&get_stem(path)) || contains_any(&text, &["dependencies", "install_requires"])
    };
    let is_in_repository = !resolver.find_paths_by_suffix(name).is_empty();
    let is_unknown = is_in_repository
        || !resolver.list_nearby_manifests(importer, &PACKAGES).iter().any(lists_dependencies)
        || contains_any(&resolver.read_text(importer)?, SCRIPT_MARKERS)
        || list_ancestors(importer).any(|root| resolver.check_missing_file(&join_path(root, name), &["py"]).is_none())
        || resolver.adds_unmatched_package(&PACKAGES);
    (!is_unknown).then_some(defect)
}

/// Checks the submodule `segments` of the module at `stem_path`, which has no extension, and the name in `import`.
fn check_below(
    resolver: &ImportResolver<'_>,
    importer: &str,
    stem_path: &str,
    segments: &[&str],
    import: &Import,
) -> Option<ImportDefect> {
    let tree = resolver.get_tree();
    let module_path = join_path(stem_path, &segments.join("/"));
    let Some(path) = find_module_file(tree, &module_path) else { return check_missing_module(resolver, &module_path) };

    let name = import.name.as_deref().filter(|name| !name.starts_with("__") || *name == "__version__")?;
    let is_package = get_stem(&path) == "__init__";
    let submodule_path = join_path(&module_path, name);
    if is_package && tree.has_entry(&submodule_path) || find_module_file(tree, &submodule_path).is_some() {
        return None;
    }
    if is_package && !tree.has_entry(&path) {
        return check_missing_module(resolver, &submodule_path);
    }

    let module = resolver.revision.load_module(&path).filter(|_| path.ends_with(".py"))?;
    if path == importer {
        module.members.get(name).filter(|member| is_package && member.kind == SymbolKind::Import)?;
        return check_missing_module(resolver, &submodule_path);
    }
    let may_bind = |token: Node<'_>| {
        token.kind() == "string_content" || is_outside(token, &["function_definition", "class_definition"])
    };
    let defect = resolver.check_name(&module, name, |_| true, may_bind)?;
    let is_unknown = contains_any(&resolver.read_text(&path)?, DYNAMIC_NAME_MARKERS)
        || is_package && check_missing_module(resolver, &submodule_path).is_none()
        || resolver.is_assigned_externally(Language::Python, name, "self");
    (!is_unknown).then_some(defect)
}

/// Returns a defect for the absent module at `stem_path`, unless a parent module or a build may supply it.
fn check_missing_module(resolver: &ImportResolver<'_>, stem_path: &str) -> Option<ImportDefect> {
    let mut parent_texts =
        list_ancestors(stem_path).filter_map(|directory| resolver.read_text(&join_path(directory, "__init__.py")));
    if resolver.get_tree().has_entry(stem_path) || parent_texts.any(|text| contains_any(&text, DYNAMIC_PACKAGE_MARKERS))
    {
        return None;
    }
    let defect = resolver.check_missing_file(stem_path, &["py", "pyi"])?;

    // A build file names each extension module and each version file that it writes.
    let name = get_stem(&defect.target);
    let references =
        [format!(".{name}\""), format!(".{name}'"), format!("/{name}.py"), format!("'{name}'"), format!("\"{name}\"")];
    let is_build_file = |path: &str| {
        ["setup.py", "pyproject.toml", "meson.build", "CMakeLists.txt", "Cargo.toml"]
            .iter()
            .any(|name| path.ends_with(name))
    };
    let is_built = resolver.read_texts(is_build_file).any(|text| references.iter().any(|name| text.contains(name)));
    (!is_built && !(name.starts_with('_') && has_native_sources(resolver))).then_some(defect)
}

fn has_native_sources(resolver: &ImportResolver<'_>) -> bool {
    let is_native = |path: &String| [".c", ".cc", ".cpp", ".pyx", ".rs"].iter().any(|suffix| path.ends_with(suffix));
    resolver.list_paths().iter().any(is_native)
}
