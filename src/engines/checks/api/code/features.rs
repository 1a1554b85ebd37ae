//! Breaking changes in the Cargo features of a published crate.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use crate::analysis::index::Revision;
use crate::analysis::index::{ProjectKind, classify_project};
use crate::change::FileChange;
use crate::engines::checks::Diagnostic;
use crate::paths::{get_directory, join_path};
use crate::syntax::data::{get_array_items, iter_object_entries};
use crate::verdict::{LineRange, Side};

/// By convention, features with these name prefixes are exempt from semantic versioning.
const UNSTABLE_PREFIXES: &[&str] = &["_", "unstable", "nightly", "bench"];

/// Maps each feature to the features that it enables.
type FeatureGraph = BTreeMap<String, Vec<String>>;

/// Returns a diagnostic for each feature that `manifest` removes or no longer enables by default.
pub fn check_features(base: &Revision<'_>, manifest: &FileChange) -> Vec<Diagnostic> {
    let Some(old_text) = manifest.get_text(Side::Base) else { return Vec::new() };
    let Some(old_features) = parse_features(old_text) else { return Vec::new() };
    let Some(new_features) = manifest.get_text(Side::Head).and_then(|text| parse_features(text)) else {
        return Vec::new();
    };
    let old_defaults = collect_default_features(&old_features);
    let new_defaults = collect_default_features(&new_features);

    let mut diagnostics = Vec::new();
    for name in old_features.keys().map(String::as_str).filter(|name| is_stable_feature(name)) {
        let description = if !new_features.contains_key(name) {
            "was removed"
        } else if old_defaults.contains(name) && !new_defaults.contains(name) {
            "is no longer enabled by default"
        } else {
            continue;
        };

        let lines = LineRange::from_line(find_key_line(old_text, name));
        let message = format!("The feature `{name}` {description}.");
        let diagnostic = Diagnostic::new("removed-crate-feature", &manifest.path, Side::Base, lines, message);
        diagnostics.push(Diagnostic { symbol: Some(name.into()), ..diagnostic });
    }

    let library_root = join_path(get_directory(manifest.get_path_on(Side::Base)), "src/lib.rs");
    if !diagnostics.is_empty() && !matches!(classify_project(base, &library_root), ProjectKind::Library { .. }) {
        diagnostics.clear();
    }
    diagnostics
}

fn is_stable_feature(name: &str) -> bool {
    name != "default" && !UNSTABLE_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
}

/// Returns the number of the first line of `manifest_text` that assigns `key`, or 1 if there is none.
fn find_key_line(manifest_text: &str, key: &str) -> u32 {
    let assigns_key = |line: &str| line.split('=').next().is_some_and(|name| name.trim_matches([' ', '"']) == key);
    manifest_text.lines().position(assigns_key).unwrap_or(0) as u32 + 1
}

fn parse_features(manifest_text: &str) -> Option<FeatureGraph> {
    let manifest: Value = toml::from_str(manifest_text).ok()?;
    let mut features = FeatureGraph::new();
    for (name, list) in iter_object_entries(&manifest["features"]) {
        features
            .insert(name.into(), get_array_items(list).iter().filter_map(Value::as_str).map(str::to_owned).collect());
    }

    // An optional dependency is an implicit feature, unless a feature refers to it with `dep:`.
    let target_tables = iter_object_entries(&manifest["target"]).map(|(_, table)| table);
    let dependencies =
        std::iter::once(&manifest).chain(target_tables).flat_map(|table| iter_object_entries(&table["dependencies"]));
    for (name, _) in dependencies.filter(|(_, dependency)| dependency["optional"] == true) {
        if !features.values().flatten().any(|entry| entry.strip_prefix("dep:") == Some(name)) {
            features.entry(name.to_owned()).or_default();
        }
    }
    Some(features)
}

/// Returns the features that `default` enables transitively.
fn collect_default_features(features: &FeatureGraph) -> BTreeSet<&str> {
    let mut enabled = BTreeSet::new();
    let mut pending = vec!["default"];

    while let Some(name) = pending.pop() {
        if let Some(implied_features) = features.get(name)
            && enabled.insert(name)
        {
            pending.extend(implied_features.iter().map(String::as_str));
        }
    }
    enabled
}
