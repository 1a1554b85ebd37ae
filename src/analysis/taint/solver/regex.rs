//! Judges a regular expression by the characters that it admits or rejects.

use std::rc::Rc;

use regex_syntax::hir::{Class, Hir, HirKind, Look};
use rustc_hash::FxHashMap;

use super::frame::Frame;
use super::{guards, members};
use crate::analysis::ir::Span;
use crate::analysis::taint::domain::{Check, Condition, Shape, Value, concatenate};
use crate::analysis::taint::model::CharacterSet;

const MAX_PATTERN_BYTES: usize = 2_000;

/// The ends of the text to which the matching function anchors a pattern.
#[derive(Clone, Copy, PartialEq)]
pub enum Anchoring {
    None,
    Start,
    Both,
}

/// How a replacement treats its pattern.
#[derive(Clone, Copy, PartialEq)]
pub enum Replacement {
    /// Every match of a string, or of a regular expression value.
    All,
    /// Every match of a pattern that is a regular expression even if it is a string.
    AllMatches,
    First,
}

pub type RegexCache = FxHashMap<Rc<str>, Option<RegexFacts>>;

#[derive(Clone, Copy)]
pub struct RegexFacts {
    /// The characters that a match can contain.
    alphabet: CharacterSet,
    /// The characters that are a match by themselves, wherever they occur.
    single_matches: CharacterSet,
    /// True if some match contains `..` with other text, such as a separator.
    mentions_parent: bool,
    is_start_anchored: bool,
    is_end_anchored: bool,
    is_global: bool,
}

/// Tests the tainted one of `operands` against the one that is a pattern. Returns `None` if there is no such pair.
pub fn test_match<'a>(
    frame: &mut Frame<'_, 'a>,
    operands: &[Value<'a>],
    anchoring: Anchoring,
    span: Span,
) -> Option<Value<'a>> {
    let pattern = operands.iter().find(|operand| matches!(operand.shape, Shape::Regex(_)));
    let pattern = pattern
        .or_else(|| operands.iter().find(|operand| matches!(operand.shape, Shape::Text(_)) && operand.is_constant()));
    let subjects = operands.iter().filter(|operand| operand.is_tainted());
    let mut matched = members::derive_part(frame, subjects.clone(), span);
    let Some(facts) = pattern.and_then(|pattern| get_facts(frame, pattern.to_pattern())) else {
        let check = Check::from_unverified(frame.solver.rules.get_checkable_rules());
        let checks = guards::check_values(subjects, check);
        matched.update_taints(&mut |taint| taint.apply_check(check));
        return (!checks.is_empty()).then(|| matched.with_condition(Condition::new(checks.clone(), checks)));
    };

    let absent_from_match = Check::from_excluded(facts.alphabet.to_complement());
    let is_whole = anchoring == Anchoring::Both
        || facts.is_end_anchored && (facts.is_start_anchored || anchoring == Anchoring::Start);
    let parent = if facts.mentions_parent { CharacterSet::PARENT_DIRECTORY } else { CharacterSet::EMPTY };
    let rejected = if anchoring == Anchoring::None { facts.single_matches | parent } else { parent };

    let when_true = guards::check_values(subjects.clone().filter(|_| is_whole), absent_from_match);
    let when_false = guards::check_values(subjects, Check::from_excluded(rejected));
    if !frame.solver.ignores_protections {
        matched.update_taints(&mut |taint| taint.apply_check(absent_from_match));
    }
    Some(matched.with_condition(Condition::new(when_false, when_true)))
}

