//! Tells a library from an application in Java.

use crate::analysis::index::{ModuleLoader, ProjectDirectory, ProjectKind, WorkspaceMember, contains_any};
use crate::paths::{get_file_name, join_path, list_ancestors};

const BUILD_FILES: [&str; 3] = ["pom.xml", "build.gradle", "build.gradle.kts"];
const APPLICATION_MARKERS: &[&str] = &[
    "spring-boot-maven-plugin",
    "<packaging>war",
    "quarkus-maven-plugin",
    "android.application",
    "mainClass",
    "id 'org.springframework.boot'",
    "id(\"org.springframework.boot\")",
];
const PUBLISHING_MARKERS: &[&str] =
    &["<distributionManagement>", "<scm>", "maven-source-plugin", "java-library", "maven-publish", "android.library"];

pub fn classify_project(directory: &ProjectDirectory<'_>, relative_path: &str) -> Option<ProjectKind> {
    if !directory.has_any_entry(&BUILD_FILES) {
        return None;
    }
    if contains_any(&BUILD_FILES.map(|name| directory.read_file(name)).concat(), APPLICATION_MARKERS) {
        return Some(ProjectKind::Application);
    }

    let is_internal = relative_path.split('/').any(|component| matches!(component, "internal" | "impl"));
    let is_library = has_inherited_marker(directory, PUBLISHING_MARKERS)
        && !is_internal
        && !directory.is_internal_member(&BUILD_FILES, parse_member);
    Some(directory.build_project_kind(is_library, &[relative_path]))
}

/// Returns true if the build in `directory`, or a parent build that configures all its modules, has one of `markers`.
fn has_inherited_marker(directory: &ProjectDirectory<'_>, markers: &[&str]) -> bool {
    list_ancestors(&join_path(directory.path, "pom.xml"))
        .flat_map(|ancestor| BUILD_FILES.map(|name| join_path(ancestor, name)))
        .filter_map(|build_path| directory.revision.read_text(&build_path))
        .any(|build_text| contains_any(&remove_plugin_defaults(&build_text), markers))
}

/// Removes the sections of a POM that set a plugin's version and options without running it.
fn remove_plugin_defaults(build: &str) -> String {
    ["properties", "pluginManagement"].into_iter().fold(build.to_owned(), |text, element| {
        match (text.split_once(&format!("<{element}>")), text.split_once(&format!("</{element}>"))) {
            (Some((before, _)), Some((_, after))) => format!("{before}{after}"),
            _ => text.clone(),
        }
    })
}

/// Returns the artifact that `pom` builds, as opposed to its parent and its dependencies.
pub fn parse_artifact_id(pom: &str) -> Option<&str> {
    let project = pom.split_once("</parent>").map_or(pom, |(_, rest)| rest);
    let (_, rest) = project.split_once("<artifactId>")?;
    rest.split('<').next()
}

fn parse_member(directory: &ProjectDirectory<'_>) -> Option<WorkspaceMember> {
    const MODULE_RELEASE_MARKERS: &[&str] =
        &["<distributionManagement>", "maven-source-plugin", "maven-publish", "maven.publish", "Automatic-Module-Name"];
    /// A public repository requires signed artifacts, and only a public API is checked for compatibility.
    const PUBLIC_RELEASE_MARKERS: &[&str] = &[
        "maven-gpg-plugin",
        "central-publishing",
        "nexus-staging",
        "nexusPublishing",
        "signing {",
        "japicmp",
        "revapi",
    ];

    let build = BUILD_FILES.map(|name| directory.read_file(name)).concat();
    if build.contains("<packaging>pom") {
        return None;
    }
    // Gradle names a module after its directory, and spells it `project(":a:b-c")` or `projects.a.bC`.
    let references =
        ["<artifactId>", "project(", "projects."].into_iter().flat_map(|prefix| build.split(prefix).skip(1));
    let names = references.filter_map(|rest| rest.split(['<', ')', '\n', ',']).next()?.rsplit([':', '.']).next());
    let normalize = |name: &str| name.trim_matches(['"', '\'', ' ']).replace(['-', '_'], "").to_lowercase();
    let name = normalize(parse_artifact_id(&build).unwrap_or(get_file_name(directory.path)));
    Some(WorkspaceMember {
        name,
        dependencies: names.map(normalize).collect(),
        is_application: contains_any(&build, APPLICATION_MARKERS),
        is_published: contains_any(&build, MODULE_RELEASE_MARKERS)
            || has_inherited_marker(directory, PUBLIC_RELEASE_MARKERS),
    })
}
