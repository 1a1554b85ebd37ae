//! Tells a missing file from one that a build, a checkout or a deployment supplies.

use std::sync::Arc;

use ignore::gitignore::GitignoreBuilder;

use super::{ImportDefect, ImportResolver};
use crate::analysis::index::grammar::contains_word;
use crate::paths::{get_directory, get_file_name, join_path, list_ancestors};

/// The conventional names of directories and files that tools write.
const GENERATED_NAMES: &str = "gen dist build out target node_modules vendor bower_components pb pb2 \
    _version $types +types";
/// The suffixes of a file that accompanies a module and cannot produce it.
const COMPANION_SUFFIXES: &str = "test spec stories story cy css scss sass less styl md mdx snap html png svg jpg";

impl ImportResolver<'_> {
    /// Returns every path in the tree, sorted. This runs git, so call it only after the cheap lookups fail.
    pub fn list_paths(&self) -> &[String] {
        let tree = self.revision.codebase.change.get_tree(self.revision.side);
        self.paths.get_or_init(|| tree.list_paths_under("").unwrap_or_default())
    }

    /// Returns the text of the file at `path`, or `None` if it is absent or is not text.
    pub fn read_text(&self, path: &str) -> Option<Arc<str>> {
        let tree = self.get_tree();
        tree.has_entry(path).then(|| tree.read_text(path))?
    }

    /// Yields the text of each file whose path satisfies `predicate`.
    pub fn read_texts(&self, predicate: impl Fn(&str) -> bool) -> impl Iterator<Item = Arc<str>> {
        self.list_paths().iter().filter(move |path| predicate(path)).filter_map(|path| self.get_tree().read_text(path))
    }

    /// Returns the distinct files and directories whose path ends in `suffix`, with or without an extension.
    pub fn find_paths_by_suffix(&self, suffix: &str) -> Vec<&str> {
        let find_match = |path: &str| {
            let mut starts = path.match_indices(suffix).map(|(start, _)| start);
            starts.find_map(|start| {
                let end = start + suffix.len();
                let is_component = start == 0 || path[..start].ends_with('/');
                match path[end..].chars().next() {
                    None | Some('/') if is_component => Some(end),
                    Some('.') if is_component && !path[end..].contains('/') => Some(path.len()),
                    _ => None,
                }
            })
        };
        let mut paths: Vec<_> = self.list_paths().iter().filter_map(|path| Some(&path[..find_match(path)?])).collect();
        paths.dedup();
        paths
    }

    /// Returns a defect for `path`, which the caller did not find with any of `extensions`, unless something may
    /// create it. The defect names the first missing component.
    pub fn check_missing_file(&self, path: &str, extensions: &[&str]) -> Option<ImportDefect> {
        if path.is_empty() || path.starts_with("..") {
            return None;
        }
        let tree = self.get_tree();
        let parent = list_ancestors(path).find(|directory| directory.is_empty() || tree.has_entry(directory))?;
        let relative_path = path[parent.len()..].trim_start_matches('/');
        let missing_name = relative_path.split('/').next()?;

        // `parent` may be a file, a symlink or a submodule.
        if self.list_paths().binary_search_by(|listed| listed.as_str().cmp(parent)).is_ok() {
            return None;
        }
        let sibling_names = tree.list_directory(parent);
        let has_source = |name: &String| is_source_of(name, missing_name);
        if sibling_names.is_empty() || sibling_names.iter().any(has_source) || is_generated_path(parent, relative_path)
        {
            return None;
        }

        let extended_paths = extensions.iter().map(|extension| format!("{path}.{extension}"));
        if self.is_any_ignored(&Vec::from_iter(extended_paths.chain([path.into(), join_path(path, "file")]))) {
            return None;
        }

        // Such an import resolves on a case-insensitive file system.
        let lowercase_name = missing_name.to_lowercase();
        let differs_in_case = sibling_names.iter().any(|name| {
            let name = name.to_lowercase();
            name == lowercase_name || is_source_of(&name, &lowercase_name)
        });
        Some(ImportDefect::from_missing_path(&join_path(parent, missing_name)).with_certainty(!differs_in_case))
    }

    /// Returns true if a `.gitignore` file excludes one of `paths`, each of which is in the directory of the first
    /// or below it.
    pub fn is_any_ignored(&self, paths: &[String]) -> bool {
        paths.first().into_iter().flat_map(|path| list_ancestors(path)).any(|directory| {
            let Some(text) = self.read_text(&join_path(directory, ".gitignore")) else { return false };
            let mut builder = GitignoreBuilder::new("");
            for line in text.lines() {
                // Git skips an invalid pattern too.
                builder.add_line(None, line).ok();
            }
            let Ok(patterns) = builder.build() else { return true };
            let mut relative_paths = paths.iter().map(|path| path[directory.len()..].trim_start_matches('/'));
            relative_paths.any(|path| patterns.matched_path_or_any_parents(path, false).is_ignore())
        })
    }

    /// Returns true if the first lines of the file at `path` say that a tool writes it.
    pub fn is_generated_file(&self, path: &str) -> bool {
        const HEADER_LINE_COUNT: usize = 20;
        const MARKERS: &[&str] = &["do not edit", "do not modify", "@generated", "auto-generated", "autogenerated"];

        let text = self.read_text(path).unwrap_or_default();
        let comments = text.lines().take(HEADER_LINE_COUNT).filter(|line| !line.starts_with(char::is_alphabetic));
        get_directory(path).contains("generated")
            || get_file_name(path).contains(".generated.")
            || comments.map(str::to_lowercase).any(|line| MARKERS.iter().any(|marker| line.contains(marker)))
    }
}

/// Returns true if a build could turn the file `name` into `module_name`, as with `a.pyx` or `a.example.js` and `a`.
fn is_source_of(name: &str, module_name: &str) -> bool {
    let suffixes = name.strip_prefix(module_name).and_then(|suffixes| suffixes.strip_prefix('.'));
    suffixes.is_some_and(|suffixes| !suffixes.split('.').any(|suffix| contains_word(COMPANION_SUFFIXES, suffix)))
}

/// Returns true if the names in `missing_path`, which is below the existing `directory`, suggest generated code.
fn is_generated_path(directory: &str, missing_path: &str) -> bool {
    let mut words =
        missing_path.split(['/', '.']).chain(missing_path.split(['/', '.', '_']).filter(|word| word.starts_with("pb")));
    join_path(directory, missing_path).to_lowercase().contains("generated")
        || missing_path.starts_with('.')
        || words.any(|word| contains_word(GENERATED_NAMES, word))
}
