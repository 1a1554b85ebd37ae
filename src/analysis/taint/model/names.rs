//! Patterns for dotted names, such as `subprocess.run|call`.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use serde::Deserialize;

/// Patterns separated by whitespace. Each matches the end of a name, or all of it if it starts with `^`.
///
/// `a|b` is either part, and `**` is any number of parts. A part with a `*` at either end ignores case and `_`.
#[derive(Default, Deserialize)]
#[serde(from = "String")]
pub struct NamePatterns {
    source: String,
    index: OnceLock<PatternIndex>,
}

/// The name of some code, as it is in the source and with imports, variables and types resolved.
#[derive(Clone, Copy)]
pub struct QualifiedName<'s> {
    pub in_source: &'s [&'s str],
    pub resolved: &'s [&'s str],
}

/// The patterns, indexed by their last part.
#[derive(Default)]
struct PatternIndex {
    patterns: Vec<Pattern>,
    by_exact_word: FxHashMap<String, Vec<usize>>,
    by_wildcard_word: Vec<(Word, usize)>,
}

struct Pattern {
    is_anchored: bool,
    /// The alternatives for each part but the last. `None` is `**`.
    qualifiers: Vec<Option<Vec<Word>>>,
}

enum Word {
    Exact(String),
    Wildcard {
        /// In the form that [`fold_case`] gives.
        text: String,
        /// A prefilter: see [`compute_letter_mask`].
        letter_mask: u32,
        is_open_at_start: bool,
        is_open_at_end: bool,
    },
}

impl<'s> QualifiedName<'s> {
    pub fn from_parts(parts: &'s [&'s str]) -> Self {
        Self { in_source: &[], resolved: parts }
    }
}

impl From<String> for NamePatterns {
    fn from(source: String) -> Self {
        Self { source, index: OnceLock::new() }
    }
}

impl NamePatterns {
    pub fn is_empty(&self) -> bool {
        self.source.is_empty()
    }

    pub fn extend(&mut self, other: &Self) {
        *self = format!("{} {}", self.source, other.source).into();
    }

    pub fn matches(&self, name: QualifiedName<'_>) -> bool {
        self.matches_parts(name.resolved)
            || name.in_source != name.resolved && self.matches_suffix(name.in_source, false)
    }

    pub fn matches_parts(&self, parts: &[&str]) -> bool {
        self.matches_suffix(parts, true)
    }

    pub fn matches_word(&self, word: &str) -> bool {
        self.matches_parts(&[word])
    }

    /// Returns true if a name whose last part is `word` could match.
    pub fn may_end_with(&self, word: &str) -> bool {
        self.has_pattern(word, |_| true)
    }

    /// Returns true if a pattern matches `name` or a prefix of it.
    pub fn matches_prefix(&self, name: QualifiedName<'_>) -> bool {
        let matches_prefix = |parts: &[&str]| (1..=parts.len()).any(|length| self.matches_parts(&parts[..length]));
        !self.is_empty() && (matches_prefix(name.in_source) || matches_prefix(name.resolved))
    }

    fn matches_suffix(&self, parts: &[&str], allows_anchored: bool) -> bool {
        let Some((last, qualifiers)) = parts.split_last() else { return false };
        self.has_pattern(last, |pattern| {
            (allows_anchored || !pattern.is_anchored) && ends_with(qualifiers, &pattern.qualifiers, pattern.is_anchored)
        })
    }

    fn has_pattern(&self, last: &str, predicate: impl Fn(&Pattern) -> bool) -> bool {
        if self.is_empty() {
            return false;
        }
        let index = self.index.get_or_init(|| PatternIndex::parse(&self.source));
        let exact_matches = index.by_exact_word.get(last).into_iter().flatten();
        let letter_mask = if index.by_wildcard_word.is_empty() { 0 } else { compute_letter_mask(last) };
        let wildcard_matches = index.by_wildcard_word.iter().filter(|(word, _)| word.matches(last, letter_mask));
        exact_matches.chain(wildcard_matches.map(|(_, id)| id)).any(|id| predicate(&index.patterns[*id]))
    }
}

impl PatternIndex {
    fn parse(source: &str) -> Self {
        let mut index = Self::default();
        for (id, pattern) in source.split_whitespace().enumerate() {
            let mut parts: Vec<&str> = pattern.trim_start_matches('^').split('.').collect();
            for word in parts.pop().unwrap_or_default().split('|').map(Word::parse) {
                match word {
                    Word::Exact(text) => index.by_exact_word.entry(text).or_default().push(id),
                    wildcard => index.by_wildcard_word.push((wildcard, id)),
                }
            }
            let qualifiers =
                parts.iter().map(|part| (*part != "**").then(|| part.split('|').map(Word::parse).collect()));
            index.patterns.push(Pattern { is_anchored: pattern.starts_with('^'), qualifiers: qualifiers.collect() });
        }
        index
    }
}

impl Word {
    fn parse(source: &str) -> Self {
        if !source.starts_with('*') && !source.ends_with('*') {
            return Self::Exact(source.into());
        }
        let text = fold_case(source.trim_matches('*'));
        let letter_mask = compute_letter_mask(&text);
        Self::Wildcard {
            text,
            letter_mask,
            is_open_at_start: source.starts_with('*'),
            is_open_at_end: source.ends_with('*'),
        }
    }

    fn matches(&self, part: &str, part_letter_mask: u32) -> bool {
        match self {
            Self::Exact(text) => part == text,
            Self::Wildcard { letter_mask, .. } if letter_mask & !part_letter_mask != 0 => false,
            Self::Wildcard { text, is_open_at_start: false, .. } => fold_case(part).starts_with(text),
            Self::Wildcard { text, is_open_at_end: false, .. } => fold_case(part).ends_with(text),
            Self::Wildcard { text, .. } => fold_case(part).contains(text),
        }
    }
}

/// Returns one bit for each letter of `word`, whatever its case.
fn compute_letter_mask(word: &str) -> u32 {
    word.bytes().fold(0, |mask, byte| mask | 1 << (byte % 32))
}

fn fold_case(part: &str) -> String {
    let mut folded = part.to_ascii_lowercase();
    folded.retain(|character| !matches!(character, '_' | '-' | '@' | '$'));
    folded
}

fn ends_with(parts: &[&str], pattern: &[Option<Vec<Word>>], is_anchored: bool) -> bool {
    match (pattern.split_last(), parts.split_last()) {
        (None, _) => !is_anchored || parts.is_empty(),
        (Some((None, pattern)), _) => (0..=parts.len()).any(|length| ends_with(&parts[..length], pattern, is_anchored)),
        (Some((Some(words), pattern)), Some((part, parts))) => {
            let letter_mask = compute_letter_mask(part);
            words.iter().any(|word| word.matches(part, letter_mask)) && ends_with(parts, pattern, is_anchored)
        }
        (Some(_), None) => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_match_the_end_of_a_name() {
        let patterns = NamePatterns::from("os.system|popen ^eval prisma.**.find* *client.get".to_owned());
        let matches = |name: &str| patterns.matches_parts(&name.split('.').collect::<Vec<_>>());
        for name in ["os.popen", "eval", "this.prisma.user.findMany", "prisma.find", "self.HTTP_CLIENT.get"] {
            assert!(matches(name), "{name}");
        }
        for name in ["system", "model.eval", "prisma.user.create", "clients.get"] {
            assert!(!matches(name), "{name}");
        }
    }
}
