//! Reads files and directories through the contents API of GitHub and Gitea.

use base64::prelude::{BASE64_STANDARD, Engine};
use reqwest::Method;
use serde::Deserialize;

use super::api::{ApiClient, encode_path, encode_segment, ignore_not_found};
use super::{Error, ForgeKind};
use crate::change::{FileContent, MAX_FILE_BYTES, TreeEntry};

/// GitHub silently truncates a directory listing at this length.
const MAX_DIRECTORY_ENTRIES: usize = 1000;
const MAX_TREE_PAGES: u32 = 100;

#[derive(Deserialize)]
struct ContentsItem {
    #[serde(rename = "type")]
    kind: String,
    path: String,
    sha: String,
    #[serde(default)]
    size: u64,
    encoding: Option<String>,
    content: Option<String>,
    target: Option<String>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum ContentsResponse {
    Directory(Vec<ContentsItem>),
    Single(ContentsItem),
}

#[derive(Deserialize)]
struct TreeListing {
    tree: Option<Vec<ListedEntry>>,
    truncated: bool,
}

#[derive(Deserialize)]
struct ListedEntry {
    path: String,
}

pub async fn fetch_file(api: &ApiClient, commit: &str, path: &str) -> Result<Option<TreeEntry>, Error> {
    let endpoint = format_contents_path(commit, path);
    let Some(ContentsResponse::Single(item)) = ignore_not_found(api.get_json(&endpoint).await)? else {
        return Ok(None);
    };
    let content = match (item.kind.as_str(), item.encoding.as_deref(), item.content) {
        ("symlink", ..) => FileContent::Symlink(item.target.unwrap_or_default()),
        ("submodule", ..) => FileContent::Submodule(item.sha),
        _ if item.size > MAX_FILE_BYTES => FileContent::TooLarge(item.sha),
        (_, Some("base64"), Some(encoded)) => return decode_file(api, &endpoint, &encoded).map(Some),
        _ if item.size == 0 => return Ok(Some(TreeEntry::from_bytes(b""))),
        // GitHub returns a file above 1 MB only with the raw media type.
        _ if api.location.kind == ForgeKind::Github => {
            let raw = api.build_request(Method::GET, &endpoint).with_accept("application/vnd.github.raw+json");
            return Ok(Some(TreeEntry::from_bytes(&raw.send().await?.body)));
        }
        _ => FileContent::TooLarge(item.sha),
    };
    Ok(Some(TreeEntry { content, executable: false }))
}

/// Decodes the Base64 in `encoded`, which may contain line breaks.
pub fn decode_file(api: &ApiClient, endpoint: &str, encoded: &str) -> Result<TreeEntry, Error> {
    let bytes = BASE64_STANDARD
        .decode(encoded.replace('\n', ""))
        .map_err(|error| api.build_malformed_error(endpoint, error))?;
    Ok(TreeEntry::from_bytes(&bytes))
}

pub async fn list_paths_under(api: &ApiClient, commit: &str, directory: &str) -> Result<Vec<String>, Error> {
    let mut paths = Vec::new();
    let mut pending = vec![directory.to_owned()];
    while let Some(current) = pending.pop() {
        let endpoint = format_contents_path(commit, &current);
        let items = match api.get_json(&endpoint).await {
            Ok(ContentsResponse::Directory(items)) if items.len() >= MAX_DIRECTORY_ENTRIES => {
                return Err(Error::ListTooLong(endpoint));
            }
            Ok(ContentsResponse::Directory(items)) => items,
            Ok(ContentsResponse::Single(_)) => continue,
            // A 404 can also mean a missing permission or a commit that has not replicated yet.
            Err(Error::NotFound { .. }) if !has_root_entry(api, commit, directory).await? => continue,
            Err(error) => return Err(error),
        };
        for item in items.into_iter().filter(|item| item.path.len() > current.len()) {
            if item.kind == "dir" { pending.push(item.path) } else { paths.push(item.path) }
        }
    }
    paths.sort();
    Ok(paths)
}

/// Returns true if the root tree of `commit` has an entry called `name`.
async fn has_root_entry(api: &ApiClient, commit: &str, name: &str) -> Result<bool, Error> {
    let endpoint = format!("git/trees/{}", encode_segment(commit));
    // Gitea paginates a tree. GitHub truncates it, with no way to request the rest.
    let page_limit = if api.location.kind == ForgeKind::Gitea { MAX_TREE_PAGES } else { 1 };
    for page in 1..=page_limit {
        let query = if page == 1 { String::new() } else { format!("?page={page}") };
        let listing: TreeListing = api.get_json(&format!("{endpoint}{query}")).await?;
        let entries = listing.tree.unwrap_or_default();
        if entries.iter().any(|entry| entry.path == name) {
            return Ok(true);
        }
        if !listing.truncated || entries.is_empty() && page > 1 {
            return Ok(false);
        }
    }
    Err(Error::ListTooLong(endpoint))
}

fn format_contents_path(commit: &str, path: &str) -> String {
    format!("contents/{}?ref={}", encode_path(path), encode_segment(commit))
}
