//! Loads the inputs of review prompts, once for all reviewers. Files that instruct a model come from the base branch.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeSet;
use std::fmt::Write;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::chunk::{Chunk, FileSegment};
use super::grouping::IdentifierSet;
use super::paths::list_parent_directories;
use super::test_outline::TestOutlines;
use super::{description, excerpt};
use crate::change::{Change, CommitMessage, FileChange, Role};
use crate::config::Policy;
use crate::engines::model::code::{self, CONVENTION_FILES, RelatedCode};
use crate::engines::model::tools::ToolRunner;
use crate::engines::task::{AuditContext, run_with_large_stack};
use crate::verdict::{LineRange, Side};

const PACKAGE_MANIFESTS: &[&str] = &[
    "Cargo.toml",
    "package.json",
    "pyproject.toml",
    "setup.py",
    "go.mod",
    "pom.xml",
    "build.gradle",
    "build.gradle.kts",
    "Gemfile",
];
/// Config files, in the root or a package, that can mention any linter.
const SHARED_CONFIG_FILES: &[&str] = &[
    ".pre-commit-config.yaml",
    "pyproject.toml",
    "setup.cfg",
    "tox.ini",
    "package.json",
    "Gemfile",
    "pom.xml",
    "build.gradle",
    "Makefile",
];
/// Each linter, with the files whose presence implies it.
const LINTERS: &[(&str, &[&str])] = &[
    ("biome", &["biome.json", "biome.jsonc"]),
    ("black", &[]),
    ("checkstyle", &["checkstyle.xml"]),
    ("clang-format", &[".clang-format"]),
    ("clippy", &["clippy.toml", "Cargo.toml"]),
    ("eslint", &["eslint.config.js", "eslint.config.mjs", ".eslintrc.js", ".eslintrc.json"]),
    ("flake8", &[".flake8"]),
    ("golangci-lint", &[".golangci.yml", ".golangci.yaml"]),
    ("mypy", &["mypy.ini"]),
    ("prettier", &[".prettierrc", ".prettierrc.json"]),
    ("pylint", &[".pylintrc", "pylintrc"]),
    ("rubocop", &[".rubocop.yml"]),
    ("ruff", &["ruff.toml", ".ruff.toml"]),
];
/// Related code may take a third of the size of the diff, or this much for a small one.
const MIN_RELATED_BYTES: usize = 3000;

/// The cached inputs of the prompts for one change. Each map is keyed by path.
#[derive(Default)]
pub struct PromptSources {
    pub tool_runner: ToolRunner,
    pub test_outlines: TestOutlines,
    segments: RefCell<FxHashMap<String, FileSegment>>,
    trusted_files: RefCell<FxHashMap<String, Option<Arc<str>>>>,
    masked_conventions: RefCell<FxHashMap<String, Arc<str>>>,
    commits: OnceCell<Vec<CommitMessage>>,
}

impl PromptSources {
    pub fn new(policy: &Policy) -> Self {
        Self { tool_runner: ToolRunner::new(policy), ..Self::default() }
    }

    /// Returns one segment for each of `files`. Uncached excerpts are rendered in parallel.
    pub fn load_segments(&self, context: &AuditContext, files: &[&Arc<FileChange>]) -> Vec<FileSegment> {
        let mut segments = self.segments.borrow_mut();
        let uncached_files: Vec<_> = files.iter().filter(|file| !segments.contains_key(&file.path)).collect();
        let render_file = |file: &FileChange| {
            let text = excerpt::render_diff(context, file);
            let identifiers = IdentifierSet::new([file.get_path_on(Side::Base), &file.path], &text);
            (text, identifiers, find_related_code(context, file))
        };
        let render_files = || -> Vec<_> { uncached_files.par_iter().map(|file| render_file(file)).collect() };
        let excerpts = run_with_large_stack(render_files).unwrap_or_else(|_| render_files());

        for (&file, (text, identifiers, related_code)) in uncached_files.into_iter().zip(excerpts) {
            let segment = FileSegment {
                file: Arc::clone(file),
                role: file.get_role(),
                package: self.find_package(&context.change, &file.path).into(),
                header: excerpt::render_header(&context.change, file).into(),
                text: text.into(),
                identifiers: identifiers.into(),
                related_code: related_code.into(),
            };
            segments.insert(file.path.clone(), segment);
        }
        files.iter().map(|file| segments[&file.path].clone()).collect()
    }

