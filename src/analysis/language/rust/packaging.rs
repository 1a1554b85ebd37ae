//! Tells a library from an application in Rust.

use serde_json::Value;

use crate::analysis::index::{ModuleLoader, ProjectDirectory, ProjectKind, WorkspaceMember};
use crate::paths::{join_path, list_ancestors};
use crate::syntax::data::iter_object_entries;

pub fn classify_project(directory: &ProjectDirectory<'_>, relative_path: &str) -> Option<ProjectKind> {
    let manifest = read_manifest(directory)?;
    let library_root = manifest["lib"]["path"].as_str().unwrap_or("src/lib.rs");

    let is_program = !directory.read_file("src/main.rs").is_empty()
        || relative_path.starts_with("src/bin/")
        || relative_path == "build.rs";
    let is_library = !is_program
        && !is_private(directory, &manifest)
        && !directory.read_file(library_root).is_empty()
        && !directory.is_internal_member(&["Cargo.toml"], parse_member);
    Some(directory.build_project_kind(is_library, &[library_root]))
}

/// Returns the manifest in `directory` if it defines a package.
fn read_manifest(directory: &ProjectDirectory<'_>) -> Option<Value> {
    let text = directory.has_any_entry(&["Cargo.toml"]).then(|| directory.read_file("Cargo.toml"))?;
    toml::from_str(&text).ok().filter(|manifest: &Value| manifest["package"].is_object())
}

fn is_private(directory: &ProjectDirectory<'_>, manifest: &Value) -> bool {
    let forbids_publishing = |setting: &Value| *setting == false || setting.as_array().is_some_and(Vec::is_empty);
    let setting = &manifest["package"]["publish"];
    let is_private_workspace = |root: &str| {
        let text = directory.revision.read_text(&join_path(root, "Cargo.toml")).unwrap_or_default();
        toml::from_str(&text).is_ok_and(|root: Value| forbids_publishing(&root["workspace"]["package"]["publish"]))
    };
    forbids_publishing(setting)
        || setting["workspace"] == true
            && list_ancestors(&join_path(directory.path, "Cargo.toml")).any(is_private_workspace)
}

fn parse_member(directory: &ProjectDirectory<'_>) -> Option<WorkspaceMember> {
    let manifest = read_manifest(directory)?;
    let package = &manifest["package"];
    let scopes = iter_object_entries(&manifest["target"]).map(|(_, scope)| scope).chain([&manifest]);
    let dependencies = scopes.flat_map(|scope| iter_object_entries(&scope["dependencies"]));

    // An inherited field describes the whole workspace, so it says nothing about this crate.
    let has_own_field =
        |field: &str| package[field].is_string() || package[field].as_array().is_some_and(|items| !items.is_empty());
    let has_listing = ["keywords", "categories", "documentation", "publish"].into_iter().any(has_own_field)
        || !package["metadata"]["docs"].is_null()
        || has_own_field("description") && (has_own_field("readme") || !directory.is_deployed());
    // Cargo refuses to publish a crate that names a dependency only by its path.
    let has_path_only_dependency = iter_object_entries(&manifest["dependencies"])
        .any(|(_, options)| options["path"].is_string() && options["version"].is_null());
    Some(WorkspaceMember {
        name: package["name"].as_str()?.into(),
        dependencies: dependencies.map(|(name, options)| options["package"].as_str().unwrap_or(name).into()).collect(),
        is_application: manifest["bin"].is_array() || !directory.read_file("src/main.rs").is_empty(),
        is_published: (has_listing || package["publish"] == true)
            && !has_path_only_dependency
            && !is_private(directory, &manifest),
    })
}
