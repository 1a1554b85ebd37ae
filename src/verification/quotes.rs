//! Checks each finding against the source: whether its quote exists, and whether the change touched its lines.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::change::Change;
use crate::record::{Evidence, Fact, VerdictFile};
use crate::text;
use crate::verdict::{EngineKind, Finding, LineRange, Side};

/// A longer excerpt is truncated.
const MAX_EXCERPT_BYTES: usize = 4000;

/// Returns the evidence about the findings in `verdict_files`.
///
/// A command's finding in unchanged code is marked as untouched. With `only_changed`, so is an external verdict's.
pub fn verify_quotes<'a>(
    change: &Change,
    verdict_files: impl Iterator<Item = &'a VerdictFile>,
    only_changed: bool,
) -> Vec<Evidence> {
    let mut locator = QuoteLocator::new(change);
    let mut evidence = Vec::new();
    for VerdictFile { verdict, .. } in verdict_files {
        // A verdict without a run stamp is external, whichever engine it names.
        let engine_kind = verdict.run_stamp.as_ref().and(verdict.engine.as_ref()).map(|engine| engine.kind);
        let requires_changed_code = engine_kind.map_or(only_changed, |kind| kind == EngineKind::Command);
        // Built-in engines copy their quotes from the source, at the correct lines.
        let has_exact_lines = matches!(engine_kind, Some(EngineKind::Checks | EngineKind::Dynamic));

        for finding in &verdict.findings {
            let Some(path) = finding.get_path() else { continue };
            let location = match finding.quote.as_deref().filter(|quote| !quote.trim().is_empty()) {
                Some(quote) if !has_exact_lines => locator.locate_quote(path, finding, quote),
                _ => {
                    finding.get_lines().and_then(|lines| locator.build_location(path, finding.diff_side, lines, false))
                }
            };

            let is_untouched = requires_changed_code && !is_touched(change, path, finding, location.as_ref());
            let facts = location.into_iter().chain(is_untouched.then_some(Fact::Untouched));
            evidence.extend(facts.map(|fact| Evidence { finding: finding.compute_key(), fact }));
        }
    }
    evidence
}

/// Searches for `quote`, starting at `nearby_lines` in head's version of `path`. Returns the result as a fact.
pub(super) fn find_quote(change: &Change, path: &str, quote: &str, nearby_lines: Option<LineRange>) -> Option<Fact> {
    // A longer range would replace the lines of a quote inside it.
    let line_range = nearby_lines.map(|lines| lines.start.to_string()).unwrap_or_default();
    let finding = Finding { file_path: path.to_owned(), line_range, ..Finding::default() };
    QuoteLocator::new(change).locate_quote(finding.get_path()?, &finding, quote)
}

/// Returns true unless the change provably leaves the code of `finding` unchanged. `location` overrides its lines.
fn is_touched(change: &Change, path: &str, finding: &Finding, location: Option<&Fact>) -> bool {
    let (path, side, lines) = match location {
        Some(Fact::Located { file_path, lines, side, .. }) => (file_path.as_str(), *side, Some(*lines)),
        _ => (path, finding.diff_side, finding.get_lines()),
    };
    let Some(file) = change.find_file(path) else {
        // A path that is in neither revision may be another spelling of a changed file.
        return is_missing_from_head(change, path);
    };
    let Some(lines) = lines.filter(|_| file.is_text()) else { return true };

    // A deletion touches the lines on both sides of it.
    let adjacent_lines = lines.start..=lines.end.saturating_add(1);
    let is_next_to_deletion =
        || file.get_hunks().iter().any(|hunk| hunk.added.is_empty() && adjacent_lines.contains(&hunk.added.start));
    // Line numbers past the end of the file do not identify any code.
    let is_out_of_range = || file.get_text(side).is_none_or(|text| text.lines().count() < lines.start as usize);

    file.changes_lines(side, lines) || is_next_to_deletion() || is_out_of_range()
}

fn is_missing_from_head(change: &Change, path: &str) -> bool {
    matches!(change.head.read_entry(path), Ok(None))
}

/// Finds quotes in the files of a change, and caches the index of each file.
struct QuoteLocator<'a> {
    change: &'a Change,
    indexes: FxHashMap<(Side, String), Option<Rc<QuoteIndex>>>,
}

impl<'a> QuoteLocator<'a> {
    fn new(change: &'a Change) -> Self {
        Self { change, indexes: FxHashMap::default() }
    }

