//! Masks secrets in text before it leaves the process.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use super::secrets::is_random;

/// The replacement for a secret's value.
pub const MASK: &str = "[masked]";

/// The values of the credential variables in this process's environment.
static ENVIRONMENT_CREDENTIALS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let is_credential =
        |name: &str| ["TOKEN", "_KEY", "SECRET", "PASSWORD"].iter().any(|suffix| name.ends_with(suffix));
    std::env::vars_os()
        .filter(|(name, _)| name.to_str().is_some_and(is_credential))
        .filter_map(|(_, value)| Some(value.to_str()?.trim().to_owned()))
        .filter(|value| is_distinctive(value))
        .collect()
});

/// True if `value` is unlikely to occur as an ordinary word, identifier or path, so that its recurrences can be masked.
pub(crate) fn is_distinctive(value: &str) -> bool {
    let is_name = value.bytes().all(|byte| byte.is_ascii_alphabetic() || b"_./".contains(&byte));
    let is_passphrase = value.len() >= 20 && !value.contains(['_', '.', '/']);
    value.len() >= 8 && (!is_name || is_passphrase || is_random(value))
}

/// False if the recurrence of a secret at `range` is only a coincidental part of an identifier or a path.
pub(crate) fn is_disclosure(text: &str, range: &Range<usize>) -> bool {
    let continues_name = |character: char| character.is_alphanumeric() || matches!(character, '_' | '-' | '/');
    let preceding = &text[..range.start];
    let following = &text[range.end..];
    let has_prefix = preceding.strip_suffix('.').unwrap_or(preceding).ends_with(continues_name);
    let has_suffix = following.strip_prefix('.').unwrap_or(following).starts_with(continues_name);
    !has_prefix && !has_suffix || is_random(&text[range.clone()])
}

/// Returns `text` with each secret replaced by [`MASK`]. Line numbers are preserved.
pub fn mask_secrets(text: &str) -> Cow<'_, str> {
    mask_ranges(text, super::secrets::find_secrets(text).into_iter().map(|secret| secret.value).collect())
}

/// Masks `secret_ranges`, which may overlap, and the environment's credentials in `text`.
pub fn mask_ranges(text: &str, mut secret_ranges: Vec<Range<usize>>) -> Cow<'_, str> {
    for credential in ENVIRONMENT_CREDENTIALS.iter() {
        let ranges = text.match_indices(credential).map(|(start, value)| start..start + value.len());
        secret_ranges.extend(ranges.filter(|range| is_disclosure(text, range)));
    }
    if secret_ranges.is_empty() {
        return Cow::Borrowed(text);
    }

    secret_ranges.sort_by_key(|range| range.start);
    let mut masked = String::with_capacity(text.len());
    let mut offset = 0;
    for range in secret_ranges {
        if range.start >= offset {
            masked.push_str(&text[offset..range.start]);
            masked.push_str(MASK);
            offset = range.start;
        }
        if range.end > offset {
            masked.extend(text[offset..range.end].matches('\n'));
            offset = range.end;
        }
    }
    masked.push_str(&text[offset..]);
    Cow::Owned(masked)
}
