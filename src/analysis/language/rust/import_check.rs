//! Checks that a `mod` item has a file, and that a `use` path names an item or a dependency.

use std::sync::{Arc, LazyLock};

use super::modules::list_use_bindings;
use super::paths::get_submodule_directory;
use super::{CRATE_ROOT_NAMES, find_library_root};
use crate::analysis::index::grammar::contains_word;
use crate::analysis::index::imports::{
    DefectKind, Import, ImportDefect, ImportProfile, ImportResolver, PackageData, is_outside,
};
use crate::analysis::index::{ModuleLoader, Symbol, SymbolKind, Visibility, contains_any};
use crate::paths::{get_directory, get_file_name, get_stem, join_path, list_ancestors};
use crate::syntax::Language;
use crate::syntax::node::Node;

pub static PROFILE: ImportProfile = ImportProfile {
    statement_kinds: &["use_declaration", "mod_item"],
    keywords: &["mod ", "use "],
    asset_extensions: &[],
    parse_imports,
    check_import,
};

static PACKAGES: LazyLock<PackageData> =
    LazyLock::new(|| PackageData::from_yaml(include_str!("../../../../tribunal/imports/rust.yaml")));

/// The attributes and derives that add no item to a module.
const INERT_MACROS: &str = "allow warn deny forbid expect cfg cfg_attr derive doc inline must_use deprecated repr test \
    non_exhaustive macro_use macro_export cold track_caller default serde error from source async_trait instrument \
    tracing tokio rustfmt arg command clap value schemars diesel sqlx get post put patch delete strum Clone Copy Debug \
    Default Eq PartialEq Ord PartialOrd Hash Serialize Deserialize Error Display Parser Args Subcommand ValueEnum \
    JsonSchema ToSchema FromRow FromForm Queryable Insertable Identifiable AsChangeset Associations Selectable";

/// A `use` gives its path, relative to the file's module. A `mod` item gives `./` and the path of its file.
fn parse_imports(item: Node<'_>) -> Vec<Import> {
    if item.get_field("body").is_some() || std::iter::once(item).chain(item.ancestors()).any(is_configured) {
        return Vec::new();
    }
    let mut scope: Vec<_> =
        item.ancestors().filter(|node| node.kind() == "mod_item").map(|node| node.get_field_text("name")).collect();
    scope.reverse();
    if item.kind() == "mod_item" {
        scope.push(item.get_field_text("name").trim_start_matches("r#"));
        return vec![Import::new(&format!("./{}", scope.join("/")), item)];
    }

    let build_import = |mut segments: Vec<String>, node| {
        let super_count = segments.iter().take_while(|segment| *segment == "super").count();
        let prefix = match scope.len().checked_sub(super_count) {
            None => vec!["super"; super_count - scope.len()],
            Some(depth) if super_count > 0 || segments.first()? == "self" => [&["self"], &scope[..depth]].concat(),
            Some(_) => Vec::new(),
        };
        segments.retain(|segment| !matches!(segment.as_str(), "self" | "super"));
        let path: Vec<_> = prefix.into_iter().chain(segments.iter().map(String::as_str)).collect();
        // A path without a keyword may start with a name of the inline module or the function around it.
        let is_ambiguous = !matches!(*path.first()?, "crate" | "self" | "super") && !is_outside(item, &["mod_item"]);
        (!is_ambiguous).then(|| Import::new(&path.join("::"), node))
    };
    list_use_bindings(item).into_iter().filter_map(|binding| build_import(binding.segments, binding.node)).collect()
}

/// Returns true if an attribute may exclude `item` from the build or move its file.
fn is_configured(item: Node<'_>) -> bool {
    let siblings = std::iter::successors(item.get_previous_sibling(), |sibling| sibling.get_previous_sibling());
    let mut attributes = siblings.take_while(|node| node.kind() == "attribute_item" || node.is_comment());
    attributes.any(|node| {
        let text = node.get_text();
        !node.is_comment() && text != "#[cfg(test)]" && contains_any(text, &["cfg", "path"])
    })
}

