//! Random strings that nothing names as a credential. Checksums, commit ids, UUIDs and paths stay readable.

use super::super::context::{get_line_prefix, get_preceding};
use super::super::value::{has_sequence, is_word_like, measure_word_ratio};

const MIN_LENGTH: usize = 16;
/// A random string has a part of this length between its separators.
const MIN_PART_LENGTH: usize = 10;
const MIN_URL_SEGMENT_LENGTH: usize = 20;
const MIN_HEX_LENGTH: usize = 32;
/// Lengths of SHA-1 and SHA-256 digests in hexadecimal.
const DIGEST_LENGTHS: [usize; 2] = [40, 64];
/// Base62 averages 0.25 and identifiers 0.8.
const MAX_WORD_RATIO: f64 = 0.5;
/// Text before a value that marks it as public.
const PUBLIC_MARKERS: &str = "sha1 sha2 sha3 sha5 sha- sha: sha= _sha md5 h1: hash checksum digest integrity commit \
    revision version etag fingerprint base64, ssh-rsa ssh-ed25519 ecdsa- mappings";

pub fn find_random_strings(text: &str) -> Vec<&str> {
    // A bare path or id is a field of a record, and masking it would change what the record refers to.
    if !text.contains([' ', '\n', '"', '\'', '=']) && !text.contains("://") {
        return Vec::new();
    }
    let is_base64 = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/' | b'_' | b'-');
    let mut values = Vec::new();
    let mut start = 0;
    for run in text.as_bytes().split(|byte| !is_base64(byte)) {
        if run.len() >= MIN_LENGTH && run.split(|byte| b"-_".contains(byte)).any(may_be_random) {
            values.extend(read_run(text, start, &text[start..start + run.len()]));
        }
        start += run.len() + 1;
    }
    values
}

/// A cheap filter that rejects the words of most snake_case and kebab-case identifiers.
fn may_be_random(part: &[u8]) -> bool {
    part.len() >= MIN_PART_LENGTH
}

/// Returns the random part of `run`, a maximal run of Base64 characters at offset `start`.
fn read_run<'a>(text: &'a str, start: usize, run: &'a str) -> Option<&'a str> {
    let preceding = get_preceding(text, start, 200);
    let following = &text[start + run.len()..];
    let value = if run.contains('/') && run.split('/').any(is_word_like) {
        let segment = run.split('/').rfind(|segment| segment.len() >= MIN_URL_SEGMENT_LENGTH)?;
        let is_url = preceding.rsplit([' ', '\n', '"', '\'']).next()?.contains("://");
        Some(segment).filter(|segment| is_url && !is_hex(segment) && is_random_text(segment))?
    } else if is_hex(run) {
        let is_variable = preceding
            .trim_end_matches(['"', '\''])
            .strip_suffix('=')
            .is_some_and(|name| name.ends_with(char::is_uppercase));
        Some(run).filter(|run| run.len() >= MIN_HEX_LENGTH && (is_variable || !DIGEST_LENGTHS.contains(&run.len())))?
    } else {
        Some(run).filter(|run| is_random_text(run))?
    };
    let prefix = [get_line_prefix(text, start), &run[..7]].concat().to_ascii_lowercase();
    let label = get_preceding(&prefix, prefix.len(), 48);
    let is_public = PUBLIC_MARKERS.split(' ').any(|marker| label.contains(marker));
    let is_code = following.starts_with('(') || starts_with_extension(following) || preceding.ends_with('%');
    (!is_public && !is_code && !has_sequence(value)).then_some(value)
}

fn is_hex(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

fn is_random_text(text: &str) -> bool {
    let parts = || text.split(['-', '_', '/', '+']);
    let random_length: usize =
        parts().filter(|part| !is_hex(part.trim_start_matches("0x")) && !is_word_like(part)).map(str::len).sum();
    let has_long_part = parts().any(|part| part.len() >= MIN_PART_LENGTH);
    let digit_count = text.bytes().filter(u8::is_ascii_digit).count();
    let has_mixed_case = text.contains(char::is_lowercase) && text.contains(char::is_uppercase);
    let is_svg_path =
        text.chars().all(|character| character.is_ascii_digit() || "-MmLlHhVvCcSsQqTtAaZz".contains(character));
    let has_uuid = parts().filter(|part| part.len() == 4 && is_hex(part)).count() >= 3;
    random_length >= MIN_LENGTH - 2
        && !is_svg_path
        && !has_uuid
        && has_long_part
        && (digit_count > 0 || has_mixed_case)
        && digit_count * 10 < text.len() * 7
        && parts().filter(|part| part.len() >= 8).any(|part| !is_hex(part) && measure_word_ratio(part) < MAX_WORD_RATIO)
        && measure_word_ratio(text) < MAX_WORD_RATIO + 0.1
}

fn starts_with_extension(text: &str) -> bool {
    let Some(rest) = text.strip_prefix('.') else { return false };
    let length = rest.bytes().take(12).take_while(u8::is_ascii_alphanumeric).count();
    (1..12).contains(&length) && !rest[..length].contains(char::is_uppercase)
}
