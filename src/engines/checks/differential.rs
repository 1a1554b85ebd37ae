//! Differential analysis: reports the matches on head that have no counterpart on base.

use std::sync::Arc;

use aho_corasick::AhoCorasick;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Diagnostic, finding};
use crate::change::{Change, FileChange};
use crate::engines::task::ReviewTask;
use crate::verdict::Side;

/// A diagnostic on either side, with the text that identifies it independently of its location.
#[derive(Clone)]
pub struct Match {
    pub diagnostic: Diagnostic,
    /// The matched code.
    pub code: String,
    /// The expression that tainted `code`, or an empty string.
    pub source: String,
    /// Matches with different kinds are never paired, even if their code is equal.
    pub kind: String,
    /// The first line of the loop that causes the defect. Each loop is reported once.
    pub loop_line: Option<u32>,
}

/// A value that is paired by the match that it holds.
pub trait Matched {
    fn get_match(&self) -> &Match;
}

impl Matched for Match {
    fn get_match(&self) -> &Match {
        self
    }
}

impl Match {
    /// Creates a match with no taint source and no loop.
    pub fn new(diagnostic: Diagnostic, code: &str, kind: String) -> Self {
        Self { diagnostic, code: code.to_owned(), source: String::new(), kind, loop_line: None }
    }

    fn join_code_and_source(&self) -> String {
        format!("{} {}", self.code, self.source)
    }

    fn is_on_changed_lines(&self, change: &Change) -> bool {
        change
            .find_file(&self.diagnostic.path)
            .is_some_and(|file| file.changes_lines(self.diagnostic.side, self.diagnostic.lines))
    }
}

/// Returns the diagnostics that the change introduces in `task.files`.
///
/// Calls `find_matches` on head, and on base only for the files that may contain a counterpart.
pub fn find_introduced(
    task: &ReviewTask,
    find_matches: impl Fn(&FileChange, Side) -> Vec<Match> + Sync,
) -> Vec<Diagnostic> {
    let change = &*task.context.change;
    let mut head = collect_matches(task, Side::Head, task.files.iter().collect(), &find_matches);

    let matched_paths: FxHashSet<&String> = head.iter().map(|candidate| &candidate.diagnostic.path).collect();
    let (matched_files, other_files): (Vec<_>, Vec<_>) =
        change.files.iter().partition(|file| matched_paths.contains(&file.path));
    let mut base = collect_matches(task, Side::Base, matched_files, &find_matches);

    remove_pairs_within_files(change, &mut head, &mut base);
    remove_mitigated(&mut head, &base);

    if head.iter().any(|candidate| candidate.is_on_changed_lines(change)) {
        let origin_files = find_move_origins(other_files, head.iter());
        base.extend(collect_matches(task, Side::Base, origin_files, &find_matches));
        base.retain(|candidate| candidate.is_on_changed_lines(change));
        remove_moved_pairs(&mut head, &mut base);
    }

    remove_duplicates(&mut head);
    head.into_iter().map(|introduced| introduced.diagnostic).collect()
}

/// Removes each element of `head` that has a counterpart in `base`, together with that counterpart.
pub fn remove_counterparts<T: Matched>(change: &Change, head: &mut Vec<T>, base: &mut Vec<T>) {
    remove_pairs_within_files(change, head, base);
    remove_mitigated(head, base);
    let unmoved: Vec<T> = base.extract_if(.., |candidate| !candidate.get_match().is_on_changed_lines(change)).collect();
    remove_moved_pairs(head, base);
    base.extend(unmoved);
}

/// Runs `find_matches` on one `side` of `files`, and sets the symbol, head path and side of each diagnostic.
fn collect_matches(
    task: &ReviewTask,
    side: Side,
    files: Vec<&Arc<FileChange>>,
    find_matches: &(impl Fn(&FileChange, Side) -> Vec<Match> + Sync),
) -> Vec<Match> {
    let match_file = |file: &&Arc<FileChange>| {
        let mut matches = find_matches(file, side);
        for diagnostic in matches.iter_mut().map(|candidate| &mut candidate.diagnostic) {
            diagnostic.symbol = finding::find_symbol_name(task, side, file.get_path_on(side), diagnostic.lines.start);
            diagnostic.path.clone_from(&file.path);
            diagnostic.side = side;
        }
        matches
    };
    files.par_iter().filter(|file| file.get_text(side).is_some()).flat_map_iter(match_file).collect()
}

/// Removes the pairs that are in one file: first those with equal code, then those that were edited in place.
fn remove_pairs_within_files<T: Matched>(change: &Change, head: &mut Vec<T>, base: &mut Vec<T>) {
    // Of two copies, the one on an unchanged line is the original, so it is paired first.
    head.sort_by_cached_key(|candidate| candidate.get_match().is_on_changed_lines(change));
    base.sort_by_cached_key(|candidate| candidate.get_match().is_on_changed_lines(change));

    remove_pairs(head, base, |candidate| {
        let code = strip_formatting(&candidate.join_code_and_source());
        format!("{}\0{:?}\0{code}", candidate.diagnostic.path, candidate.diagnostic.symbol)
    });
    remove_pairs(head, base, |candidate| {
        format!("{}\0{}", candidate.diagnostic.path, strip_formatting(&candidate.join_code_and_source()))
    });
    remove_pairs(head, base, |candidate| {
        let diagnostic = &candidate.diagnostic;
        let scope = diagnostic.symbol.clone().unwrap_or_else(|| format!("{:?}", get_hunk_position(change, diagnostic)));
        format!("{}\0{scope}", diagnostic.path)
    });
}