fn check_import(resolver: &ImportResolver<'_>, importer: &str, import: &Import) -> Option<ImportDefect> {
    if let Some(relative_path) = import.module.strip_prefix("./") {
        return check_module_file(resolver, importer, relative_path);
    }
    let segments: Vec<_> = import.module.split("::").collect();
    let root_name = *segments.first()?;
    if PACKAGES.is_standard(root_name) || !root_name.starts_with(char::is_lowercase) || import.module.contains('#') {
        return None;
    }

    let own_module = resolver.revision.load_module(importer)?;
    let mut lineage =
        std::iter::successors(Some(Arc::clone(&own_module)), |module| load_parent(resolver, &module.path));
    let (module, skipped_count) = match root_name {
        "crate" => (lineage.last().filter(|root| is_crate_root(&root.path))?, 1),
        "self" => (own_module, 1),
        "super" => {
            let super_count = segments.iter().take_while(|segment| **segment == "super").count();
            (lineage.nth(super_count)?, super_count)
        }
        _ if own_module.members.contains_key(&format!("{root_name}::")) => (own_module, 0),
        _ => match check_dependency(resolver, importer, root_name) {
            Some(defect) => return Some(defect),
            None => (load_workspace_crate(resolver, importer, root_name)?, 1),
        },
    };
    check_path(resolver, importer, module, &segments[skipped_count..])
}

fn check_module_file(resolver: &ImportResolver<'_>, importer: &str, relative_path: &str) -> Option<ImportDefect> {
    // The submodules of a crate root, and of a file that `#[path]` or `include!` loads, are next to it.
    let paths =
        [get_submodule_directory(importer), get_directory(importer).into()].map(|root| join_path(&root, relative_path));
    let tree = resolver.get_tree();
    let has_file = |path: &String| tree.has_entry(&format!("{path}.rs")) || tree.has_entry(&join_path(path, "mod.rs"));
    if paths.iter().any(has_file) || !is_crate_root(importer) && load_parent(resolver, importer).is_none() {
        return None;
    }
    let defects = paths.map(|path| resolver.check_missing_file(&path, &["rs"]));
    let [nested_defect, sibling_defect] = defects;
    nested_defect
        .or(sibling_defect.clone().filter(|_| !tree.has_entry(&get_submodule_directory(importer))))
        .filter(|_| sibling_defect.is_some())
}

fn is_crate_root(path: &str) -> bool {
    CRATE_ROOT_NAMES.contains(&get_file_name(path)) || get_directory(path).ends_with("src/bin")
}

/// Loads the module that declares the module in the file at `path`.
fn load_parent(resolver: &ImportResolver<'_>, path: &str) -> Option<Arc<Symbol>> {
    if is_crate_root(path) {
        return None;
    }
    let module_path = get_submodule_directory(path);
    let directory = get_directory(&module_path);
    let nested_paths = ["mod.rs", "lib.rs", "main.rs"].map(|name| join_path(directory, name));
    let paths = nested_paths.into_iter().chain([format!("{directory}.rs")]);

    let key = format!("{}::", get_stem(&module_path));
    let mut modules = paths.filter_map(|path| resolver.revision.load_module(&path));
    modules.find(|module| module.members.get(&key).is_some_and(|member| member.kind == SymbolKind::Import))
}

/// Returns a defect if `name` is neither a dependency in the nearest manifest nor a name that the crate declares.
fn check_dependency(resolver: &ImportResolver<'_>, importer: &str, name: &str) -> Option<ImportDefect> {
    let manifest_path = resolver.list_nearby_manifests(importer, &PACKAGES).into_iter().next()?;
    if resolver.is_declared_in(&manifest_path, name, &PACKAGES) {
        return None;
    }

    let library_name = format!("[lib]\nname = \"{name}\"");
    let is_declaration = |before: &str, after: &str| {
        before.ends_with("mod ") || before.ends_with(" as ") || before.ends_with("crate ") && after.starts_with(';')
    };
    let is_imported = |other: &Import| other.module.ends_with(&format!("::{name}"));
    let is_known = !resolver.read_text(&manifest_path)?.contains("[package]")
        || resolver.read_texts(|path| PACKAGES.manifests.matches(path)).any(|text| text.contains(&library_name))
        || resolver.has_occurrence(Language::Rust, name, is_declaration)
        || resolver.list_imports(importer, |_| true).iter().any(is_imported)
        || resolver.read_text(importer)?.starts_with("#!/")
        || list_ancestors(importer).any(|root| resolver.get_tree().has_entry(&join_path(root, &format!("{name}.rs"))));
    (!is_known).then(|| ImportDefect::from_package(name))
}