/// Replaces a pattern in a text. `operands` are the text, the pattern and the substitute, in any usual order.
pub fn replace<'a>(frame: &mut Frame<'_, 'a>, operands: &[&Value<'a>], replacement: Replacement) -> Option<Value<'a>> {
    let is_regex = |operand: &Value<'a>| matches!(operand.shape, Shape::Regex(_));
    let (subject, pattern, substitute) = match *operands {
        // `pattern.sub(substitute, text)` and `pattern.ReplaceAllString(text, substitute)`
        [pattern, first, second, ..]
            if is_regex(pattern)
                || replacement == Replacement::AllMatches && pattern.is_constant() && !first.is_tainted() =>
        {
            if first.is_tainted() { (first, pattern, Some(second)) } else { (second, pattern, Some(first)) }
        }
        [subject, pattern, ref rest @ ..] => (subject, pattern, rest.first().copied()),
        _ => return None,
    };

    // A template whose marker is replaced.
    if let (Shape::Text(template), Some(marker), Some(substitute)) = (&subject.shape, pattern.to_constant(), substitute)
        && let Some((before, after)) = template.split_once(&*marker).filter(|_| !subject.is_tainted())
    {
        return Some(concatenate([&Value::from_text(before), substitute, &Value::from_text(after)]));
    }

    let check = match pattern.to_constant() {
        Some(text) if replacement == Replacement::All || replacement == Replacement::First => {
            let removes_all = replacement == Replacement::All && (text.len() == 1 || &*text == "..");
            Check::from_excluded(if removes_all { CharacterSet::from_substring(&text) } else { CharacterSet::EMPTY })
        }
        _ => {
            match (is_regex(pattern) || pattern.is_constant()).then(|| get_facts(frame, pattern.to_pattern())).flatten()
            {
                Some(facts) if facts.is_global || replacement != Replacement::First => {
                    Check::from_excluded(facts.single_matches)
                }
                Some(_) => Check::default(),
                None => Check::from_unverified(frame.solver.rules.get_checkable_rules()),
            }
        }
    };
    let mut result = members::derive_text(frame, [subject]);
    if !frame.solver.ignores_protections {
        // A normalized path has `..` only at its start.
        let strips_leading_parents =
            is_regex(pattern) && pattern.to_pattern().contains("^(\\.\\.") && pattern.to_pattern().ends_with('+');
        result.update_taints(&mut |taint| {
            taint.apply_check(check);
            if strips_leading_parents && taint.is_normalized {
                taint.apply_check(Check::from_excluded(CharacterSet::PARENT_DIRECTORY));
            }
        });
    }
    result.add_taints(members::derive_text(frame, substitute).list_taints());
    if let Shape::Text(text) = &subject.shape {
        result.shape = concatenate([&Value::from_text(text), &Value::default()]).shape.clone();
    }
    Some(result)
}

/// Returns the characters that a value lacks if it matches the first string or regex literal in `code`.
pub fn find_excluded_by_literal(frame: &mut Frame<'_, '_>, code: &str) -> CharacterSet {
    let mut find_excluded = || {
        let start = code.find(['"', '\'', '/'])?;
        let delimiter = &code[start..=start];
        let pattern = code[start + 1..].split(delimiter).next()?.replace("\\\\", "\\");
        Some(get_facts(frame, pattern.into())?.alphabet.to_complement())
    };
    find_excluded().unwrap_or_default()
}

fn get_facts(frame: &mut Frame<'_, '_>, pattern: Rc<str>) -> Option<RegexFacts> {
    *frame.solver.regexes.entry(pattern).or_insert_with_key(|pattern| analyze_pattern(pattern))
}

fn analyze_pattern(pattern: &str) -> Option<RegexFacts> {
    let inline_flags = pattern.strip_prefix("(?").and_then(|rest| rest.split_once(')'));
    let (flags, body) =
        inline_flags.filter(|(flags, _)| flags.chars().all(char::is_alphabetic)).unwrap_or(("", pattern));
    // Other dialects allow these forms. Dropping a lookahead can only widen the alphabet.
    let body = [
        ("\\Z", "\\z"),
        ("\\w-", "\\w\\-"),
        ("\\d-", "\\d\\-"),
        ("\\s-", "\\s\\-"),
        ("\\h", "[[:xdigit:]]"),
        ("\\0", "\\x00"),
    ]
    .iter()
    .fold(remove_lookaheads(body), |body, (from, to)| body.replace(from, to));
    let mut parser = regex_syntax::ParserBuilder::new().multi_line(flags.contains('m')).build();
    let hir = parser.parse(Some(&body).filter(|body| body.len() <= MAX_PATTERN_BYTES)?).ok()?;

    let properties = hir.properties();
    Some(RegexFacts {
        alphabet: compute_alphabet(&hir),
        single_matches: compute_single_matches(&hir),
        mentions_parent: ["\\.\\.", "\\.{2", "[.][.]"].iter().any(|form| pattern.contains(form)),
        is_start_anchored: properties.look_set_prefix().contains(Look::Start),
        is_end_anchored: properties.look_set_suffix().contains(Look::End),
        is_global: flags.contains('g'),
    })
}