    /// Returns the rendered convention files that apply to `chunk`, and the paths of those that were truncated.
    pub fn render_conventions(&self, change: &Change, chunk: &Chunk) -> (String, Vec<String>) {
        // Shortest first, so that one long file cannot use the space of the others.
        let mut conventions = self.find_conventions(change, chunk);
        conventions.sort_by_key(|(_, text)| text.len());

        let mut output = String::new();
        let mut truncated_paths = Vec::new();
        let mut remaining_bytes = chunk.max_background_bytes;
        for (index, (path, text)) in conventions.iter().enumerate() {
            let max_bytes = remaining_bytes / (conventions.len() - index);
            let included_text = &text[..text.floor_char_boundary(max_bytes)];
            remaining_bytes -= included_text.len();

            if included_text.len() < text.len() {
                truncated_paths.push(path.clone());
            }
            if !included_text.is_empty() {
                let _ = write!(output, "<conventions from={path:?}>\n{}\n</conventions>\n", included_text.trim());
            }
        }
        (output, truncated_paths)
    }

    /// Returns the linters and formatters that are configured in the root or in the packages of `chunk`.
    pub fn detect_linters(&self, change: &Change, chunk: &Chunk) -> Vec<String> {
        let packages: BTreeSet<&str> = chunk.segments.iter().map(|segment| &*segment.package).chain([""]).collect();
        let read_configs = |file_names: &[&str]| {
            let mut configs = Vec::new();
            for package in &packages {
                configs.extend(file_names.iter().filter_map(|name| self.read_trusted_file(change, package, name)));
            }
            configs
        };

        let shared_configs = read_configs(SHARED_CONFIG_FILES);
        let is_configured = |(linter, file_names): &&(&str, &[&str])| {
            shared_configs.iter().any(|config| config.contains(linter)) || !read_configs(file_names).is_empty()
        };
        LINTERS.iter().filter(is_configured).map(|(linter, _)| linter.to_string()).collect()
    }

    pub fn render_description(&self, change: &Change, chunk: &Chunk) -> String {
        description::render_description(change, self.commits.get_or_init(|| change.list_commit_messages()), chunk)
    }

    /// Renders the callers, callees, types and decorators of the changed functions that `chunk` does not show.
    pub fn render_related_code(&self, context: &AuditContext, chunk: &Chunk) -> String {
        let segments = chunk.segments.iter().filter(|segment| segment.role == Role::Product);
        let diff_bytes: usize = segments.clone().map(|segment| segment.text.len()).sum();
        let max_bytes = (diff_bytes / 3).max(MIN_RELATED_BYTES).min(chunk.max_background_bytes);
        let is_shown = |path: &str, line| {
            segments.clone().any(|segment| segment.file.path == path && excerpt::has_line(&segment.text, line))
        };
        code::render_related_code(
            context,
            segments.clone().flat_map(|segment| &*segment.related_code),
            is_shown,
            max_bytes,
        )
    }

    /// Returns the nearest directory above `path` that has a package manifest, or an empty string.
    fn find_package<'a>(&self, change: &Change, path: &'a str) -> &'a str {
        let has_manifest = |directory: &&str| {
            PACKAGE_MANIFESTS.iter().any(|name| self.read_trusted_file(change, directory, name).is_some())
        };
        list_parent_directories(path).rfind(has_manifest).unwrap_or_default()
    }

    /// Returns the path and masked text of each distinct convention file in a directory above a file of `chunk`.
    fn find_conventions(&self, change: &Change, chunk: &Chunk) -> Vec<(String, Arc<str>)> {
        let directories: BTreeSet<&str> = chunk.list_paths().flat_map(|path| list_parent_directories(path)).collect();
        let mut masked_texts = self.masked_conventions.borrow_mut();
        let mut conventions: Vec<(String, Arc<str>)> = Vec::new();
        for directory in directories {
            for name in CONVENTION_FILES {
                let Some(text) = self.read_trusted_file(change, directory, name) else { continue };
                let path = format!("{directory}{name}");
                let masked_text =
                    masked_texts.entry(path.clone()).or_insert_with(|| change.mask_file(&path, &text).into());

                let is_duplicate = conventions.iter().any(|(_, previous_text)| *previous_text == *masked_text);
                if !is_duplicate {
                    conventions.push((path, Arc::clone(masked_text)));
                }
            }
        }
        conventions
    }

    fn read_trusted_file(&self, change: &Change, directory: &str, name: &str) -> Option<Arc<str>> {
        let mut files = self.trusted_files.borrow_mut();
        files.entry(format!("{directory}{name}")).or_insert_with_key(|path| change.trusted.read_text(path)).clone()
    }
}

fn find_related_code(context: &AuditContext, file: &FileChange) -> Vec<RelatedCode> {
    if file.get_role() != Role::Product {
        return Vec::new();
    }
    let mut focus = Vec::new();
    for hunk in file.get_hunks() {
        // An empty range becomes the lines on both sides of the gap.
        focus.push((Side::Head, LineRange::new(hunk.added.start, hunk.added.end - 1)));
        focus.extend(
            (!hunk.removed.is_empty()).then(|| (Side::Base, LineRange::new(hunk.removed.start, hunk.removed.end - 1))),
        );
    }
    code::find_related_code(context, &file.path, &focus)
}
