//! Parses the policies, manifests and scripts that a document holds as strings.

use super::node::Node;
use super::{Document, Format, json, shell, yaml};

/// Keys whose multi-line string is YAML: Kustomize patches, Helm values and `kubectl_manifest` bodies.
const YAML_KEYS: &[&str] = &["patch", "patchesStrategicMerge", "values", "yaml_body"];
/// Keys whose string is a shell script: CI steps, container commands, provisioners and instance start-up scripts.
const SCRIPT_KEYS: &[&str] = &[
    "run",
    "script",
    "before_script",
    "after_script",
    "command",
    "commands",
    "args",
    "entrypoint",
    "inline",
    "runcmd",
    "user_data",
    "user_data_base64",
    "custom_data",
    "metadata_startup_script",
];

/// Replaces the JSON and YAML strings of `document` with their trees, and returns a document for each script.
pub fn expand_strings(document: &mut Document) -> Vec<Document> {
    if matches!(document.format, Format::Shell | Format::Dockerfile) {
        return Vec::new();
    }
    let mut scripts = Vec::new();
    document.root = expand_node("", &document.root, &mut scripts);
    for script in &mut scripts {
        script.scope.clone_from(&document.scope);
        script.is_disabled = document.is_disabled;
    }
    scripts
}

/// `key` is the nearest key above `node`.
fn expand_node(key: &str, node: &Node, scripts: &mut Vec<Document>) -> Node {
    let Some(text) = node.as_text() else {
        return node.map_children(|child_key, child| expand_node(child_key.unwrap_or(key), child, scripts));
    };

    let tree = if SCRIPT_KEYS.contains(&key) && text.contains(' ') {
        scripts.push(shell::read_script(text, &node.location));
        None
    } else if text.trim_start().starts_with(['{', '[']) && text.contains("\":") {
        json::parse_template(text, &node.location)
    } else if YAML_KEYS.contains(&key) && text.contains('\n') {
        yaml::parse_stream(text, &node.location).ok().map(|roots| Node::from_items(roots, node.location.clone()))
    } else {
        None
    };
    tree.map_or_else(|| node.clone(), |tree| tree.with_references(node.references.iter()))
}
