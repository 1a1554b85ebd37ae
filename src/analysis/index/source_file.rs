//! A source file in its intermediate representation.

use std::hash::BuildHasher;
use std::sync::{Arc, OnceLock};

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::adapter::LanguageAdapter;
use crate::analysis::ir::{self, Function, FunctionId, Span};
use crate::analysis::template::is_template;
use crate::syntax::node::Node;
use crate::syntax::{Language, ParsedFile};
use crate::verdict::LineRange;

/// A longer line with few spaces is minified code.
const MAX_LINE_BYTES: usize = 1_000;

pub struct SourceFile {
    /// A hash of `path`, so it is the same in every run.
    pub id: u64,
    pub path: Arc<str>,
    pub language: Language,
    pub adapter: &'static dyn LanguageAdapter,
    /// True if `source` is the translation of a template, which has the same lines.
    pub is_template: bool,
    pub source: Box<str>,
    pub ir: ir::File,
    line_starts: OnceLock<Vec<u32>>,
    functions_by_name: OnceLock<FxHashMap<Box<str>, Vec<FunctionId>>>,
}

impl SourceFile {
    /// Lowers `parsed`. This recurses, and uses a few kilobytes of stack for each level of the tree.
    pub fn new(path: &str, parsed: &ParsedFile) -> Self {
        let adapter = parsed.language.get_definition().adapter;
        Self {
            id: FxBuildHasher.hash_one(path),
            path: path.into(),
            language: parsed.language,
            adapter,
            is_template: is_template(path),
            source: parsed.source().into(),
            ir: adapter.lower_file(Node::from_root(parsed)),
            line_starts: OnceLock::new(),
            functions_by_name: OnceLock::new(),
        }
    }

    pub fn get_text(&self, span: Span) -> &str {
        span.get_text(&self.source)
    }

    pub fn get_lines(&self, span: Span) -> LineRange {
        let find_line = |offset: u32| self.get_line_starts().partition_point(|start| *start <= offset) as u32;
        LineRange::new(find_line(span.start), find_line(span.end.saturating_sub(1).max(span.start)))
    }

    /// Returns the bytes of the 1-based `lines`. An empty range gives the line break before its start.
    pub fn get_span(&self, lines: std::ops::Range<u32>) -> Span {
        let find_start = |line: u32| {
            self.get_line_starts().get(line.saturating_sub(1) as usize).copied().unwrap_or(self.source.len() as u32)
        };
        let [start, end] = [lines.start, lines.end].map(find_start);
        if start < end { Span { start, end } } else { Span { start: start.saturating_sub(2), end: start + 1 } }
    }

    /// Length alone would also fit a long query, or code that spaces push out of sight.
    pub fn is_minified_at(&self, offset: u32) -> bool {
        let (before, after) = self.source.as_bytes().split_at((offset as usize).min(self.source.len()));
        let is_in_line = |byte: &&u8| **byte != b'\n';
        let line_start = before.iter().rev().take(MAX_LINE_BYTES).take_while(is_in_line);
        let line = line_start.chain(after.iter().take(MAX_LINE_BYTES).take_while(is_in_line));
        let byte_count = line.clone().count();
        byte_count >= MAX_LINE_BYTES && line.filter(|byte| byte.is_ascii_whitespace()).count() * 12 < byte_count
    }

    /// Returns true for a large file that is minified throughout. Its flows could only be notes, and take seconds to find.
    pub fn is_bundle(&self) -> bool {
        const MIN_BUNDLE_BYTES: usize = 50_000;

        let length = self.source.len();
        length >= MIN_BUNDLE_BYTES
            && self.get_line_starts().len() * MAX_LINE_BYTES < length
            && self.is_minified_at(length as u32 / 2)
    }

    /// Yields the functions and methods named `name`, in source order.
    pub fn find_functions(&self, name: &str) -> impl Iterator<Item = (FunctionId, &Function)> + use<'_> {
        let index = self.functions_by_name.get_or_init(|| {
            let mut index: FxHashMap<Box<str>, Vec<FunctionId>> = FxHashMap::default();
            for (id, function) in self.ir.functions.iter().enumerate() {
                if let Some(name) = &function.name {
                    index.entry(name.clone()).or_default().push(id);
                }
            }
            index
        });
        index.get(name).into_iter().flatten().map(|id| (*id, &self.ir.functions[*id]))
    }

    fn get_line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let line_ends = memchr::memchr_iter(b'\n', self.source.as_bytes());
            std::iter::once(0).chain(line_ends.map(|offset| offset as u32 + 1)).collect()
        })
    }
}

/// Returns true if `span` overlaps one of `spans`, which are sorted and do not contain each other.
pub fn overlaps_any(spans: &[Span], span: Span) -> bool {
    spans.get(spans.partition_point(|other| other.end <= span.start)).is_some_and(|other| other.overlaps(span))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;
    use std::path::Path;

    use super::*;

    fn list_sources(directory: &Path, sources: &mut Vec<(String, String)>) {
        for path in std::fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().path()) {
            let name = path.to_string_lossy().into_owned();
            if path.is_dir() {
                list_sources(&path, sources);
            } else if Language::from_path(&name).is_some() {
                sources.push((name, std::fs::read_to_string(path).unwrap()));
            } else if name.contains("/cases/") {
                let cases: serde_json::Value = serde_saphyr::from_str(&std::fs::read_to_string(path).unwrap()).unwrap();
                let sides = cases.as_array().unwrap().iter().flat_map(|case| [&case["unchanged"], &case["head"]]);
                let files = sides.filter_map(serde_json::Value::as_object).flatten();
                sources.extend(files.filter_map(|(path, text)| Some((path.clone(), text.as_str()?.to_owned()))));
            }
        }
    }

    #[test]
    fn the_frontends_handle_every_node_kind_in_this_repository() {
        let mut sources = Vec::new();
        for directory in ["src/analysis", "benches", "tests/live", "tests/cli/checks"] {
            list_sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join(directory), &mut sources);
        }
        assert!(sources.len() > 500, "{} files", sources.len());

        let mut unhandled_kinds = BTreeMap::new();
        for (path, text) in &sources {
            let parsed = Language::from_path(path).and_then(|language| ParsedFile::new(language, text));
            let file = parsed.map(|parsed| SourceFile::new(path, &parsed));
            unhandled_kinds.extend(file.into_iter().flat_map(|file| file.ir.unhandled_kinds).map(|kind| (kind, path)));
        }
        assert_eq!(unhandled_kinds, BTreeMap::new());
    }
}
