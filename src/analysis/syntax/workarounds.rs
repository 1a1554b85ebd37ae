//! Rewrites valid syntax that the grammars reject into equivalent text of the same length.
//!
//! Only the parser reads the rewritten text, so node ranges still refer to the original source. A pattern also matches
//! inside strings and comments. A rewrite must therefore leave valid code valid, and must not blank a span that can
//! start in a string or a comment and cover a call outside it.

use std::ops::Range;

use regex::bytes::{Regex, RegexBuilder};

use crate::analysis::language::{Language, LanguageCache};
use crate::verdict::LineRange;

/// Replaces the one capture group of `pattern` with the result of `rewrite`, which has as many bytes and lines.
pub struct Workaround {
    pub pattern: &'static str,
    pub rewrite: fn(&str) -> String,
}

fn list_workarounds(language: Language) -> impl Iterator<Item = &'static Workaround> {
    language.get_definition().syntax.workarounds.iter().copied().flatten()
}

fn get_patterns(language: Language) -> &'static [Regex] {
    static PATTERNS: LanguageCache<Vec<Regex>> = LanguageCache::new();
    let compile_pattern = |workaround: &Workaround| {
        RegexBuilder::new(workaround.pattern).unicode(false).multi_line(true).build().expect("the pattern is valid")
    };
    PATTERNS.get_or_init(language, || list_workarounds(language).map(compile_pattern).collect())
}

pub fn replace_with_spaces(text: &str) -> String {
    text.bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }).collect()
}

pub fn replace_with_identifier(text: &str) -> String {
    "x".repeat(text.len())
}

/// Moves the last byte of `whitespace`, which is indentation, to the front as `character`. No token moves.
pub fn prepend_to_whitespace(character: char, whitespace: &str) -> String {
    format!("{character}{}", &whitespace[..whitespace.len() - 1])
}

/// Applies the workarounds that match within `margin` lines of `errors`. Returns `None` if `source` is unchanged.
pub fn apply_workarounds(language: Language, source: &str, errors: &[LineRange], margin: u32) -> Option<String> {
    let line_ends: Vec<usize> = source.match_indices('\n').map(|(offset, _)| offset).collect();
    let get_line_number = |offset: usize| line_ends.partition_point(|end| *end < offset) as u32 + 1;
    let is_near_error = |bytes: Range<usize>| {
        let next = errors.get(errors.partition_point(|error| error.end + margin < get_line_number(bytes.start)));
        next.is_some_and(|error| error.start <= get_line_number(bytes.end) + margin)
    };

    let mut rewritten = source.to_owned();
    for (workaround, pattern) in list_workarounds(language).zip(get_patterns(language)) {
        let input = rewritten.clone();
        let mut offset = 0;
        while let Some(captures) = pattern.captures_at(input.as_bytes(), offset)
            && let Some(group) = captures.get(1)
        {
            // The context after a group may be the context before the next one.
            offset = group.end();
            if let Some(text) = input.get(group.range()).filter(|_| is_near_error(captures.get_match().range())) {
                rewritten.replace_range(group.range(), &(workaround.rewrite)(text));
            }
        }
    }
    (rewritten != source).then_some(rewritten)
}

/// Asserts that each of `sources` parses with its lines intact, and no longer does once `invalid_line` is appended.
#[cfg(test)]
pub fn assert_valid_syntax(language: Language, sources: &[&str], invalid_line: &str) {
    let list_errors = |source: &str| super::ParsedFile::new(language, source).unwrap().list_error_ranges();
    let failures: Vec<_> = sources.iter().filter(|source| !list_errors(source).is_empty()).collect();
    assert!(failures.is_empty(), "{failures:#?}");

    for source in sources {
        assert_ne!(list_errors(&format!("{source}\n{invalid_line}\n")), [], "{source}");
        if let Some(input) = apply_workarounds(language, source, &[LineRange::from_line(1)], 100) {
            assert_eq!((input.len(), input.lines().count()), (source.len(), source.lines().count()), "{input}");
        }
    }
}
