//! A finding's description as a weighted term vector. A term's weight depends only on that description.

/// Tokens after this many are ignored.
const MAX_TOKENS: usize = 160;
/// Words with a common prefix of this length are one term, such as `compares` and `comparison`.
const STEM_LENGTH: usize = 5;
/// The weight of one part of an identifier. Two defects in one function share those parts, so prose counts more.
const IDENTIFIER_PART_WEIGHT: f32 = 0.3;
/// Added to the squared norm, so that a few common words do not make two short, vague findings similar.
const NORM_SMOOTHING: f32 = 3.0;

#[derive(Debug, Default)]
pub struct TermVector {
    /// The hash and weight of each term, sorted by hash.
    pub weights: Vec<(u32, f32)>,
}

impl TermVector {
    pub fn from_text(text: &str) -> Self {
        Self::from_occurrences(extract_terms(text))
    }

    /// Like [`Self::from_text`], without the terms that occur in `excluded_text`.
    pub fn from_text_excluding(text: &str, excluded_text: &str) -> Self {
        let excluded_terms = extract_terms(excluded_text);
        let mut occurrences = extract_terms(text);
        occurrences.retain(|(hash, _)| excluded_terms.iter().all(|(excluded_hash, _)| excluded_hash != hash));
        Self::from_occurrences(occurrences)
    }

    fn from_occurrences(mut occurrences: Vec<(u32, f32)>) -> Self {
        occurrences.sort_unstable_by(|left, right| left.0.cmp(&right.0).then(right.1.total_cmp(&left.1)));
        let merge_occurrences = |occurrences: &[(u32, f32)]| {
            let (hash, max_weight) = occurrences[0];
            (hash, max_weight * (occurrences.len() as f32).sqrt())
        };
        let mut weights: Vec<_> =
            occurrences.chunk_by(|left, right| left.0 == right.0).map(merge_occurrences).collect();

        let norm = (weights.iter().map(|(_, weight)| weight * weight).sum::<f32>() + NORM_SMOOTHING).sqrt();
        weights.iter_mut().for_each(|(_, weight)| *weight /= norm);
        Self { weights }
    }

    /// Returns the dot product with `other`: 0 with no term in common, and always below 1.
    pub fn compute_similarity(&self, other: &Self) -> f64 {
        let mut left_index = 0;
        let mut right_index = 0;
        let mut dot_product = 0.0;
        while let Some(&(left_hash, left_weight)) = self.weights.get(left_index)
            && let Some(&(right_hash, right_weight)) = other.weights.get(right_index)
        {
            dot_product += if left_hash == right_hash { left_weight * right_weight } else { 0.0 };
            left_index += usize::from(left_hash <= right_hash);
            right_index += usize::from(right_hash <= left_hash);
        }
        dot_product.into()
    }
}

/// Returns the hash and weight of each term occurrence in `text`. An identifier gives one term for itself and one
/// for each of its parts.
fn extract_terms(text: &str) -> Vec<(u32, f32)> {
    let mut terms = Vec::with_capacity(48);
    let mut lowercase_part = String::new();
    for token in tokenize_text(text).take(MAX_TOKENS) {
        // A finding names its defect first and its consequences later.
        let position_weight = 1.0 + 0.5 / (1.0 + (terms.len() as f32 / 6.0).powi(2));
        let is_identifier = split_identifier(token).nth(1).is_some();
        if is_identifier {
            let characters =
                split_identifier(token).flat_map(str::chars).map(|character| character.to_ascii_lowercase());
            terms.push((hash_term(characters.chain(['#'])), position_weight));
        }

        for part in split_identifier(token) {
            lowercase_part.clear();
            lowercase_part.extend(part.chars().flat_map(char::to_lowercase));
            if !is_stop_word(&lowercase_part) {
                let stem = lowercase_part.strip_suffix('s').filter(|stem| stem.len() > 2).unwrap_or(&lowercase_part);
                let weight = if is_identifier { IDENTIFIER_PART_WEIGHT } else { 1.0 };
                terms.push((hash_term(stem.chars().take(STEM_LENGTH)), weight * position_weight));
            }
        }
    }
    terms
}

/// Splits `text` into runs of letters and digits, and operators such as `===`.
fn tokenize_text(mut text: &str) -> impl Iterator<Item = &str> {
    let is_word_character = |character: char| character.is_alphanumeric() || character == '_';
    let is_operator_character = |character: char| matches!(character, '=' | '!' | '<' | '>' | '&' | '|');
    std::iter::from_fn(move || {
        text = text.trim_start_matches(|character| !is_word_character(character) && !is_operator_character(character));
        let is_word = is_word_character(text.chars().next()?);
        let end = text
            .find(|character| if is_word { !is_word_character(character) } else { !is_operator_character(character) })
            .unwrap_or(text.len());
        let token;
        (token, text) = text.split_at(end);
        Some(token)
    })
}

/// Splits `token` at underscores, case changes and digits: `parseHTTPHeader_v2` gives `parse`, `HTTP`, `Header`,
/// `v` and `2`.
fn split_identifier(mut token: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        token = token.trim_start_matches('_');
        let bytes = token.as_bytes();
        let starts_part = |offset: &usize| {
            let previous = bytes[offset - 1];
            let current = bytes[*offset];
            let ends_acronym =
                previous.is_ascii_uppercase() && bytes.get(offset + 1).is_some_and(u8::is_ascii_lowercase);
            current == b'_'
                || previous.is_ascii_digit() != current.is_ascii_digit()
                || current.is_ascii_uppercase() && (previous.is_ascii_lowercase() || ends_acronym)
        };
        let part;
        (part, token) = token.split_at((1..bytes.len()).find(starts_part).unwrap_or(bytes.len()));
        Some(part).filter(|part| !part.is_empty())
    })
}

fn hash_term(characters: impl Iterator<Item = char>) -> u32 {
    // FNV-1a is implemented here, because a library's hash may differ between platforms and releases.
    characters.fold(0x811c_9dc5, |hash: u32, character| (hash ^ u32::from(character)).wrapping_mul(0x0100_0193))
}

/// Returns whether `word` is a function word, or a word that any finding may contain.
#[rustfmt::skip]
fn is_stop_word(word: &str) -> bool {
    word.len() == 1 && !word.as_bytes()[0].is_ascii_digit() || matches!(word,
        "all" | "also" | "an" | "and" | "any" | "are" | "as" | "at" | "be" | "because" | "bug" | "but" | "by" | "can"
        | "cause" | "causes" | "causing" | "code" | "could" | "do" | "does" | "fix" | "for" | "from" | "has" | "have"
        | "if" | "in" | "instead" | "into" | "is" | "issue" | "it" | "its" | "like" | "line" | "lines" | "may" | "no"
        | "not" | "of" | "on" | "only" | "or" | "potential" | "potentially" | "should" | "since" | "so" | "such"
        | "than" | "that" | "the" | "their" | "then" | "there" | "these" | "they" | "this" | "those" | "to" | "use"
        | "used" | "uses" | "using" | "via" | "was" | "were" | "when" | "which" | "while" | "will" | "with" | "would")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splits_identifiers_in_any_script() {
        assert_eq!(split_identifier("parseHTTPHeader_v2").collect::<Vec<_>>(), ["parse", "HTTP", "Header", "v", "2"]);
        assert_eq!(split_identifier("größe2é_名前").collect::<Vec<_>>(), ["größe", "2", "é", "名前"]);
    }
}
