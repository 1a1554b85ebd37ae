//! Finds breaking changes in OpenAPI and Swagger descriptions.

mod constraints;
mod document;
mod flat_schema;
mod incompatibility;
mod operations;
mod schemas;

use std::collections::{BTreeMap, BTreeSet};

use self::document::ApiDocument;
use self::incompatibility::Incompatibility;
use crate::change::{Change, FileChange, Role};
use crate::engines::checks::diagnostic::RootCause;
use crate::engines::checks::grouping::MAX_RELATED_LOCATIONS;
use crate::engines::checks::{CheckOutput, Diagnostic};
use crate::engines::task::ReviewTask;
use crate::paths::{join_path, list_ancestors};
use crate::verdict::{LineRange, Side, SkippedFile};

const RULE_ID: &str = "openapi-break";
/// Finding a line scans the file, so later changes of one kind, which are counted but not listed, get no line.
/// The margin over `MAX_RELATED_LOCATIONS` allows for suppressed changes.
const MAX_LOCATED_PER_KIND: usize = 2 * MAX_RELATED_LOCATIONS;

pub fn find_breaking_changes(task: &ReviewTask) -> CheckOutput {
    let change = &*task.context.change;
    let is_candidate = |file: &&FileChange| {
        is_json_or_yaml(&file.path) && file.get_role() != Role::Test && !file.hunks_only && file.before.is_some()
    };
    let files: Vec<&FileChange> = task.files.iter().map(|file| &**file).filter(is_candidate).collect();
    let root_paths: BTreeSet<String> = files.iter().filter_map(|file| find_root_path(change, file)).collect();

    let mut output = CheckOutput::default();
    for root_path in root_paths {
        let Ok(old) = ApiDocument::load(change, Side::Base, &root_path) else { continue };
        let Some(first_file) = files.iter().find(|file| old.contains_file(file.get_path_on(Side::Base))) else {
            continue;
        };
        match load_head_document(change, &root_path) {
            Ok(new) => {
                let incompatibilities = operations::compare_operations(&old.get_root(), &new.get_root());
                output.diagnostics.extend(build_diagnostics(change, first_file, incompatibilities));
            }
            Err(reason) => output.coverage.unreviewed.push(SkippedFile { file_path: first_file.path.clone(), reason }),
        }
    }
    output
}

/// Loads the head version of the description whose root on base is `base_path`.
fn load_head_document(change: &Change, base_path: &str) -> Result<ApiDocument, String> {
    let head_path = change.find_file(base_path).map_or(base_path, |file| file.path.as_str());
    let document = ApiDocument::load(change, Side::Head, head_path)?;
    if document.contains_file(head_path) {
        return Ok(document);
    }

    // A description that was moved, or converted between JSON and YAML, is compared with the added description.
    let is_added_description = |file: &FileChange| {
        file.before.is_none() && file.get_text(Side::Head).is_some_and(|text| is_api_description(text))
    };
    let successor = change.files.iter().find(|file| is_added_description(file));
    Ok(successor.and_then(|file| ApiDocument::load(change, Side::Head, &file.path).ok()).unwrap_or(document))
}

fn is_json_or_yaml(path: &str) -> bool {
    [".json", ".yaml", ".yml"].iter().any(|extension| path.ends_with(extension))
}

/// Returns true if `text` mentions `paths` and declares an `openapi` or `swagger` version of 2 or 3.
fn is_api_description(text: &str) -> bool {
    let declares_version = |(offset, key): (usize, &str)| {
        let value = text[offset + key.len()..].trim_start_matches(['"', '\'', ' ']).strip_prefix(':');
        value.is_some_and(|value| value.trim_start().trim_start_matches(['"', '\'']).starts_with(['2', '3']))
    };
    text.contains("paths") && ["openapi", "swagger"].iter().any(|key| text.match_indices(key).any(declares_version))
}

/// Returns the base path of `file` if it is a description, or else of the nearest description that may reference it.
fn find_root_path(change: &Change, file: &FileChange) -> Option<String> {
    let path = file.get_path_on(Side::Base);
    let text = file.get_text(Side::Base)?;
    if is_api_description(text) {
        return Some(path.into());
    }
    let may_be_fragment = ["properties", "responses", "schema", "enum"].iter().any(|key| text.contains(key));
    if !may_be_fragment {
        return None;
    }

    let is_root_name =
        |name: &String| is_json_or_yaml(name) && (name.starts_with("openapi.") || name.starts_with("swagger."));
    list_ancestors(path).find_map(|directory| {
        let root_name = change.base.list_directory(directory).ok()?.into_iter().find(is_root_name)?;
        Some(join_path(directory, &root_name))
    })
}

/// An incompatibility with no known location is reported on line 1 of `fallback_file`.
fn build_diagnostics(
    change: &Change,
    fallback_file: &FileChange,
    incompatibilities: Vec<Incompatibility<'_>>,
) -> Vec<Diagnostic> {
    let mut counts_by_kind: BTreeMap<_, usize> = BTreeMap::new();
    let mut diagnostics = Vec::new();
    for incompatibility in incompatibilities {
        let Incompatibility { kind, nodes, message, is_minor } = incompatibility;
        let count = counts_by_kind.entry((kind, is_minor)).or_default();
        *count += 1;

        let mut present_nodes = nodes.iter().rev().filter(|node| node.is_present());
        let location = present_nodes.find_map(|node| {
            let file = change.find_file(node.path)?;
            let source = file.get_text(node.get_side())?;
            let line = if *count <= MAX_LOCATED_PER_KIND { node.find_line(source) } else { 1 };
            Some((&**file, node.get_side(), line))
        });
        let (file, side, line) = location.unwrap_or((fallback_file, Side::Base, 1));

        let definition = nodes.iter().find_map(|node| node.reference).map(str::to_owned);
        let mut diagnostic = Diagnostic::new(RULE_ID, &file.path, side, LineRange::from_line(line), message);
        diagnostic.is_uncertain = is_minor;
        diagnostic.root_cause = Some(RootCause { kind, definition });
        diagnostics.push(diagnostic);
    }
    diagnostics
}
