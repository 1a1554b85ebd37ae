//! Tells a library from an application in JavaScript and TypeScript.

use serde_json::Value;

use super::resolution::list_strings;
use crate::analysis::index::{ProjectDirectory, ProjectKind, WorkspaceMember};
use crate::paths::{get_directory, get_stem, join_path};
use crate::syntax::data::iter_object_entries;

pub fn classify_project(directory: &ProjectDirectory<'_>, relative_path: &str) -> Option<ProjectKind> {
    let manifest: Value = serde_json::from_str(&directory.read_file("package.json")).ok()?;
    if manifest["private"] == true
        || is_service(&manifest)
        || directory.is_internal_member(&["package.json"], parse_member)
    {
        return Some(ProjectKind::Application);
    }

    let declared_paths = list_declared_entry_points(&manifest);
    let entry_paths = if declared_paths.is_empty() { &["index"][..] } else { &declared_paths };
    let mut entry_points: Vec<_> =
        entry_paths.iter().filter_map(|entry_path| find_entry_source(directory, entry_path, relative_path)).collect();
    entry_points.sort();
    entry_points.dedup();
    if !entry_points.is_empty() {
        return Some(ProjectKind::Library { entry_points });
    }

    let is_runnable = !manifest["bin"].is_null() || !manifest["scripts"]["dev"].is_null();
    Some(if declared_paths.is_empty() && is_runnable { ProjectKind::Application } else { ProjectKind::Unknown })
}

fn is_service(manifest: &Value) -> bool {
    manifest["scripts"]["start"].is_string() && manifest["files"].is_null() && manifest["exports"].is_null()
}

fn parse_member(directory: &ProjectDirectory<'_>) -> Option<WorkspaceMember> {
    let manifest: Value = serde_json::from_str(&directory.read_file("package.json")).ok()?;
    let scripts = &manifest["scripts"];
    let is_private = manifest["private"] == true;
    let is_runnable = ["start", "dev", "serve"].iter().any(|name| scripts[name].is_string());
    // The root of a workspace runs and tests its members, and is not their user.
    let is_workspace_root = !manifest["workspaces"].is_null() || directory.has_any_entry(&["pnpm-workspace.yaml"]);
    let has_entry_point = !manifest["exports"].is_null() || !manifest["types"].is_null();
    let is_application = is_service(&manifest) || is_private && is_runnable && !has_entry_point;

    // A bundled application may list what it uses as a development dependency.
    let includes_development = is_application && !is_workspace_root;
    let tables =
        ["dependencies", "peerDependencies"].into_iter().chain(includes_development.then_some("devDependencies"));
    let release_fields = [&manifest["files"], &manifest["repository"], &manifest["keywords"][0], &scripts["prepack"]];
    let has_release_field = release_fields.iter().any(|field| !field.is_null())
        || ProjectDirectory::new(directory.revision, "").has_any_entry(&[".changeset"]);
    let is_versioned = manifest["version"].as_str().is_some_and(|version| version != "0.0.0");
    Some(WorkspaceMember {
        name: manifest["name"].as_str().unwrap_or_default().into(),
        dependencies: tables
            .flat_map(|table| iter_object_entries(&manifest[table]))
            .map(|(name, _)| name.into())
            .collect(),
        is_application,
        is_published: !is_private
            && (manifest["publishConfig"].is_object()
                || scripts["prepublishOnly"].is_string()
                || is_versioned && has_release_field),
    })
}

/// Returns every path in the entry point fields of a `package.json`, including conditional exports.
fn list_declared_entry_points(manifest: &Value) -> Vec<&str> {
    const ENTRY_FIELDS: &[&str] = &["exports", "main", "module", "types", "typings", "source"];

    ENTRY_FIELDS.iter().flat_map(|field| list_strings(&manifest[field])).collect()
}

/// Returns the source file for `entry_path`, which may name a build output. A wildcard can match only `changed_path`.
fn find_entry_source(directory: &ProjectDirectory<'_>, entry_path: &str, changed_path: &str) -> Option<String> {
    const OUTPUT_DIRECTORIES: &[&str] = &["dist", "build", "lib", "out", "esm", "cjs", "es", "types"];

    let entry_path = join_path("", entry_path);
    let stem_path = join_path(get_directory(&entry_path), get_stem(&entry_path));
    let source_components: Vec<_> = stem_path.split('/').skip_while(|name| OUTPUT_DIRECTORIES.contains(name)).collect();
    let source_path = source_components.join("/");

    let importer = join_path(directory.path, "package.js");
    [entry_path, join_path("src", &source_path), source_path, stem_path].iter().find_map(|candidate| {
        if let Some((prefix, _)) = candidate.split_once('*') {
            return changed_path.starts_with(prefix).then(|| join_path(directory.path, changed_path));
        }
        let module = directory.revision.resolve_module(&importer, &format!("./{candidate}"))?;
        Some(module.path.to_string())
    })
}
