//! Text search in the files nearest to a change, at a cost that is independent of the repository's size.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use crate::analysis::language::is_same_language;
use crate::change::{Change, Error, Role, SearchMatch};
use crate::paths::{get_directory, list_ancestors};
use crate::verdict::{Coverage, Side};

const MAX_FILES_SEARCHED: usize = 10_000;

/// Returns the lines on head that contain any of `words`, in files with one of `roles` and the language of one of
/// `origin_paths`. A failure or a truncated search is recorded in `coverage`.
pub fn search_lines(
    change: &Change,
    words: &[&str],
    origin_paths: &[&str],
    roles: &[Role],
    coverage: &mut Coverage,
) -> Vec<SearchMatch> {
    if words.is_empty() {
        return Vec::new();
    }

    try_search_lines(change, words, origin_paths, roles, coverage).unwrap_or_else(|error| {
        coverage.concerns.push(format!("could not search for usages of changed code: {error}"));
        Vec::new()
    })
}

fn try_search_lines(
    change: &Change,
    words: &[&str],
    origin_paths: &[&str],
    roles: &[Role],
    coverage: &mut Coverage,
) -> Result<Vec<SearchMatch>, Error> {
    let mut language_samples = origin_paths.to_vec();
    language_samples.dedup_by(|left, right| is_same_language(left, right));

    let head_tree = change.get_loaded_tree(Side::Head);

    let mut paths = head_tree.list_paths_under("")?;
    paths.retain(|path| {
        language_samples.iter().any(|sample| is_same_language(sample, path)) && roles.contains(&change.get_role(path))
    });
    truncate_to_nearest(&mut paths, origin_paths, MAX_FILES_SEARCHED, coverage);

    let searched_paths: FxHashSet<_> = paths.into_iter().collect();
    head_tree.search_lines(words, |path| searched_paths.contains(path))
}

/// Keeps the `limit` paths that share the longest directory prefix with one of `origin_paths`, and adds a notice to
/// `coverage` if any path is dropped.
pub fn truncate_to_nearest(paths: &mut Vec<String>, origin_paths: &[&str], limit: usize, coverage: &mut Coverage) {
    let path_count = paths.len();
    if path_count <= limit {
        return;
    }
    let notice = format!("The search for usages of changed code covered the nearest {limit} of {path_count} files.");
    coverage.notices.push(notice);

    let origin_directories: BTreeSet<_> = origin_paths.iter().flat_map(|path| list_ancestors(path)).collect();
    paths.sort_by_cached_key(|path| {
        let common_ancestor = list_ancestors(path).find(|directory| origin_directories.contains(directory));
        (Reverse(common_ancestor.map_or(0, str::len)), get_directory(path).len())
    });
    paths.truncate(limit);
}
