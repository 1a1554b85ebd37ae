//! Splits a change into chunks that each fit one request. No line is dropped.
//!
//! A split point depends on the adjacent paths and hardly on sizes. After a new push most chunks are therefore
//! unchanged, and their responses come from the cache.

use std::cmp::Reverse;
use std::sync::Arc;

use super::grouping::{self, IdentifierSet};
use super::scope::is_in_scope;
use crate::change::{FileChange, Role};
use crate::config::Persona;
use crate::engines::model::code::RelatedCode;
use crate::text;

/// A shorter segment is not split. If it overflows, the instructions are what does not fit.
const MIN_SPLIT_BYTES: usize = 400;

/// The excerpt of one file, or a contiguous part of it.
#[derive(Clone)]
pub struct FileSegment {
    pub file: Arc<FileChange>,
    pub role: Role,
    /// The directory of the package that contains the file, or an empty string for the root.
    pub package: Arc<str>,
    /// The opening `<file>` tag.
    pub header: Arc<str>,
    pub text: Arc<str>,
    pub identifiers: Arc<IdentifierSet>,
    pub related_code: Arc<[RelatedCode]>,
}

/// The segments that are sent in one request.
#[derive(Clone)]
pub struct Chunk {
    pub segments: Vec<FileSegment>,
    /// The size limit of each background section, such as the conventions.
    pub max_background_bytes: usize,
}

impl FileSegment {
    fn count_bytes(&self) -> usize {
        self.header.len() + self.text.len()
    }

    fn get_sort_key(&self) -> (Role, &str, &str) {
        (self.role, &self.package, &self.file.path)
    }

    /// Splits near the middle: between hunks if possible, otherwise between lines, otherwise inside a line.
    fn split_in_half(&self) -> [Self; 2] {
        let text = &*self.text;
        let [start, middle, end] = [1, 2, 3].map(|quarter| text.floor_char_boundary(text.len() * quarter / 4));
        let find_boundary = |separator| {
            let boundaries = text[start..end].match_indices(separator).map(|(offset, _)| start + offset + 1);
            boundaries.min_by_key(|boundary| boundary.abs_diff(middle))
        };

        let halves = match find_boundary("\n@@").or_else(|| find_boundary("\n")) {
            Some(boundary) => [text[..boundary].to_owned(), text[boundary..].to_owned()],
            None => [format!("{}\n", &text[..middle]), format!("(continued) {}", &text[middle..])],
        };
        halves.map(|half| Self { text: half.into(), ..self.clone() })
    }
}

impl Chunk {
    pub fn list_paths(&self) -> impl Iterator<Item = &String> {
        self.segments.iter().map(|segment| &segment.file.path)
    }

    /// Returns the paths that `persona` reviews. The other files of the chunk are context only.
    pub fn list_paths_in_scope<'a>(&'a self, persona: &Persona) -> impl Iterator<Item = &'a String> {
        let files = self.segments.iter().map(|segment| &segment.file);
        files.filter(move |file| is_in_scope(persona, file)).map(|file| &file.path)
    }

    pub fn contains_file(&self, path: &str) -> bool {
        self.list_paths().any(|segment_path| segment_path == path)
    }

    /// Returns one chunk for each group of files that shares no distinctive identifier with the others.
    pub fn split_into_independent_parts(&self) -> Vec<Self> {
        let identifiers: Vec<&IdentifierSet> = self.segments.iter().map(|segment| &*segment.identifiers).collect();
        let build_part = |indexes: Vec<usize>| {
            self.with_segments(indexes.into_iter().map(|index| self.segments[index].clone()).collect())
        };
        grouping::group_related_files(&identifiers).into_iter().map(build_part).collect()
    }

    /// Returns the smaller chunks to send after this one overflowed, or none if it cannot be reduced.
    pub fn split_after_overflow(&self) -> Vec<Self> {
        match self.split_in_half() {
            Some(halves) => {
                halves.map(|half| Self { max_background_bytes: self.max_background_bytes / 2, ..half }).into()
            }
            None if self.max_background_bytes > 0 => vec![Self { max_background_bytes: 0, ..self.clone() }],
            None => Vec::new(),
        }
    }

    fn count_bytes(&self) -> usize {
        self.segments.iter().map(FileSegment::count_bytes).sum()
    }

    fn split_in_half(&self) -> Option<[Self; 2]> {
        let halves = match &self.segments[..] {
            [] => return None,
            [segment] if segment.text.len() < MIN_SPLIT_BYTES => return None,
            [segment] => segment.split_in_half().map(|half| vec![half]),
            segments => {
                let (left, right) = segments.split_at(find_split_index(segments));
                [left.to_vec(), right.to_vec()]
            }
        };
        Some(halves.map(|segments| self.with_segments(segments)))
    }

    fn with_segments(&self, segments: Vec<FileSegment>) -> Self {
        Self { segments, max_background_bytes: self.max_background_bytes }
    }
}

