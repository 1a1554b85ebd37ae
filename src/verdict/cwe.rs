//! Parses CWE identifiers.

/// Returns the number in `89`, `CWE-89`, `external/cwe/cwe-089` or `CWE-89: Improper Neutralization`.
pub fn parse_cwe_number(text: &str) -> Option<u32> {
    let Some(offset) = text.as_bytes().windows(3).rposition(|window| window.eq_ignore_ascii_case(b"cwe")) else {
        return text.trim().parse().ok();
    };
    let suffix = text[offset + 3..].trim_start_matches(['-', '_', ' ', ':']);
    suffix.split(|character: char| !character.is_ascii_digit()).next()?.parse().ok()
}
