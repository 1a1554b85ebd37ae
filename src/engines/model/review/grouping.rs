//! Groups the changed files that depend on each other. A group is reviewed again whenever any of its files changes.
//!
//! Grouping uses shared identifiers, so it works in every language. A false link only costs tokens.

use std::collections::BTreeMap;
use std::hash::BuildHasher;

use petgraph::unionfind::UnionFind;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::paths::get_module_name;
use crate::engines::model::code::{is_compound, list_words};

const DECLARATION_KEYWORDS: &[&str] =
    &["class", "const", "def", "enum", "fn", "func", "function", "interface", "module", "struct", "trait", "type"];
const MIN_IDENTIFIER_LENGTH: usize = 3;

/// The hashes of the identifiers in one file's path and changed lines.
#[derive(Default)]
pub struct IdentifierSet {
    /// Identifiers that another file would not use by chance: the module name, the names that the file declares or
    /// changes, and compound names.
    distinctive: Vec<u64>,
    all: Vec<u64>,
}

impl IdentifierSet {
    /// Extracts the identifiers from a file's base and head `paths`, and from its rendered `excerpt`.
    pub fn new(paths: [&str; 2], excerpt: &str) -> Self {
        let mut identifiers = Self::default();
        for module_name in paths.map(get_module_name) {
            identifiers.add_identifier(module_name, true);
            for word in module_name.split(['_', '-']) {
                identifiers.add_identifier(word, false);
            }
        }

        for numbered_line in excerpt.lines() {
            let line = numbered_line.trim_start_matches(|character: char| character.is_ascii_digit());
            let is_context_line = line.starts_with(' ');
            if !is_context_line {
                identifiers.add_line(line);
            }
        }

        for hashes in [&mut identifiers.distinctive, &mut identifiers.all] {
            hashes.sort_unstable();
            hashes.dedup();
        }
        identifiers
    }

    fn add_line(&mut self, line: &str) {
        let is_hunk_header = line.starts_with("@@");
        let mut previous_word = "";
        for word in list_words(line) {
            let is_distinctive = is_hunk_header || DECLARATION_KEYWORDS.contains(&previous_word) || is_compound(word);
            self.add_identifier(word, is_distinctive);
            previous_word = word;
        }
    }

    fn add_identifier(&mut self, identifier: &str, is_distinctive: bool) {
        if identifier.len() < MIN_IDENTIFIER_LENGTH {
            return;
        }
        let hash = FxBuildHasher.hash_one(identifier);
        self.all.push(hash);
        if is_distinctive {
            self.distinctive.push(hash);
        }
    }
}

/// Partitions the indexes of `files` into groups that share no distinctive identifier with each other.
pub fn group_related_files(files: &[&IdentifierSet]) -> Vec<Vec<usize>> {
    let mut owner_by_hash = FxHashMap::default();
    for (index, identifiers) in files.iter().enumerate() {
        owner_by_hash.extend(identifiers.distinctive.iter().map(|hash| (*hash, index)));
    }

    let mut components = UnionFind::new(files.len());
    for (index, identifiers) in files.iter().enumerate() {
        for owner_index in identifiers.all.iter().filter_map(|hash| owner_by_hash.get(hash)) {
            components.union(index, *owner_index);
        }
    }

    let mut groups_by_root: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for index in 0..files.len() {
        groups_by_root.entry(components.find(index)).or_default().push(index);
    }
    let mut groups: Vec<_> = groups_by_root.into_values().collect();
    groups.sort();
    groups
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_are_grouped_by_declared_changed_and_module_names() {
        let files = [
            ("stats.py", "@@ average\n2+     return total / count\n"),
            ("report.py", "@@\n9+ print(average(rows))\n"),
            ("tests/test_stats.py", "@@\n1+ assert True\n"),
            ("limits.go", "@@\n3+ var maxSize = 4\n"),
            ("upload.js", "@@\n3- if (count > maxSize) return\n"),
            ("other.py", "@@\n4  average(maxSize)\n5+ return total / count\n"),
        ];
        let identifiers = files.map(|(path, excerpt)| IdentifierSet::new([path; 2], excerpt));
        assert_eq!(group_related_files(&identifiers.each_ref()), [vec![0, 1, 2], vec![3, 4], vec![5]]);
    }
}
