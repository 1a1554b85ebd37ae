//! Tells a library from an application in Go.

use crate::analysis::index::{ModuleLoader, ProjectDirectory, ProjectKind, WorkspaceMember, contains_any};
use crate::paths::{join_path, list_ancestors};

pub fn classify_project(directory: &ProjectDirectory<'_>, relative_path: &str) -> Option<ProjectKind> {
    if !directory.has_any_entry(&["go.mod"]) {
        return None;
    }
    let is_internal = relative_path.split('/').any(|component| matches!(component, "internal" | "cmd" | "vendor"));
    let is_library = !is_program(directory)
        && !is_internal
        && !is_main_package(directory, relative_path)
        && !directory.is_internal_member(&["go.mod"], parse_member);
    Some(directory.build_project_kind(is_library, &[relative_path]))
}

fn is_main_package(directory: &ProjectDirectory<'_>, relative_path: &str) -> bool {
    directory.read_file(relative_path).lines().any(|line| line.trim() == "package main")
}

fn is_program(directory: &ProjectDirectory<'_>) -> bool {
    const MAX_FILES_SAMPLED: usize = 3;

    let source_names = directory.file_names.iter().filter(|name| name.ends_with(".go") && !name.ends_with("_test.go"));
    let sampled_names: Vec<_> = source_names.take(MAX_FILES_SAMPLED).collect();
    if sampled_names.is_empty() {
        directory.has_any_entry(&["cmd"])
    } else {
        sampled_names.iter().all(|name| is_main_package(directory, name))
    }
}

/// Returns the path that the `module` directive of `manifest` declares.
pub fn parse_module_path(manifest: &str) -> Option<&str> {
    manifest
        .lines()
        .find_map(|line| line.strip_prefix("module")?.split_whitespace().next())
        .map(|path| path.trim_matches('"'))
}

fn parse_member(directory: &ProjectDirectory<'_>) -> Option<WorkspaceMember> {
    let manifest = directory.read_file("go.mod");
    let entries =
        manifest.lines().map(|line| line.trim_start_matches("require").split_whitespace().collect::<Vec<_>>());
    // A requirement at a tagged version shows that the module is released.
    let is_unreleased = |words: &Vec<&str>| words.get(1).is_some_and(|version| version.starts_with("v0.0.0"));
    let mut dependencies: Vec<_> = entries.filter(is_unreleased).map(|words| words[0].to_owned()).collect();
    dependencies.extend(list_workspace_modules(directory).into_iter().filter(|name| !manifest.contains(name.as_str())));

    let is_application = is_program(directory);
    let is_documented = contains_any(&directory.read_file("README.md"), &["go get ", "pkg.go.dev"]);
    Some(WorkspaceMember {
        name: parse_module_path(&manifest)?.into(),
        dependencies,
        is_application,
        is_published: is_documented || directory.has_any_entry(&["LICENSE", "CHANGELOG.md"]),
    })
}

/// Returns the modules of the `go.work` above `directory`, which can import each other without a requirement.
fn list_workspace_modules(directory: &ProjectDirectory<'_>) -> Vec<String> {
    let revision = directory.revision;
    let manifest_path = join_path(directory.path, "go.mod");
    let workspace =
        list_ancestors(&manifest_path).find_map(|root| Some((root, revision.read_text(&join_path(root, "go.work"))?)));
    let Some((root, text)) = workspace else { return Vec::new() };

    let read_module_path = |path: &str| {
        let manifest = revision.read_text(&join_path(&join_path(root, path), "go.mod"))?;
        parse_module_path(&manifest).map(str::to_owned)
    };
    text.split_whitespace().filter(|word| word.starts_with("./")).filter_map(read_module_path).collect()
}