/// Packs `segments` into chunks of at most `max_bytes`, grouped by role, then package, then directory.
pub fn plan_chunks(mut segments: Vec<FileSegment>, max_bytes: usize) -> Vec<Chunk> {
    if segments.is_empty() {
        return Vec::new();
    }
    segments.sort_by(|left, right| left.get_sort_key().cmp(&right.get_sort_key()));

    let mut stack = vec![Chunk { segments, max_background_bytes: max_bytes / 4 }];
    let mut chunks = Vec::new();
    while let Some(chunk) = stack.pop() {
        if chunk.count_bytes() > max_bytes
            && let Some([first, second]) = chunk.split_in_half()
        {
            stack.extend([second, first]);
        } else {
            chunks.push(chunk);
        }
    }
    chunks
}

/// The cost of splitting between two adjacent segments. Fields are compared in declaration order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct SplitCost {
    has_same_role: bool,
    /// The number of bytes by which the smaller side falls short of a quarter of the total.
    imbalance: usize,
    has_same_package: bool,
    common_path_depth: usize,
    /// Breaks ties independently of file sizes.
    path_digest: String,
    index: Reverse<usize>,
}

/// Returns the index at which splitting `segments` has the lowest [`SplitCost`].
fn find_split_index(segments: &[FileSegment]) -> usize {
    let total_bytes: usize = segments.iter().map(FileSegment::count_bytes).sum();
    let mut left_bytes = 0;
    let costs = (1..segments.len()).map(|index| {
        let left = &segments[index - 1];
        let right = &segments[index];
        left_bytes += left.count_bytes();

        let smaller_side_bytes = left_bytes.min(total_bytes - left_bytes);
        let component_pairs = left.file.path.split('/').zip(right.file.path.split('/'));
        SplitCost {
            has_same_role: left.role == right.role,
            imbalance: (total_bytes / 4).saturating_sub(smaller_side_bytes),
            has_same_package: left.package == right.package,
            common_path_depth: component_pairs.take_while(|(left, right)| left == right).count(),
            path_digest: text::compute_digest([&right.file.path]),
            index: Reverse(index),
        }
    });
    costs.min().map_or(1, |cost| cost.index.0)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn build_segment(path: &str, text: &str) -> FileSegment {
        let file = Arc::new(FileChange::new(path.into(), None, None, None));
        FileSegment {
            role: file.get_role(),
            file,
            package: "".into(),
            header: "".into(),
            text: text.into(),
            identifiers: Arc::default(),
            related_code: Arc::default(),
        }
    }

    fn list_chunk_paths(chunks: &[Chunk]) -> Vec<Vec<&str>> {
        chunks.iter().map(|chunk| chunk.list_paths().map(String::as_str).collect()).collect()
    }

    #[test]
    fn a_small_change_is_one_chunk_and_a_large_one_splits_by_role_and_directory() {
        let paths = ["tests/t.py", "a/x.py", "b/x.py", "a/y.py", "b/y.py"];
        let segments = paths.map(|path| build_segment(path, &"1+ x\n".repeat(100)));
        assert_eq!(plan_chunks(segments.to_vec(), 2500).len(), 1);

        let expected = [vec!["a/x.py", "a/y.py"], vec!["b/x.py", "b/y.py"], vec!["tests/t.py"]];
        assert_eq!(list_chunk_paths(&plan_chunks(segments.to_vec(), 1600)), expected);
    }

    #[test]
    fn adding_a_file_leaves_most_chunks_unchanged() {
        let plan_files = |file_count| {
            let paths = (0..file_count).map(|index| format!("src/{}.py", index * 37 % 201));
            plan_chunks(paths.map(|path| build_segment(&path, &"1+ x\n".repeat(20))).collect(), 2000)
        };
        let before = plan_files(200);
        let after = plan_files(201);

        let previous_paths = list_chunk_paths(&before);
        let changed_count = list_chunk_paths(&after).iter().filter(|paths| !previous_paths.contains(paths)).count();
        assert!(after.len() > 10 && changed_count <= 2, "{changed_count} of {}", after.len());
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 32, rng_seed: proptest::test_runner::RngSeed::Fixed(4), ..ProptestConfig::default() })]
        #[test]
        fn chunks_fit_the_limit_and_preserve_all_text(texts in prop::collection::vec("((@@\n)?[aé]{0,900}\n){0,6}", 1..6)) {
            let segments = texts.iter().enumerate().map(|(index, text)| build_segment(&format!("{index}.py"), text));
            let chunks = plan_chunks(segments.collect(), 500);
            prop_assert!(chunks.iter().all(|chunk| chunk.count_bytes() <= 500));

            let joined: String = chunks.iter().flat_map(|chunk| &chunk.segments).map(|segment| &*segment.text).collect();
            prop_assert_eq!(joined.replace("\n(continued) ", ""), texts.concat());
        }
    }
}
