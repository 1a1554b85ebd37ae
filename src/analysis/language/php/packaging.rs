//! Tells a library from an application in PHP.

use serde_json::Value;

use crate::analysis::index::{ProjectDirectory, ProjectKind};

/// The entry points of a site.
const APPLICATION_ENTRIES: &[&str] = &["artisan", "index.php", "symfony.lock", "wp-config.php", "public_html"];

pub fn classify_project(directory: &ProjectDirectory<'_>, relative_path: &str) -> Option<ProjectKind> {
    let is_site = directory.has_any_entry(APPLICATION_ENTRIES);
    if !directory.has_any_entry(&["composer.json"]) {
        return (is_site && directory.path.is_empty()).then_some(ProjectKind::Application);
    }

    let text = directory.read_file("composer.json");
    let manifest: Value = serde_json::from_str(text.trim_start_matches('\u{feff}')).ok()?;
    let package_type = manifest["type"].as_str().unwrap_or("library");
    let is_library = matches!(package_type, "library" | "symfony-bundle" | "symfony-bridge")
        && manifest["name"].is_string()
        && !is_site
        && directory.read_file("public/index.php").is_empty();
    let is_exported = is_autoloaded(&manifest["autoload"], relative_path) && !relative_path.contains("Internal/");
    Some(directory.build_project_kind(is_library && is_exported, &[relative_path]))
}

/// Returns true if a path anywhere in `autoload`, a section of a manifest, contains `relative_path`.
fn is_autoloaded(autoload: &Value, relative_path: &str) -> bool {
    match autoload {
        Value::String(root) => relative_path.starts_with(root.trim_start_matches(['.', '/'])),
        Value::Array(roots) => roots.iter().any(|root| is_autoloaded(root, relative_path)),
        Value::Object(entries) => entries.values().any(|root| is_autoloaded(root, relative_path)),
        _ => false,
    }
}
