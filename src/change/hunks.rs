//! Computes the hunks between two texts, in time that is linear in their size.
//!
//! Myers' algorithm is quadratic on unrelated texts, so large inputs are cut into segments of bounded size first.

use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput};
use rustc_hash::FxHashMap;

use crate::verdict::Side;

/// The most lines, of both sides together, that one run of Myers' algorithm gets.
const MAX_SEGMENT_LINES: usize = 8_000;
/// Single lines repeat in generated files, so an anchor is a sequence of this many lines.
const ANCHOR_LINE_COUNT: usize = 4;

/// A run of removed and added lines, without context. Lines count from 1 and the end is excluded;
/// an empty range starts at the line that follows the gap.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Hunk {
    pub removed: Range<u32>,
    pub added: Range<u32>,
}

impl Hunk {
    pub fn get_range(&self, side: Side) -> Range<u32> {
        match side {
            Side::Base => self.removed.clone(),
            Side::Head => self.added.clone(),
        }
    }
}

/// A line index in the old text and one in the new text.
type Position = (usize, usize);

pub fn compute_hunks(old_text: &str, new_text: &str) -> Vec<Hunk> {
    let old_lines: Vec<&str> = old_text.split_inclusive('\n').collect();
    let new_lines: Vec<&str> = new_text.split_inclusive('\n').collect();
    let mut hunks: Vec<Hunk> = Vec::new();
    for &[start, end] in find_segment_boundaries(&old_lines, &new_lines).array_windows() {
        let mut input = InternedInput::default();
        input.update_before(old_lines[start.0..end.0].iter().copied());
        input.update_after(new_lines[start.1..end.1].iter().copied());
        let mut diff = Diff::compute(Algorithm::Myers, &input);
        diff.postprocess_lines(&input);

        let to_line_numbers = |indexes: Range<u32>, offset: usize| {
            let first_line = offset as u32 + 1;
            indexes.start + first_line..indexes.end + first_line
        };
        for hunk in diff.hunks() {
            let removed = to_line_numbers(hunk.before, start.0);
            let added = to_line_numbers(hunk.after, start.1);
            match hunks.last_mut() {
                Some(last) if last.removed.end == removed.start => {
                    last.removed.end = removed.end;
                    last.added.end = added.end;
                }
                _ => hunks.push(Hunk { removed, added }),
            }
        }
    }
    hunks
}

/// Returns ascending positions, from the start of both texts to their end, between which each segment lies.
fn find_segment_boundaries(old_lines: &[&str], new_lines: &[&str]) -> Vec<Position> {
    let end = (old_lines.len(), new_lines.len());
    if count_lines((0, 0), end) <= MAX_SEGMENT_LINES {
        return vec![(0, 0), end];
    }
    let mut boundaries = vec![(0, 0)];
    let mut previous = (0, 0);
    for anchor in find_anchors(old_lines, new_lines).into_iter().chain([end]) {
        if count_lines(boundaries[boundaries.len() - 1], anchor) > MAX_SEGMENT_LINES {
            boundaries.push(previous);
            if count_lines(previous, anchor) > MAX_SEGMENT_LINES {
                boundaries.extend(split_unanchored_range(old_lines, new_lines, previous, anchor));
            }
        }
        previous = anchor;
    }
    boundaries.push(end);
    boundaries.dedup();
    boundaries
}

fn count_lines(start: Position, end: Position) -> usize {
    (end.0 - start.0) + (end.1 - start.1)
}

/// Splits what lies between the range's common prefix and common suffix into equal parts.
fn split_unanchored_range(old_lines: &[&str], new_lines: &[&str], start: Position, end: Position) -> Vec<Position> {
    let pairs = old_lines[start.0..end.0].iter().zip(&new_lines[start.1..end.1]);
    let prefix_length = pairs.take_while(|(old, new)| old == new).count();
    let first = (start.0 + prefix_length, start.1 + prefix_length);
    let reversed_pairs = old_lines[first.0..end.0].iter().rev().zip(new_lines[first.1..end.1].iter().rev());
    let suffix_length = reversed_pairs.take_while(|(old, new)| old == new).count();
    let last = (end.0 - suffix_length, end.1 - suffix_length);

    let part_count = count_lines(first, last).div_ceil(MAX_SEGMENT_LINES).max(1);
    let interpolate = |from: usize, to: usize, part: usize| from + (to - from) * part / part_count;
    let parts = (0..=part_count).map(|part| (interpolate(first.0, last.0, part), interpolate(first.1, last.1, part)));
    parts.chain([end]).collect()
}