    /// Returns the location of `quote`, or `QuoteMissing`. Returns `None` if the source is unavailable, which proves
    /// nothing.
    fn locate_quote(&mut self, path: &str, finding: &Finding, quote: &str) -> Option<Fact> {
        let change = self.change;
        let patterns = build_patterns(&change.mask(quote));
        let reported_lines = finding.get_lines();
        let sides = if finding.diff_side == Side::Head { [Side::Head, Side::Base] } else { [Side::Base, Side::Head] };

        let mut is_readable = false;
        for side in sides {
            let Some(index) = self.load_index(path, side) else { continue };
            is_readable = true;
            let Some(quote_lines) = index.find_nearest_match(&patterns, reported_lines) else { continue };

            // A quote inside the reported lines confirms the whole range.
            let contains_quote = |lines: &LineRange| {
                side == finding.diff_side && lines.start <= quote_lines.start && quote_lines.end <= lines.end
            };
            let confirmed_lines = reported_lines.filter(contains_quote);
            let location = confirmed_lines.and_then(|lines| self.build_location(path, side, lines, true));
            return location.or_else(|| self.build_location(path, side, quote_lines, true));
        }
        if is_readable {
            let has_full_text = change.find_file(path).is_none_or(|file| !file.hunks_only);
            return has_full_text.then_some(Fact::QuoteMissing);
        }

        // There is no such file, but the quote may be correct although the path is not.
        for file in &change.files {
            let Some(index) = self.load_index(&file.path, Side::Head) else { continue };
            if let Some(quote_lines) = index.find_nearest_match(&patterns, reported_lines) {
                return self.build_location(&file.path, Side::Head, quote_lines, true);
            }
        }
        let has_full_tree = change.head.get_stored_commit().is_some();
        (has_full_tree && is_missing_from_head(change, path)).then_some(Fact::QuoteMissing)
    }

    /// Returns a `Located` fact with the masked code at `lines`, or `None` if the file has no such lines.
    fn build_location(&mut self, path: &str, side: Side, lines: LineRange, quoted: bool) -> Option<Fact> {
        let index = self.load_index(path, side)?;
        let first_index = (lines.start as usize).checked_sub(1)?;
        let code = index.masked_lines.get(first_index..lines.end as usize)?.join("\n");
        let code = text::truncate_text(&code, MAX_EXCERPT_BYTES);
        Some(Fact::Located { file_path: path.to_owned(), lines, side, code, quoted })
    }

    fn load_index(&mut self, path: &str, side: Side) -> Option<Rc<QuoteIndex>> {
        let change = self.change;
        let build_index = || {
            let path_on_side = change.find_file(path).map_or(path, |file| file.get_path_on(side));
            let source = change.read_text(side, path_on_side)?;
            Some(Rc::new(QuoteIndex::new(&change.mask_file(path, &source))))
        };
        self.indexes.entry((side, path.to_owned())).or_insert_with(build_index).clone()
    }
}

/// One side of a file, masked as reviewers saw it, and prepared for whitespace-insensitive search.
struct QuoteIndex {
    masked_lines: Vec<String>,
    /// The masked text without whitespace.
    compact_text: String,
    /// The offset of each line in `compact_text`.
    line_offsets: Vec<usize>,
}

impl QuoteIndex {
    fn new(masked_source: &str) -> Self {
        let masked_lines: Vec<String> = masked_source.lines().map(str::to_owned).collect();
        let mut compact_text = String::new();
        let mut line_offsets = Vec::new();
        for line in &masked_lines {
            line_offsets.push(compact_text.len());
            compact_text.extend(line.split_whitespace());
        }
        Self { masked_lines, compact_text, line_offsets }
    }

    /// Returns the lines of the first of `patterns` that matches, at the occurrence nearest to `reported_lines`.
    fn find_nearest_match(&self, patterns: &[QuotePattern], reported_lines: Option<LineRange>) -> Option<LineRange> {
        let get_distance =
            |offset: &usize| reported_lines.map_or(0, |lines| lines.start.abs_diff(self.get_line_number(*offset)));

        patterns.iter().find_map(|fragments| {
            let (first_fragment, other_fragments) = fragments.split_first()?;
            let offsets = self.compact_text.match_indices(first_fragment.as_str()).map(|(offset, _)| offset);
            let start = offsets.min_by_key(get_distance)?;

            let mut end = start + first_fragment.len();
            for fragment in other_fragments {
                end += self.compact_text[end..].find(fragment)? + fragment.len();
            }
            Some(LineRange::new(self.get_line_number(start), self.get_line_number(end - 1)))
        })
    }

    fn get_line_number(&self, offset: usize) -> u32 {
        self.line_offsets.partition_point(|line_offset| *line_offset <= offset) as u32
    }
}

/// Fragments without whitespace that must occur in this order.
type QuotePattern = Vec<String>;

/// Returns the patterns for `quote`, strictest first: verbatim, without copied line numbers and diff signs, and
/// split at ellipses.
fn build_patterns(quote: &str) -> Vec<QuotePattern> {
    let code_lines = quote.lines().filter(|line| !line.trim_start().starts_with("```"));
    let code: String = code_lines.map(|line| remove_whitespace(strip_gutter(line))).collect();
    let code = code.trim_matches('`');
    let fragments = code.split("...").flat_map(|fragment| fragment.split('…')).map(str::to_owned).collect();

    let mut patterns = vec![vec![remove_whitespace(quote)], vec![code.to_owned()], fragments];
    for pattern in &mut patterns {
        pattern.retain(|fragment| !fragment.is_empty());
    }
    patterns
}

/// Removes a copied line number and diff sign from the start of `line`.
pub(super) fn strip_gutter(line: &str) -> &str {
    line.trim_start_matches(|character: char| {
        character.is_ascii_digit() || character.is_whitespace() || matches!(character, '+' | '-' | '|' | ':')
    })
}

pub(super) fn remove_whitespace(text: &str) -> String {
    text.split_whitespace().collect()
}
