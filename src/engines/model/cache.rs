//! Caches model responses between runs. A response is reused only while all of the model's input is unchanged.

use std::cell::{Cell, OnceCell, RefCell};
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::tools::{ToolCall, ToolRunner};
use crate::change::Change;
use crate::store::cache::Cache;
use crate::text;

/// A validated response, in the form in which it is cached.
#[derive(Serialize, Deserialize)]
pub struct CachedResponse {
    pub model: String,
    pub value: Value,
    /// The model's tool calls, each with the digest of its result.
    #[serde(rename = "lookups")]
    pub tool_calls: Vec<(ToolCall, String)>,
}

#[derive(Default)]
pub struct ResponseCache {
    /// Opened on first use. Holds `None` if there is no usable cache directory.
    store: OnceCell<Option<Cache>>,
    has_writes: Cell<bool>,
    warning: RefCell<Option<String>>,
}

impl ResponseCache {
    /// Returns the response stored under `key`, if each of its tool calls gives the same result on `change`.
    pub fn get_response(&self, key: &str, change: Option<&Change>, tools: &ToolRunner) -> Option<CachedResponse> {
        let is_unchanged = |(call, digest): &(ToolCall, String)| {
            change.is_some_and(|change| text::compute_digest([tools.run_tool(call, change)]) == *digest)
        };
        let response: CachedResponse = self.open_store(change)?.get(key)?;
        response.tool_calls.iter().all(is_unchanged).then_some(response)
    }

    pub fn put_response(&self, key: &str, change: Option<&Change>, response: &CachedResponse) {
        let Some(store) = self.open_store(change) else { return };
        match store.put(key, response) {
            Ok(()) => self.has_writes.set(true),
            Err(error) => self.record_warning(store, &error.to_string()),
        }
    }

    /// Removes old entries, if this run added any.
    pub fn prune_entries(&self) {
        if self.has_writes.get()
            && let Some(Some(store)) = self.store.get()
        {
            store.prune();
        }
    }

    /// Returns the notice that explains why responses were not cached, if there is one.
    pub fn take_warning(&self) -> Option<String> {
        self.warning.take()
    }

    fn open_store(&self, change: Option<&Change>) -> Option<&Cache> {
        let open_trusted_store = || {
            let store = Cache::for_current_user()?;
            if change.is_some_and(|change| is_tracked_by_repository(change, store.directory())) {
                self.record_warning(&store, "the repository tracks files on its path");
                return None;
            }
            Some(store)
        };
        self.store.get_or_init(open_trusted_store).as_ref()
    }

    fn record_warning(&self, store: &Cache, cause: &str) {
        let directory = store.directory().display();
        let warning = format!("Model responses are not cached in {directory}: {cause}. Set TRIBUNAL_CACHE_DIR.");
        self.warning.replace(Some(warning));
    }
}

/// Returns true if head has a file under `cache_directory`, or an entry at any of its ancestors.
///
/// Some CI systems cache only directories of the checkout, where a change could commit its own approval.
fn is_tracked_by_repository(change: &Change, cache_directory: &Path) -> bool {
    let Some((repository, _)) = change.head.get_stored_commit() else { return false };
    let Ok(root) = repository.root().canonicalize() else { return false };

    // The last component is not resolved, so that a committed symlink that leaves the checkout is detected.
    let to_repository_path = |path: &Path| {
        let resolved = path.parent()?.canonicalize().ok()?.join(path.file_name()?);
        Some(resolved.strip_prefix(&root).ok()?.to_string_lossy().replace('\\', "/"))
    };
    let has_files =
        |directory: String| change.head.list_paths_under(&directory).map_or(true, |paths| !paths.is_empty());
    let is_tracked = |path: String| !matches!(change.head.read_entry(&path), Ok(None));

    to_repository_path(cache_directory).is_some_and(has_files)
        || cache_directory.ancestors().filter_map(to_repository_path).any(is_tracked)
}
