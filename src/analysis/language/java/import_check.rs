//! Checks that an import on the JVM names a class of the project, or a library that a build file declares.
//!
//! A build file names artifacts, and nothing in the repository lists their packages. So a class of a library is never
//! checked, and a library is known by the first distinctive segment of its package.

use std::sync::{Arc, LazyLock};

use super::packages::{find_imported_files, parse_package};
use super::packaging::parse_artifact_id;
use crate::analysis::index::grammar::contains_word;
use crate::analysis::index::imports::{DefectKind, Import, ImportDefect, ImportProfile, ImportResolver, PackageData};
use crate::analysis::index::{contains_any, find_word};
use crate::paths::{get_directory, get_extension_or_name, get_file_name, get_stem};
use crate::syntax::Language;
use crate::syntax::node::Node;

pub static PROFILE: ImportProfile = ImportProfile {
    statement_kinds: &["import_declaration"],
    keywords: &["import "],
    asset_extensions: &[],
    parse_imports,
    check_import,
};

static PACKAGES: LazyLock<PackageData> =
    LazyLock::new(|| PackageData::from_yaml(include_str!("../../../../tribunal/imports/java.yaml")));

const JDK_PACKAGES: &str = "applet awt beans io lang math net nio rmi security sql text time util";
const SOURCE_EXTENSIONS: &str = ".java .kt .kts .scala .groovy";
/// The inputs of code generators, which name the classes that they produce.
const SCHEMA_EXTENSIONS: &str = ".proto .avsc .avdl .xsd .wsdl .xjb .g4 .thrift .graphql .graphqls .aidl .sq .jj .flex";
/// The text in a build file that shows that it generates classes from something other than annotations.
const GENERATOR_MARKERS: &[&str] = &[
    "protobuf-",
    "protobuf\"",
    "protobuf'",
    "openapi-generator",
    "openapi.generator",
    "swagger-codegen",
    "jooq",
    "codegen",
    "jaxb2",
    "xjc",
    "wsdl2",
    "wsimport",
    "antlr",
    "avro",
    "jsonschema2pojo",
    "generated-sources",
    "apollo3",
    "sqldelight",
    "templating-maven",
    "modello",
    "javacc",
    "buildconfig",
    "buildConfig",
];
/// The affixes that annotation processors and Android's build add to names.
const GENERATED_PREFIXES: &[&str] = &["Q", "Dagger", "Hilt_", "AutoValue_", "Immutable", "Modifiable", "Glide"];
const GENERATED_SUFFIXES: &[&str] =
    &["_", "Impl", "Builder", "Factory", "Kt", "Grpc", "Binding", "Directions", "Args", "JsonAdapter", "OuterClass"];
const GENERATED_CLASSES: &str = "R BR BuildConfig Manifest Res";
/// The segments that precede a library's own name in its package.
const GENERIC_SEGMENTS: &str = "com org net io dev de me co ch fr uk nl it cn ai app info eu edu github gitlab apache \
    google eclipse sf sourceforge alibaba squareup jetbrains";

fn parse_imports(declaration: Node<'_>) -> Vec<Import> {
    let path = declaration.find_child("scoped_identifier").filter(|_| !declaration.get_text().contains(" module "));
    Vec::from_iter(path.map(|path| Import::new(path.get_text(), path)))
}

pub fn check_import(resolver: &ImportResolver<'_>, importer: &str, import: &Import) -> Option<ImportDefect> {
    let segments: Vec<_> = import.module.split('.').collect();
    let class_index = segments.iter().position(|segment| segment.starts_with(char::is_uppercase));
    let package_segments = &segments[..class_index.unwrap_or(segments.len())];
    if let ["java", module, ..] = package_segments {
        return (!contains_word(JDK_PACKAGES, module)).then(|| ImportDefect::from_package(&format!("java.{module}")));
    }
    // A build script imports from its plugins.
    if importer.ends_with(".kts")
        || PACKAGES.is_standard(package_segments.first()?)
        || PACKAGES.is_standard(&segments.get(..2)?.join("."))
    {
        return None;
    }

    let source = resolver.read_text(importer)?;
    let shared_count =
        parse_package(&source).split('.').zip(package_segments).take_while(|(own, other)| own == *other).count();
    let library_index = package_segments.iter().position(|segment| !contains_word(GENERIC_SEGMENTS, segment))?;
    if shared_count <= library_index {
        return check_library(resolver, importer, &package_segments[..=library_index]);
    }

    if let Some(index) = class_index {
        let class_name = segments[..=index].join(".");
        if let Some(path) = find_imported_files(resolver.get_tree(), importer, &class_name).pop() {
            return check_member(resolver, &path, segments.get(index + 1).filter(|_| path.ends_with(".java"))?);
        }
    }
    check_own_package(resolver, importer, &segments, package_segments.len(), shared_count)
}

