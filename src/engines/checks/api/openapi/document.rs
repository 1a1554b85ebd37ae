//! Loads an OpenAPI description with the files that it references, and navigates its values.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::change::Change;
use crate::paths::{get_directory, join_path};
use crate::syntax::data::{self, get_array_items, iter_object_entries};
use crate::verdict::Side;

const MAX_FILES: usize = 2000;
const MAX_REFERENCE_CHAIN_LENGTH: usize = 20;

/// The parsed files of one description, on one side of the change.
pub struct ApiDocument {
    side: Side,
    root_path: String,
    files: BTreeMap<String, Value>,
}

impl ApiDocument {
    /// Loads `root_path` and every file that it references. The error names the file that does not parse.
    pub fn load(change: &Change, side: Side, root_path: &str) -> Result<Self, String> {
        let mut files = BTreeMap::new();
        let mut pending_paths = vec![root_path.to_owned()];
        while let Some(path) = pending_paths.pop().filter(|_| files.len() < MAX_FILES) {
            if files.contains_key(&path) {
                continue;
            }
            let Some(text) = change.read_text(side, &path) else { continue };
            let value =
                data::parse_document(&path, &text).map_err(|error| format!("`{path}` does not parse: {error}"))?;
            pending_paths.extend(list_referenced_paths(&path, &value));
            files.insert(path, value);
        }
        Ok(Self { side, root_path: root_path.to_owned(), files })
    }

    pub fn contains_file(&self, path: &str) -> bool {
        self.files.contains_key(path)
    }

    pub fn get_root(&self) -> ApiNode<'_> {
        self.get_file_root(&self.root_path)
    }

    fn get_file_root(&self, path: &str) -> ApiNode<'_> {
        let (path, value) = self.files.get_key_value(path).map_or(("", &Value::Null), |(path, value)| (path, value));
        ApiNode { document: self, value, path, reference: None, keys: Vec::new() }
    }
}

/// Returns the target file of each `$ref` in `root`, which is the content of `path`.
fn list_referenced_paths(path: &str, root: &Value) -> Vec<String> {
    let mut paths = Vec::new();
    let mut pending_values = vec![root];
    while let Some(value) = pending_values.pop() {
        if let Some(reference) = value["$ref"].as_str() {
            let (target_path, _) = split_reference(path, reference);
            paths.push(target_path);
        }
        pending_values.extend(iter_object_entries(value).map(|(_, child)| child).chain(get_array_items(value)));
    }
    paths
}

/// Returns the file path and JSON pointer of a `reference` that is written in `source_path`.
fn split_reference<'a>(source_path: &str, reference: &'a str) -> (String, &'a str) {
    let (file, pointer) = reference.split_once('#').unwrap_or((reference, ""));
    let path = if file.is_empty() { source_path.into() } else { join_path(get_directory(source_path), file) };
    (path, pointer)
}

/// A value in a description, with its location. A missing value is `Value::Null`.
#[derive(Clone)]
pub struct ApiNode<'d> {
    document: &'d ApiDocument,
    pub value: &'d Value,
    pub path: &'d str,
    /// The last `$ref` that was followed to reach this node, which names the definition that contains it.
    pub reference: Option<&'d str>,
    /// The keys from the root of the file to this node.
    keys: Vec<String>,
}

impl<'d> ApiNode<'d> {
    pub fn get_side(&self) -> Side {
        self.document.side
    }

    pub fn is_present(&self) -> bool {
        !self.value.is_null()
    }

    /// Returns the string under `key`, or `""`.
    pub fn get_string(&self, key: &str) -> &'d str {
        self.value[key].as_str().unwrap_or_default()
    }

    /// Returns true if the value under `key` is `true`.
    pub fn has_flag(&self, key: &str) -> bool {
        self.value[key] == true
    }

    /// Returns true if the node is marked as deprecated, draft or alpha, so that clients expect it to change.
    pub fn is_unstable(&self) -> bool {
        self.has_flag("deprecated") || ["draft", "alpha"].contains(&self.get_string("x-stability-level"))
    }

    /// Returns the child under `key`, without following references.
    pub fn get_child(&self, key: &str) -> Self {
        self.build_child(key, &self.value[key])
    }

    /// Returns the child under `key`, after following references.
    pub fn resolve_child(&self, key: &str) -> Self {
        self.get_child(key).resolve_references()
    }

    pub fn list_entries(&self) -> Vec<(&'d str, Self)> {
        iter_object_entries(self.value).map(|(key, value)| (key, self.build_child(key, value))).collect()
    }

    pub fn list_items(&self) -> Vec<Self> {
        get_array_items(self.value)
            .iter()
            .map(|item| self.build_child(item["name"].as_str().unwrap_or_default(), item))
            .collect()
    }

    /// Follows one `$ref`. Returns `None` if there is none, or if its target is not in the repository.
    pub fn follow_reference(&self) -> Option<Self> {
        let reference = self.value["$ref"].as_str()?;
        let (path, pointer) = split_reference(self.path, reference);
        let pointer = percent_encoding::percent_decode_str(pointer).decode_utf8_lossy();

        let root = self.document.get_file_root(&path);
        let value = root.value.pointer(&pointer).filter(|value| !value.is_null())?;
        let keys = pointer.split('/').skip(1).map(|key| key.replace("~1", "/").replace("~0", "~")).collect();
        Some(Self { value, keys, reference: Some(reference), ..root })
    }

    /// Returns the node at the end of the `$ref` chain that starts here.
    pub fn resolve_references(&self) -> Self {
        let chain = std::iter::successors(self.follow_reference(), Self::follow_reference);
        chain.take(MAX_REFERENCE_CHAIN_LENGTH - 1).last().unwrap_or_else(|| self.clone())
    }

    /// Returns this node's line in `source`. Parsed values have no positions, so it searches for each key in turn.
    pub fn find_line(&self, source: &str) -> u32 {
        let mut offset = 0;
        for key in &self.keys {
            let mut occurrences = source[offset..].match_indices(key.as_str()).map(|(index, _)| offset + index);
            let key_offset = occurrences.find(|start| is_key_position(&source[..*start], &source[start + key.len()..]));
            offset = key_offset.unwrap_or(offset);
        }
        source[..offset].matches('\n').count() as u32 + 1
    }

    fn build_child(&self, key: &str, value: &'d Value) -> Self {
        let keys = self.keys.iter().cloned().chain((!key.is_empty()).then(|| key.to_owned())).collect();
        Self { value, keys, ..*self }
    }
}

/// Returns true if the word between `before` and `after` is a mapping key or the value of `name`.
fn is_key_position(before: &str, after: &str) -> bool {
    let starts_word = before.is_empty() || before.ends_with([' ', '\t', '\n', '"', '\'', '{']);
    let is_mapping_key = after.trim_start_matches(['"', '\'', ' ']).starts_with(':');
    let is_name_value = before.trim_end_matches([' ', '"', '\'', ':']).ends_with("name");
    starts_word && (is_mapping_key || is_name_value)
}
