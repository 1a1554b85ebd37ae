//! Compares the output tags of a template on both sides of a change. The origin of their values need not be known.

use super::lines::format_excerpt;
use super::{CheckOutput, Diagnostic};
use crate::analysis::template::{Output, OutputKind, TemplateSyntax};
use crate::change::FileChange;
use crate::engines::task::ReviewTask;
use crate::text;
use crate::verdict::{LineRange, Side};

/// The number of edited tags on each side that are paired with each other.
const MAX_COMPARED_OUTPUTS: usize = 2_000;
/// The number of filters and attributes by which two tags for one value may differ.
const MAX_EXTRA_WORDS: usize = 3;
/// Words of an expression that gives the application's own markup.
const LAYOUT_WORDS: &[&str] = &["render", "include", "partial", "yield", "body", "content", "html", "svg", "icon", "t"];

pub fn compare_outputs(task: &ReviewTask) -> CheckOutput {
    CheckOutput::from_diagnostics(task.files.iter().flat_map(|file| search_file(file)).collect())
}

fn list_outputs(file: &FileChange, side: Side) -> Option<Vec<Output>> {
    let (path, text) = (file.get_path_on(side), file.get_text(side)?);
    Some(TemplateSyntax::from_contents(path, text)?.translate(path, text).outputs)
}

fn search_file(file: &FileChange) -> Vec<Diagnostic> {
    let Some(head) = list_outputs(file, Side::Head) else { return Vec::new() };
    let mut base = list_outputs(file, Side::Base).unwrap_or_default();
    let mut head = remove_unchanged(file, head, &mut base);
    head.truncate(MAX_COMPARED_OUTPUTS);
    base.truncate(MAX_COMPARED_OUTPUTS);

    let describe_output = |new: &Output| {
        let expression = format_excerpt(&text::mask_secrets(&new.expression));
        let counterparts: Vec<_> = base.iter().filter(|old| has_same_value(old, new)).collect();
        let is_weakened = !counterparts.is_empty() && counterparts.iter().all(|old| loses_escape(old, new));
        let (rule_id, message) = match new.kind {
            OutputKind::Html if is_weakened => {
                ("removed-output-escape", format!("The template no longer escapes `{expression}`."))
            }
            OutputKind::Sql if is_weakened => (
                "removed-query-binding",
                format!("The query now has `{expression}` as text, and no longer as a bound parameter."),
            ),
            OutputKind::Html if counterparts.is_empty() && is_raw_data(new) && !new.words.is_empty() => {
                ("raw-template-output", format!("The template writes `{expression}` without escaping it."))
            }
            _ => return None,
        };
        Some(Diagnostic::new(rule_id, &file.path, Side::Head, LineRange::from_line(new.line), message))
    };
    head.iter().filter_map(describe_output).collect()
}

/// Removes the pairs of equal outputs from `head` and `base`, and returns the rest of `head`.
fn remove_unchanged(file: &FileChange, mut head: Vec<Output>, base: &mut Vec<Output>) -> Vec<Output> {
    let get_key =
        |output: &Output| (output.words.clone(), output.is_raw, output.is_always_escaped, output.escaper_count);
    let mut unpaired_counts = rustc_hash::FxHashMap::<_, isize>::default();
    base.iter().for_each(|output| *unpaired_counts.entry(get_key(output)).or_default() -= 1);
    head.iter().for_each(|output| *unpaired_counts.entry(get_key(output)).or_default() += 1);

    let mut take_unpaired = |output: &Output, sign: isize| {
        let count = unpaired_counts.entry(get_key(output)).or_default();
        (*count * sign > 0).then(|| *count -= sign).is_some()
    };
    // Of several equal outputs, those on changed lines are the new ones.
    head.sort_by_cached_key(|output| !file.changes_lines(Side::Head, LineRange::from_line(output.line)));
    head.retain(|output| take_unpaired(output, 1));
    base.retain(|output| take_unpaired(output, -1));
    head
}

fn has_same_value(old: &Output, new: &Output) -> bool {
    let is_subset = |part: &Output, whole: &Output| {
        !part.words.is_empty() && part.words.iter().all(|word| whole.words.contains(word))
    };
    old.words.len().abs_diff(new.words.len()) <= MAX_EXTRA_WORDS && (is_subset(old, new) || is_subset(new, old))
}

fn loses_escape(old: &Output, new: &Output) -> bool {
    match (old.is_raw, new.is_raw) {
        (false, true) => new.escaper_count == 0,
        (true, false) => false,
        _ => !new.is_always_escaped && new.escaper_count < old.escaper_count,
    }
}

fn is_raw_data(output: &Output) -> bool {
    let is_layout_word = |word: &str| LAYOUT_WORDS.iter().any(|layout_word| word.eq_ignore_ascii_case(layout_word));
    let mut words = output.words.iter().flat_map(|word| word.split('_'));
    output.is_marked_raw
        && output.escaper_count == 0
        && !words.clone().take(1).any(is_layout_word)
        && !words.any(|word| word == "html")
}