/// Checks the nested class or static member `name` of the class in the file at `path`.
fn check_member(resolver: &ImportResolver<'_>, path: &str, name: &str) -> Option<ImportDefect> {
    let text = resolver.read_text(path)?;
    let class_name = format!(" {}", get_stem(path));
    let class_header = text.split(&class_name).skip(1).filter_map(|rest| rest.split('{').next());
    let has_supertypes = class_header.take(3).any(|header| contains_any(header, &["extends ", "implements "]));
    let is_unknown = resolver.has_word(path, name)
        || has_supertypes
        || text.contains("lombok")
        || matches!(name, "values" | "valueOf")
        || resolver.is_generated_file(path);
    (!is_unknown).then(|| ImportDefect::new(DefectKind::MissingName, path, name))
}

fn check_library(resolver: &ImportResolver<'_>, importer: &str, library_segments: &[&str]) -> Option<ImportDefect> {
    let library_name = library_segments.last()?;
    let defect = resolver.check_package(importer, library_name, &PACKAGES)?;

    // A new artifact may have any package.
    let changes_build = resolver.revision.codebase.change.files.iter().any(|file| is_build_file(&file.path));
    let is_library_archive =
        |path: &String| path.ends_with(".jar") && !path.contains("wrapper") || path.ends_with(".aar");
    let is_unknown = !resolver.find_paths_by_suffix(&library_segments.join("/")).is_empty()
        || resolver.list_paths().iter().any(is_library_archive)
        || changes_build;
    (!is_unknown).then(|| ImportDefect { target: library_segments.join("."), ..defect })
}

/// Checks an import that starts like the importer's own package and that no Java file is named after.
///
/// The first `package_length` of `segments` are in lowercase, and the importer's package has the first `shared_count`.
fn check_own_package(
    resolver: &ImportResolver<'_>,
    importer: &str,
    segments: &[&str],
    package_length: usize,
    shared_count: usize,
) -> Option<ImportDefect> {
    // Without a class, the last segment is a package, or a top-level function of Kotlin.
    let name_index = package_length.min(segments.len() - 1);
    let (package, name) = (segments[..name_index].join("."), segments[name_index]);
    let language = Language::from_module_path(importer)?;
    let is_declared = |text: &str| {
        let declared_package = parse_package(text);
        declared_package == package && may_declare(text, name.trim_end_matches("Kt"))
            || declared_package.starts_with(&format!("{package}.{name}"))
    };
    let tree = resolver.get_tree();
    if !find_imported_files(tree, importer, &format!("{package}.{name}")).is_empty()
        || tree.find_files_with_word(language, name).iter().any(|(_, text)| is_declared(text))
    {
        return None;
    }

    let package_path = package.replace('.', "/");
    let is_in_package = |path: &str| {
        contains_word(SOURCE_EXTENSIONS, get_extension_or_name(path))
            && (get_directory(path).ends_with(&package_path) || !path.ends_with(".java"))
    };
    let is_schema = |path: &str| contains_word(SCHEMA_EXTENSIONS, get_extension_or_name(path));
    let has_generator = list_build_texts(resolver).any(|text| contains_any(&text, GENERATOR_MARKERS));
    let has_package = resolver.has_occurrence(language, &package, |before, after| {
        before.ends_with("package ") && after.starts_with([';', '\n'])
    });
    let is_unknown = is_generated_name(resolver, name)
        || segments[..name_index].iter().any(|segment| segment.contains("generated") || *segment == "databinding")
        || has_generator && !has_package
        || resolver.read_texts(is_in_package).any(|text| is_declared(&text))
        || resolver
            .find_paths_by_suffix(name.trim_end_matches("Kt"))
            .iter()
            .any(|path| get_directory(path).ends_with(&package_path))
        || resolver.read_texts(is_schema).any(|text| text.contains(name) || text.contains(&package));
    if is_unknown {
        return None;
    }

    // A library of the same organization may have the package, or may share it with the project.
    let has_sibling_library = has_external_artifact(resolver, &package);
    let own_root = segments[..shared_count].join("/");
    let is_root_owned = resolver.find_paths_by_suffix(&own_root).iter().any(|root| {
        resolver.get_tree().list_directory(root).iter().filter(|entry| !entry.starts_with('.')).count() > 1
    });
    if !has_package && (has_sibling_library || !is_root_owned) {
        return None;
    }
    // If base imports any class that this package lacks, something else supplies classes to the package.
    let target = if has_package { format!("{package}.{name}") } else { package.clone() };
    let defect = ImportDefect::new(DefectKind::MissingModule, &target, &package);
    Some(defect.with_certainty(!has_sibling_library && !has_generator))
}

