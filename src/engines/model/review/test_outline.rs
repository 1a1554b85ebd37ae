//! Lists the existing tests of changed files.

use std::cell::{OnceCell, RefCell};
use std::cmp::Reverse;
use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::chunk::{Chunk, FileSegment};
use super::paths::get_module_name;
use crate::change::{Change, Role};
use crate::engines::model::code::split_identifiers;
use crate::text;
use crate::verdict::Side;

/// The prefixes of a line that declares a test. The name starts after the first space or parenthesis.
const TEST_DECLARATION_PREFIXES: [&str; 8] = ["def test", "func Test", "fn ", "void ", "it(", "it ", "test(", "test "];
const MAX_TEST_FILES_PER_SOURCE: usize = 3;
const MAX_TEST_NAMES_PER_FILE: usize = 6;
const MAX_TEST_NAME_CHARS: usize = 80;

#[derive(Default)]
pub struct TestOutlines {
    /// The test files in head, shortest module name first.
    test_paths: OnceCell<Vec<String>>,
    names_by_path: RefCell<FxHashMap<String, Vec<String>>>,
}

impl TestOutlines {
    /// Returns an outline of each test file that is named after a product file in `chunk`.
    pub fn list_existing_tests(&self, change: &Change, chunk: &Chunk) -> Vec<String> {
        let test_paths = self.test_paths.get_or_init(|| list_test_paths(change));
        let mut seen_paths = BTreeSet::new();
        let mut outlines = Vec::new();
        for segment in chunk.segments.iter().filter(|segment| segment.role == Role::Product) {
            let module_name = get_module_name(&segment.file.path);
            let is_match =
                |path: &&String| path.starts_with(&*segment.package) && get_module_name(path).contains(module_name);
            let paths = test_paths.iter().filter(is_match).take(MAX_TEST_FILES_PER_SOURCE);
            let unseen_paths = paths.filter(|path| seen_paths.insert(*path));
            outlines.extend(unseen_paths.filter_map(|path| self.outline_file(change, path, segment)));
        }
        outlines
    }

    /// Formats `path` with its tests, first those that are named like the changed functions of `segment`.
    fn outline_file(&self, change: &Change, path: &str, segment: &FileSegment) -> Option<String> {
        let mut names_by_path = self.names_by_path.borrow_mut();
        let mut names = names_by_path.entry(path.to_owned()).or_insert_with(|| list_test_names(change, path)).clone();

        let hunk_headers: String = segment.text.lines().filter(|line| line.starts_with("@@")).collect();
        let changed_words = split_identifiers(&hunk_headers);
        names.sort_by_cached_key(|name| {
            Reverse(split_identifiers(name).iter().filter(|word| changed_words.contains(word)).count())
        });
        (!names.is_empty())
            .then(|| format!("{path:?}: {}", text::format_truncated_list(&names, MAX_TEST_NAMES_PER_FILE)))
    }
}

fn list_test_paths(change: &Change) -> Vec<String> {
    let paths = change.head.list_paths_under("").into_iter().flatten();
    let mut test_paths: Vec<_> = paths.filter(|path| change.get_role(path) == Role::Test).collect();
    test_paths.sort_by_key(|path| get_module_name(path).len());
    test_paths
}

fn list_test_names(change: &Change, path: &str) -> Vec<String> {
    let source = change.mask_file(path, &change.read_text(Side::Head, path).unwrap_or_default());
    let mut seen_names = BTreeSet::new();
    source.lines().filter_map(parse_test_name).filter(|name| seen_names.insert(name.clone())).collect()
}

fn parse_test_name(line: &str) -> Option<String> {
    let declaration = line.trim().trim_start_matches("async ").trim_start_matches("public ");
    let prefix = TEST_DECLARATION_PREFIXES.into_iter().find(|prefix| declaration.starts_with(prefix))?;
    let name_offset = prefix.find([' ', '(']).map_or(0, |offset| offset + 1);
    let name = declaration[name_offset..].split(['(', ',']).next()?;
    Some(text::truncate_text(name.trim(), MAX_TEST_NAME_CHARS))
}
