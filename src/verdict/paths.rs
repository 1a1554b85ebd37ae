//! Converts the paths in tools' reports to repository-relative paths.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::Verdict;

/// Returns `path` with forward slashes and without a leading `./`.
pub(super) fn normalize_path(path: &str) -> String {
    let path = path.trim();
    // `.\a` and `a\b` are Windows paths. In a path that also has a forward slash, a backslash is part of a name.
    let has_forward_slash = path.trim_start_matches("./").contains('/');
    let path = if has_forward_slash { path.to_owned() } else { path.replace('\\', "/") };
    path.trim_start_matches("./").to_owned()
}

fn is_absolute(path: &str) -> bool {
    path.starts_with('/') || path.get(1..3) == Some(":/")
}

impl Verdict {
    /// Returns the checkout directory in the verdict's absolute paths. The tool may have run in a container or on
    /// another machine, so this is the prefix whose removal makes the most paths satisfy `is_known_path`.
    pub fn find_checkout_prefix(&self, is_known_path: impl Fn(&str) -> bool) -> Option<String> {
        let reviewed_paths = self.coverage.iter().flat_map(|coverage| &coverage.reviewed);
        let paths = self.findings.iter().map(|finding| &finding.file_path).chain(reviewed_paths).map(String::as_str);
        let absolute_paths: BTreeSet<&str> = paths.filter(|path| is_absolute(path)).collect();

        let mut match_counts: BTreeMap<&str, usize> = BTreeMap::new();
        for path in absolute_paths {
            for (offset, _) in path.match_indices('/') {
                let (prefix, relative_path) = path.split_at(offset + 1);
                if !is_absolute(relative_path) && is_known_path(relative_path) {
                    *match_counts.entry(prefix).or_default() += 1;
                }
            }
        }

        let best_match = match_counts.into_iter().max_by_key(|(prefix, count)| (*count, Reverse(prefix.len())));
        best_match.map(|(prefix, _)| prefix.to_owned())
    }

    pub fn strip_path_prefix(&mut self, prefix: &str) {
        let finding_paths = self.findings.iter_mut().flat_map(|finding| {
            let related_paths = finding.related_locations.iter_mut().map(|related| &mut related.file_path);
            related_paths.chain([&mut finding.file_path])
        });
        let coverage_paths =
            self.coverage.iter_mut().flat_map(|coverage| coverage.reviewed.iter_mut().chain(&mut coverage.unparsed));
        for path in finding_paths.chain(coverage_paths).filter(|path| path.starts_with(prefix)) {
            path.drain(..prefix.len());
        }
    }
}