/// Removes each `(?=…)` and `(?!…)` that has no group in it.
fn remove_lookaheads(pattern: &str) -> String {
    let mut pattern = pattern.to_owned();
    while let Some(start) = pattern.find("(?=").or_else(|| pattern.find("(?!"))
        && let Some(length) = pattern[start..].find(')')
    {
        pattern.replace_range(start..=start + length, "");
    }
    pattern
}

fn convert_class(class: &Class) -> CharacterSet {
    let contains = |character: &char| match class {
        Class::Unicode(class) => class.ranges().iter().any(|range| (range.start()..=range.end()).contains(character)),
        Class::Bytes(class) => {
            class.ranges().iter().any(|range| (range.start()..=range.end()).contains(&(*character as u8)))
        }
    };
    CharacterSet::from_characters(('\0'..='\u{7f}').filter(contains))
}

fn compute_alphabet(hir: &Hir) -> CharacterSet {
    match hir.kind() {
        HirKind::Class(class) => convert_class(class),
        HirKind::Literal(literal) => {
            let text = String::from_utf8_lossy(&literal.0);
            let characters = CharacterSet::from_characters(text.chars());
            // A single literal dot, as before a file extension, does not make `..`.
            if text.contains("..") { characters } else { characters & CharacterSet::PARENT_DIRECTORY.to_complement() }
        }
        kind => kind.subs().iter().map(compute_alphabet).fold(CharacterSet::EMPTY, |all, part| all | part),
    }
}

fn compute_single_matches(hir: &Hir) -> CharacterSet {
    match hir.kind() {
        HirKind::Class(class) => convert_class(class),
        HirKind::Literal(literal) if literal.0.len() == 1 || *literal.0 == *b".." => {
            CharacterSet::from_substring(&String::from_utf8_lossy(&literal.0))
        }
        HirKind::Repetition(repetition) if repetition.min == 1 => compute_single_matches(&repetition.sub),
        HirKind::Repetition(repetition) if repetition.min == 2 => {
            compute_single_matches(&repetition.sub) & CharacterSet::PARENT_DIRECTORY
        }
        HirKind::Capture(capture) => compute_single_matches(&capture.sub),
        HirKind::Alternation(options) => {
            options.iter().map(compute_single_matches).fold(CharacterSet::EMPTY, |all, part| all | part)
        }
        _ => CharacterSet::EMPTY,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn to_set(characters: &str) -> CharacterSet {
        CharacterSet::from(characters.to_owned())
    }

    #[test]
    fn an_allow_list_needs_both_anchors_and_admits_its_alphabet() {
        let facts = analyze_pattern(r"(?i)^[\w-]+\.txt$").unwrap();
        assert!(facts.is_start_anchored && facts.is_end_anchored);
        assert!(facts.alphabet.to_complement().is_superset(to_set("/;'<") | to_set("..")));

        assert!(!analyze_pattern(r"^[a-z]+").unwrap().is_end_anchored);
        assert!(!analyze_pattern(r"(?m)^[a-z]+$").unwrap().is_start_anchored);
        assert!(analyze_pattern(r"^https://.*$").unwrap().alphabet.is_superset(to_set(";")));
    }

    #[test]
    fn a_deny_list_rejects_only_what_matches_alone() {
        assert_eq!(analyze_pattern(r"[;&]|\|").unwrap().single_matches, to_set(";&|"));
        assert_eq!(analyze_pattern(r"<script>").unwrap().single_matches, CharacterSet::EMPTY);
        assert_eq!(analyze_pattern(r"\.\./").unwrap().single_matches, CharacterSet::EMPTY);
    }
}
