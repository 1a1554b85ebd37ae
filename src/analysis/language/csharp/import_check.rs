//! Checks that a `using` directive names a namespace of the project or of a referenced package.

use std::sync::LazyLock;

use crate::analysis::index::imports::{
    DefectKind, Import, ImportDefect, ImportProfile, ImportResolver, PackageData, is_outside,
};
use crate::analysis::index::{contains_any, find_word};
use crate::paths::get_stem;
use crate::syntax::Language;
use crate::syntax::node::Node;

pub static PROFILE: ImportProfile = ImportProfile {
    statement_kinds: &["using_directive"],
    keywords: &["using "],
    asset_extensions: &[],
    parse_imports: |directive| Vec::from_iter(parse_using(directive)),
    check_import,
};

static PACKAGES: LazyLock<PackageData> =
    LazyLock::new(|| PackageData::from_yaml(include_str!("../../../../tribunal/imports/csharp.yaml")));

/// The inputs of generators, which can declare any namespace.
const GENERATOR_EXTENSIONS: &[&str] = &[".proto", ".tt", ".razor", ".cshtml", ".xaml", ".axaml", ".g4", ".fs", ".vb"];
/// The words in a project file that show that it generates code or uses a prebuilt assembly.
const EXTERNAL_CODE_MARKERS: &[&str] = &["<HintPath", "<OpenApiReference", "NSwag", "OutputItemType=\"Analyzer\""];

/// Parses a directive that imports a namespace. One inside a namespace may be relative to it, and is skipped.
fn parse_using(directive: Node<'_>) -> Option<Import> {
    let namespace =
        directive.get_text().trim_start_matches("global ").strip_prefix("using ")?.strip_suffix(';')?.trim();
    let preceding_text = directive.ancestors().last()?.get_text().split(directive.get_text()).next()?;
    let is_plain = namespace.chars().all(|character| character.is_alphanumeric() || matches!(character, '.' | '_'));
    let is_unconditional = preceding_text.matches("#if").count() == preceding_text.matches("#endif").count();
    let is_absolute = is_outside(directive, &["namespace_declaration"])
        && !preceding_text.lines().any(|line| line.starts_with("namespace "));
    (is_plain && is_unconditional && is_absolute).then(|| Import::new(namespace, directive))
}

fn check_import(resolver: &ImportResolver<'_>, importer: &str, import: &Import) -> Option<ImportDefect> {
    let namespace = import.module.as_str();
    let root_name = namespace.split('.').next().filter(|root_name| !PACKAGES.is_standard(root_name))?;
    let is_declared =
        |name: &str| resolver.has_occurrence(Language::CSharp, name, |before, _| before.ends_with("namespace "));
    if is_declared(namespace) {
        return None;
    }

    let project_texts: Vec<_> = resolver.read_texts(|path| PACKAGES.is_dependency_file(path)).collect();
    let is_opaque = project_texts.iter().any(|text| contains_any(text, EXTERNAL_CODE_MARKERS))
        || resolver.list_paths().iter().any(|path| path == ".gitmodules" || path.ends_with(".dll"));
    if !is_declared(root_name) {
        let changes_project =
            resolver.revision.codebase.change.files.iter().any(|file| PACKAGES.is_dependency_file(&file.path));
        let defect = resolver.check_package(importer, root_name, &PACKAGES)?;
        return (!is_opaque && !changes_project && !may_be_generated(resolver, namespace)).then_some(defect);
    }

    // A package or a framework of the same organization shares the root namespace.
    let reference = format!("Include=\"{root_name}");
    let is_package = |line: &str| {
        line.contains(&reference) && !contains_any(line, &["ProjectReference", "InternalsVisibleTo", "<Using"])
    };
    let is_shared =
        project_texts.iter().any(|text| text.lines().any(is_package) || text.contains(&format!("id=\"{root_name}")));
    let is_unknown = is_shared || project_texts.is_empty() || may_be_generated(resolver, namespace);
    (!is_unknown).then(|| ImportDefect::new(DefectKind::MissingModule, namespace, namespace).with_certainty(!is_opaque))
}

/// Returns true if a directory, a generator's input or a nested declaration may supply `namespace`.
fn may_be_generated(resolver: &ImportResolver<'_>, namespace: &str) -> bool {
    let last_name = namespace.rsplit('.').next().unwrap_or(namespace);
    let is_generator_input = |path: &str| GENERATOR_EXTENSIONS.iter().any(|extension| path.ends_with(extension));
    let declares_namespace = |text: &str| {
        let mut lines =
            text.lines().filter(|line| contains_any(line, &["namespace", "package ", "x:Class", "module "]));
        lines.any(|line| find_word(&line.to_lowercase(), &last_name.to_lowercase()).next().is_some())
    };
    // Tests and samples, which searches skip, declare namespaces too.
    let is_named_after_namespace =
        |path: &str| path.split(['/', '.']).any(|name| name == last_name) && get_stem(path) != last_name;
    last_name.contains("Generated")
        || resolver.list_paths().iter().any(|path| is_named_after_namespace(path))
        || resolver.has_occurrence(Language::CSharp, last_name, |before, _| before.ends_with("namespace "))
        || resolver.read_texts(is_generator_input).any(|text| declares_namespace(&text))
}