/// Returns true if `text` has `name` outside its imports, in a position that can declare it.
fn may_declare(text: &str, name: &str) -> bool {
    const KEYWORDS: &str = "class interface @interface enum record object trait typealias type fun val var def";

    find_word(text, name).any(|offset| {
        let line = text[..offset].rsplit('\n').next().unwrap_or_default();
        line.split([' ', '\t', '"', '(']).any(|word| contains_word(KEYWORDS, word) || word == "@file:JvmName")
    })
}

fn is_generated_name(resolver: &ImportResolver<'_>, name: &str) -> bool {
    let prefixed = GENERATED_PREFIXES.iter().filter_map(|prefix| name.strip_prefix(prefix));
    let suffixed = GENERATED_SUFFIXES.iter().filter_map(|suffix| name.strip_suffix(suffix));
    let mut source_names = prefixed.chain(suffixed).filter(|source| source.starts_with(char::is_uppercase));
    contains_word(GENERATED_CLASSES, name)
        || name.contains('_') && name.contains(char::is_lowercase)
        || source_names.any(|source| !resolver.find_paths_by_suffix(source).is_empty())
}

fn list_build_texts(resolver: &ImportResolver<'_>) -> impl Iterator<Item = Arc<str>> {
    resolver.read_texts(is_build_file)
}

fn is_build_file(path: &str) -> bool {
    PACKAGES.is_dependency_file(path)
}

/// Returns true if the build is unknown, or depends on an artifact that the repository does not build and whose group
/// starts like `package`.
fn has_external_artifact(resolver: &ImportResolver<'_>, package: &str) -> bool {
    static COORDINATES: LazyLock<regex::Regex> = LazyLock::new(|| {
        let pattern = r#"<groupId>([^<]+)</groupId>\s*<artifactId>([^<]+)<|["']([\w.-]+):([\w.-]+)[:"']"#;
        regex::Regex::new(pattern).expect("the pattern is valid")
    });

    let texts: Vec<_> = list_build_texts(resolver).collect();
    let organization: Vec<_> =
        package.split('.').take_while(|segment| contains_word(GENERIC_SEGMENTS, segment)).collect();
    let prefix = package.split('.').take(organization.len() + 1).collect::<Vec<_>>().join(".");
    let is_built_here = |artifact: &str| {
        texts.iter().any(|text| parse_artifact_id(text) == Some(artifact))
            || resolver
                .list_paths()
                .iter()
                .any(|path| get_file_name(get_directory(path)) == artifact && path.contains("build.gradle"))
    };
    let mut coordinates = texts.iter().flat_map(|text| COORDINATES.captures_iter(text)).map(|found| found.extract().1);
    texts.is_empty()
        || resolver.list_paths().iter().any(|path| path == ".gitmodules")
        || coordinates.any(|[group, artifact]| {
            (group.starts_with(&prefix) || group.contains("project.")) && !is_built_here(artifact)
        })
}