/// Loads the library root of `name` if the crate of `importer` uses that crate from this repository.
fn load_workspace_crate(resolver: &ImportResolver<'_>, importer: &str, name: &str) -> Option<Arc<Symbol>> {
    let is_local_dependency = |line: &str| {
        let key = line.split([' ', '=']).next().unwrap_or_default();
        key.replace('-', "_") == name && line.contains("path") && !line.contains("package =")
    };
    let manifests = resolver.list_nearby_manifests(importer, &PACKAGES);
    manifests.iter().filter_map(|path| resolver.read_text(path)).find(|text| text.lines().any(is_local_dependency))?;
    resolver.revision.load_module(&find_library_root(resolver.get_tree(), name)?)
}

/// Follows `segments` from `module`, and returns a defect for the first that its module or enum lacks.
fn check_path(
    resolver: &ImportResolver<'_>,
    importer: &str,
    mut module: Arc<Symbol>,
    segments: &[&str],
) -> Option<ImportDefect> {
    let revision = &resolver.revision;
    for name in segments {
        let lookups = [format!("{name}::"), name.to_string()].map(|key| revision.find_member(&module, &key));
        let Some(member) = lookups.into_iter().find(|lookup| lookup.is_found()) else {
            return check_item(resolver, importer, &module, name);
        };
        module = Arc::clone(revision.follow_import(member).get_symbol()?);
    }
    None
}

fn check_item(resolver: &ImportResolver<'_>, importer: &str, owner: &Arc<Symbol>, name: &str) -> Option<ImportDefect> {
    if owner.kind == SymbolKind::Enum {
        return (!resolver.has_word(&owner.path, name))
            .then(|| ImportDefect::new(DefectKind::MissingName, &owner.path, name));
    }

    // A private wildcard import is visible only in its module and the modules below it.
    let is_reexport = |wildcard: &Symbol| {
        wildcard.visibility != Visibility::Private || importer.starts_with(&get_submodule_directory(&wildcard.path))
    };
    let may_bind = |token: Node<'_>| is_outside(token, &["function_item", "impl_item", "field_declaration_list"]);
    let defect =
        resolver.check_name(owner, name, is_reexport, may_bind).filter(|_| owner.kind == SymbolKind::Module)?;

    let is_macro = resolver.has_occurrence(Language::Rust, name, |before, _| before.ends_with("macro_rules! "));
    // A module that both `lib.rs` and `main.rs` declare has two parents.
    let is_in_other_root = is_crate_root(&owner.path) && {
        let root_paths = CRATE_ROOT_NAMES.map(|file_name| join_path(get_directory(&owner.path), file_name));
        root_paths.iter().any(|path| *path != *owner.path && path != importer && resolver.has_word(path, name))
    };
    let is_derived = owner.members.keys().any(|key| is_derived_name(name, key));
    let text = resolver.read_text(&owner.path)?;
    let may_be_generated = text.lines().any(has_generating_macro);
    let is_unknown = is_macro || is_in_other_root || may_be_generated && (is_derived || text.contains("DeriveEntity"));
    (!is_unknown).then(|| defect.with_certainty(!may_be_generated && owner.bases.iter().all(|base| !is_reexport(base))))
}

/// Returns true if `name` is `item_name` with another word, as `ConfigBuilder` is for `Config`.
fn is_derived_name(name: &str, item_name: &str) -> bool {
    name.contains(item_name) && name.len() > item_name.len() + 1 || name.ends_with("Snafu")
}

/// Returns true if `line` has an item's attribute or derive that is not in [`INERT_MACROS`].
fn has_generating_macro(line: &str) -> bool {
    let Some(attribute) = line.strip_prefix("#[") else { return false };
    let mut words = attribute.split(|character: char| !character.is_alphanumeric() && character != '_');
    let name = words.next().unwrap_or_default();
    let is_unknown_derive = |word: &str| word.starts_with(char::is_uppercase) && !contains_word(INERT_MACROS, word);
    !contains_word(INERT_MACROS, name)
        || attribute.contains("derive(") && (words.any(is_unknown_derive) || !line.ends_with(']'))
}