/// Removes uncertain matches in a symbol that has an unpaired match on `base`: the change mitigated that defect.
fn remove_mitigated<T: Matched>(head: &mut Vec<T>, base: &[T]) {
    let get_scope = |candidate: &T| {
        let diagnostic = &candidate.get_match().diagnostic;
        (diagnostic.rule_id.clone(), diagnostic.path.clone(), diagnostic.symbol.clone())
    };
    let base_scopes: FxHashSet<_> = base.iter().map(get_scope).collect();
    head.retain(|candidate| {
        !candidate.get_match().diagnostic.is_uncertain || !base_scopes.contains(&get_scope(candidate))
    });
}

/// Returns the `files` that lose lines, and whose base text contains the code of a match in `head`.
pub fn find_move_origins<'f, 'm>(
    files: Vec<&'f Arc<FileChange>>,
    head: impl Iterator<Item = &'m Match>,
) -> Vec<&'f Arc<FileChange>> {
    let searcher = AhoCorasick::new(head.map(|candidate| strip_formatting(&candidate.code)))
        .expect("a change is far smaller than the automaton's size limit");
    let is_origin = |file: &&Arc<FileChange>| {
        let (_, removed_line_count) = file.count_changed_lines();
        removed_line_count > 0
            && file.get_text(Side::Base).is_some_and(|text| searcher.is_match(&strip_formatting(text)))
    };
    files.into_par_iter().filter(is_origin).collect()
}

/// Removes the pairs that moved: verbatim to any file, or with renamed identifiers within one file.
fn remove_moved_pairs<T: Matched>(head: &mut Vec<T>, base: &mut Vec<T>) {
    remove_pairs(head, base, |candidate| strip_formatting(&candidate.join_code_and_source()));
    remove_pairs(head, base, |candidate| {
        format!("{}\0{}", candidate.diagnostic.path, strip_identifiers(&candidate.join_code_and_source()))
    });
}

/// Keeps one match of a rule for each line and each loop, preferring a certain match.
pub fn remove_duplicates<T: Matched>(matches: &mut Vec<T>) {
    matches.sort_by_cached_key(|candidate| {
        let Match { diagnostic, kind, .. } = candidate.get_match();
        (diagnostic.is_uncertain, diagnostic.needs_human_review, diagnostic.lines.start, kind.clone())
    });

    let mut reported_lines = FxHashSet::default();
    let mut reported_loops = FxHashSet::default();
    matches.retain(|candidate| {
        let candidate = candidate.get_match();
        let diagnostic = &candidate.diagnostic;
        let build_key = |line: u32| (diagnostic.path.clone(), diagnostic.rule_id.clone(), line);
        let is_new_line = reported_lines.insert(build_key(diagnostic.lines.start));
        let is_new_loop = reported_loops.insert(build_key(candidate.loop_line.unwrap_or(diagnostic.lines.start)));
        is_new_line && is_new_loop
    });
}

/// Returns the number of hunks above `diagnostic`, and whether it is inside one. Equal for both sides of an edit.
fn get_hunk_position(change: &Change, diagnostic: &Diagnostic) -> Option<(usize, bool)> {
    let file = change.find_file(&diagnostic.path)?;
    let preceding_count =
        file.get_hunks().partition_point(|hunk| hunk.get_range(diagnostic.side).end <= diagnostic.lines.start);
    Some((preceding_count, file.changes_lines(diagnostic.side, diagnostic.lines)))
}

/// Removes pairs of one `head` and one `base` match that have the same rule, kind and `get_key` result.
fn remove_pairs<T: Matched>(head: &mut Vec<T>, base: &mut Vec<T>, get_key: impl Fn(&Match) -> String) {
    let get_full_key =
        |candidate: &Match| (candidate.diagnostic.rule_id.clone(), candidate.kind.clone(), get_key(candidate));
    let mut unpaired_indexes: FxHashMap<_, Vec<usize>> = FxHashMap::default();
    for (index, candidate) in base.iter().enumerate().rev() {
        unpaired_indexes.entry(get_full_key(candidate.get_match())).or_default().push(index);
    }

    let mut is_paired = vec![false; base.len()];
    head.retain(|candidate| {
        let Some(index) = unpaired_indexes.get_mut(&get_full_key(candidate.get_match())).and_then(Vec::pop) else {
            return true;
        };
        is_paired[index] = true;
        false
    });

    let mut is_paired = is_paired.into_iter();
    base.retain(|_| is_paired.next() == Some(false));
}

/// Returns `code` without the characters that a formatter may change.
fn strip_formatting(code: &str) -> String {
    code.chars().filter(|c| !c.is_whitespace() && !matches!(c, '"' | '\'' | '`' | ',' | ';')).collect()
}

/// Returns the word count and punctuation of `code`, which renaming does not change.
fn strip_identifiers(code: &str) -> String {
    let is_word_character = |c: char| c.is_alphanumeric() || c == '_';
    let word_count = code.split(|c| !is_word_character(c)).filter(|word| !word.is_empty()).count();
    format!("{word_count} {}", strip_formatting(code).replace(is_word_character, ""))
}
