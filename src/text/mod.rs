//! Text utilities: decoding, hashing, formatting, secret masking and escaping of untrusted text.

mod escape;
mod input;
mod mask;
pub mod secrets;

pub use escape::{escape_markdown, escape_table_cell, escape_terminal, format_code_block, format_code_span};
pub use input::{decode_text, read_bytes, read_file, read_file_with_default_limit, read_text};
pub use mask::{MASK, mask_ranges, mask_secrets};
pub(crate) use mask::{is_disclosure, is_distinctive};

use sha2::{Digest, Sha256};

/// The Jaro-Winkler similarity that a spelling suggestion must exceed.
const MIN_SIMILARITY: f64 = 0.7;

/// True if `path` has one of the space-separated `extensions`, ignoring ASCII case.
pub(crate) fn has_extension(path: &str, extensions: &str) -> bool {
    path.rsplit_once('.')
        .is_some_and(|(_, actual)| extensions.split(' ').any(|expected| expected.eq_ignore_ascii_case(actual)))
}

/// Returns the hexadecimal SHA-256 of `parts`. Each is length-prefixed, so the boundaries affect the result.
pub fn compute_digest<P: AsRef<[u8]>>(parts: impl IntoIterator<Item = P>) -> String {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update((part.as_ref().len() as u64).to_le_bytes());
        hasher.update(part);
    }
    encode_hex(&hasher.finalize())
}

pub fn encode_hex(bytes: &[u8]) -> String {
    let nibbles = bytes.iter().flat_map(|byte| [byte >> 4, byte & 15]);
    nibbles.map(|nibble| char::from(b"0123456789abcdef"[usize::from(nibble)])).collect()
}

/// Formats `number` with the singular or plural of `noun`: `1 file`, `2 files`.
pub fn format_count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Truncates `text` to `max_chars` characters, the last of which is `…` if any were removed.
pub fn truncate_text(text: &str, max_chars: usize) -> String {
    match text.char_indices().nth(max_chars) {
        None => text.to_owned(),
        Some(_) => text.chars().take(max_chars.saturating_sub(1)).chain(['…']).collect(),
    }
}

/// Joins the first `max_count` of `names`, and appends the number omitted.
pub fn format_truncated_list<S: AsRef<str>>(names: &[S], max_count: usize) -> String {
    let list = names.iter().take(max_count).map(AsRef::as_ref).collect::<Vec<_>>().join(", ");
    match names.len().saturating_sub(max_count) {
        0 => list,
        omitted_count => format!("{list} and {omitted_count} more"),
    }
}

/// Returns the item of `candidates` most similar to the mistyped `word`, if any exceeds `MIN_SIMILARITY`.
pub fn find_closest_match<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    let scored =
        candidates.into_iter().map(|candidate| (strsim::jaro_winkler(&word, &candidate.to_lowercase()), candidate));
    scored
        .filter(|(similarity, _)| *similarity > MIN_SIMILARITY)
        .max_by(|left, right| left.0.total_cmp(&right.0))
        .map(|(_, candidate)| candidate)
}

/// Returns true if `name` has several words, which makes it unlikely that a library has it too.
pub fn is_compound_name(name: &str) -> bool {
    name.trim_matches('_').chars().skip(1).any(|character| character == '_' || character.is_uppercase())
}