/// Returns the longest ascending series of line sequences that occur exactly once in each text.
fn find_anchors(old_lines: &[&str], new_lines: &[&str]) -> Vec<Position> {
    let old_indexes = index_unique_sequences(old_lines);
    let new_indexes = index_unique_sequences(new_lines);
    let mut matches: Vec<Position> = old_indexes
        .iter()
        .filter_map(|(sequence, old_index)| Some(((*old_index)?, (*new_indexes.get(sequence)?)?)))
        .collect();
    matches.sort_unstable();

    // Patience sorting: `tails[n]` is the match that ends the best series of length n + 1.
    let mut tails: Vec<usize> = Vec::new();
    let mut predecessors = Vec::with_capacity(matches.len());
    for (index, (_, new_index)) in matches.iter().enumerate() {
        let length = tails.partition_point(|tail| matches[*tail].1 < *new_index);
        predecessors.push(tails[..length].last().copied());
        match tails.get_mut(length) {
            Some(tail) => *tail = index,
            None => tails.push(index),
        }
    }
    let series = std::iter::successors(tails.last().copied(), |index| predecessors[*index]);
    let mut anchors: Vec<Position> = series.map(|index| matches[index]).collect();
    anchors.reverse();
    anchors
}

/// Maps each sequence of `ANCHOR_LINE_COUNT` lines to its index, or to `None` when it occurs more than once.
fn index_unique_sequences<'a>(lines: &'a [&'a str]) -> FxHashMap<&'a [&'a str], Option<usize>> {
    let mut indexes = FxHashMap::default();
    for (index, sequence) in lines.windows(ANCHOR_LINE_COUNT).enumerate() {
        indexes.entry(sequence).and_modify(|unique_index| *unique_index = None).or_insert(Some(index));
    }
    indexes
}

#[cfg(test)]
mod tests {
    use super::*;

    fn generate_lines(seed: u64, line_count: usize, value_count: u64) -> Vec<String> {
        let states = std::iter::successors(Some(seed), |state| {
            Some(state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407))
        });
        states.skip(1).take(line_count).map(|state| format!("{}\n", (state >> 33) % value_count)).collect()
    }

    fn apply_hunks(old_lines: &[String], new_lines: &[String], hunks: &[Hunk]) -> Vec<String> {
        let to_indexes = |lines: &Range<u32>| lines.start as usize - 1..lines.end as usize - 1;
        let mut lines = old_lines.to_vec();
        for hunk in hunks.iter().rev() {
            lines.splice(to_indexes(&hunk.removed), new_lines[to_indexes(&hunk.added)].iter().cloned());
        }
        lines
    }

    #[test]
    fn hunks_of_unrelated_large_texts_reproduce_the_new_text() {
        for (old_count, new_count, value_count) in [(9_000, 12_000, 100), (20_000, 300, 3), (0, 17_000, 50)] {
            let old_lines = generate_lines(1, old_count, value_count);
            let new_lines = generate_lines(2, new_count, value_count);
            let hunks = compute_hunks(&old_lines.concat(), &new_lines.concat());
            assert!(apply_hunks(&old_lines, &new_lines, &hunks) == new_lines);
            assert!(hunks.array_windows().all(|[first, second]| first.removed.end < second.removed.start));
        }
    }

    #[test]
    fn scattered_edits_of_a_large_text_change_no_other_line() {
        let old_lines = generate_lines(3, 40_000, 100);
        let mut new_lines = old_lines.clone();
        new_lines[35_000] = "edited\n".into();
        new_lines.splice(100..100, (0..9_000).map(|index| format!("inserted {index}\n")));
        let expected =
            [Hunk { removed: 101..101, added: 101..9_101 }, Hunk { removed: 35_001..35_002, added: 44_001..44_002 }];
        assert_eq!(compute_hunks(&old_lines.concat(), &new_lines.concat()), expected);
    }

    #[test]
    fn one_insertion_among_identical_lines_is_one_hunk() {
        let half = "0,\n".repeat(15_000);
        let hunks = compute_hunks(&half.repeat(2), &format!("{half}1,\n{half}"));
        assert_eq!(hunks, [Hunk { removed: 15_001..15_001, added: 15_001..15_002 }]);
    }
}
