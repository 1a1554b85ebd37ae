//! Distinguishes a credential's value from a placeholder, an identifier or a word.

use super::SecretClass;
use super::ciphertext::has_ciphertext_prefix;
use super::context::is_listed;

const PLACEHOLDER_SUBSTRINGS: &str = "example changeme change_me change-me changethis change-this change_this \
    placeholder your_ your- yourpass yoursecret yourapi yourtoken _here -here dummy sample redacted replace xxxx \
    **** .... 123456789 abcdefg 00000000 notasecret not-a- not_a_ [masked]";
const PLACEHOLDER_WORDS: &str = "test testing fake mock todo foo demo invalid none null insert";
/// A value that consists only of these words is a well-known default.
const DEFAULT_PASSWORD_WORDS: &str =
    "password passwd pass secret token key api my admin root user postgres mysql new old";
/// Literals that are assigned to a credential's name in schemas, forms and options.
const KEYWORDS: &str = "true false null none nil undefined string text required optional hidden include omit \
    same-origin inherit option flag argument with from test fake example";
/// Fragments of the sample keys in the documentation of GitHub, Stripe and Google.
const VENDOR_SAMPLES: &[&str] = &["16C7e42F292c", "1B4a2e778383", "4eC39HqLyjWD", "DaGmWKa4JsXZ"];
/// For each letter from `a` to `z`, the letters that commonly follow it in English words and identifiers.
const COMMON_SUCCESSORS: [&str; 26] = [
    "bcdgiklmnprstuvwxy",
    "aeiloruy",
    "acehiklortuy",
    "adeiorsuy",
    "acdefglmnpqrstvwxy",
    "aefilortu",
    "aeghilnorsu",
    "aeiortu",
    "abcdefglmnoprstvxz",
    "aeosu",
    "aeis",
    "adeilostuy",
    "abeilmopsu",
    "acdefgiknostuvy",
    "abcdfgiklmnoprstuvwx",
    "aehiloprstu",
    "lu",
    "acdegiklmnorstuvy",
    "acehiklopqstuy",
    "acehilmoprstuy",
    "abcdegilmnprst",
    "aeio",
    "aehinors",
    "ept",
    "elnops",
    "aeio",
];

/// True if the `body` of a provider's token is typed by hand or taken from the provider's documentation.
pub fn is_sample_token(body: &str) -> bool {
    let lower = body.to_ascii_lowercase();
    is_placeholder(body)
        || has_sequence(body)
        || measure_word_ratio(body) > 0.7
        || ["fake", "test", "mock"].iter().any(|word| lower.contains(word))
        || VENDOR_SAMPLES.iter().any(|sample| body.contains(sample))
}

/// True if `value` counts up, as `abcdefgh` and `a1b2c3d4e5` do.
pub fn has_sequence(value: &str) -> bool {
    let is_successor = |left: u8, right: u8| left.to_ascii_lowercase().wrapping_add(1) == right.to_ascii_lowercase();
    let counts_up = |length: usize, stride: usize| {
        let mut windows = value.as_bytes().windows(length);
        windows.any(|window| window.iter().zip(&window[stride..]).all(|(left, right)| is_successor(*left, *right)))
    };
    counts_up(8, 1) || counts_up(10, 2)
}

/// Returns the share of adjacent alphanumeric pairs in `value` that could be part of a word.
pub fn measure_word_ratio(value: &str) -> f64 {
    let mut pair_count = 0;
    let mut common_count = 0;
    for &[left, right] in value.as_bytes().array_windows() {
        if !left.is_ascii_alphanumeric() || !right.is_ascii_alphanumeric() {
            continue;
        }
        pair_count += 1;
        if left.is_ascii_alphabetic() && !(left.is_ascii_lowercase() && right.is_ascii_uppercase()) {
            let successors = COMMON_SUCCESSORS[usize::from(left.to_ascii_lowercase() - b'a')];
            common_count += u32::from(successors.as_bytes().contains(&right.to_ascii_lowercase()));
        }
    }
    f64::from(common_count) / f64::from(pair_count.max(1))
}

/// True for lower-case or capitalized letters that read like a word.
pub fn is_word_like(value: &str) -> bool {
    let is_lowercase = value.bytes().skip(1).all(|byte| byte.is_ascii_lowercase() || b"_-".contains(&byte));
    value.len() >= 3 && is_lowercase && measure_word_ratio(value) >= 0.5
}

pub fn is_identifier(value: &str) -> bool {
    value.starts_with(|character: char| !character.is_ascii_digit())
        && value.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

/// Splits an identifier at punctuation and at camel-case boundaries.
pub fn split_words(name: &str) -> Vec<&str> {
    let is_same_word = |left: &u8, right: &u8| {
        left.is_ascii_alphabetic()
            && right.is_ascii_alphabetic()
            && !(left.is_ascii_lowercase() && right.is_ascii_uppercase())
    };
    let words = name.as_bytes().chunk_by(is_same_word).filter(|word| word[0].is_ascii_alphabetic());
    words.filter_map(|word| str::from_utf8(word).ok()).collect()
}

/// True if `value` is a variable, a template, a path or a URL, so that the credential is elsewhere.
pub fn is_reference(value: &str) -> bool {
    let is_enclosed = |open: &str, close: char| value.split_once(open).is_some_and(|(_, rest)| rest.contains(close));
    let variable = value.strip_prefix(['$', '%']).map(|name| name.trim_end_matches('%').trim_start_matches("env:"));
    let is_variable = |name: &str| is_identifier(name) && (name.contains('_') || !is_generated(name));
    let field = value.split_once('{').and_then(|(_, rest)| rest.split_once('}')).map(|(field, _)| field);
    let is_path = ["/", "./", "../", "~/"].iter().any(|root| value.starts_with(root)) && !is_random(value);
    variable.is_some_and(is_variable)
        || field.is_some_and(|field| field.split('.').all(|part| part.is_empty() || is_variable(part)))
        || ["${", "{{", "#{"].iter().any(|open| is_enclosed(open, '}'))
        || ["$(", "%(", "<%", "{%", "<", "`", "!Ref ", "!Sub ", "!vault", "ENC["]
            .iter()
            .any(|open| value.starts_with(open))
        || value.contains("://")
        || is_path
}

/// True for a call, an index, a member access or the start of a multi-line expression.
pub fn is_expression(value: &str) -> bool {
    let callee = value.split(['(', '[', '<']).next().unwrap_or(value);
    let last_word = callee.rsplit(' ').next().unwrap_or(callee);
    let is_path = last_word.split(['.', ':']).filter(|part| !part.is_empty()).all(is_identifier);
    let is_call = callee.len() < value.len() && value.ends_with([')', ']', '>', ';']);
    let is_member = callee == value
        && value.contains('.')
        && !value.contains(|character: char| character.is_ascii_digit() || character == ' ');
    value.ends_with([',', '(', '[', '{']) || is_path && (is_call || is_member)
}

/// True if `value` holds a call among other tokens, or a pipeline. Masking it would hide code from reviewers.
pub fn contains_code(value: &str) -> bool {
    let opens_call = |pair: &[u8; 2]| pair[0].is_ascii_alphanumeric() && pair[1] == b'(';
    let has_call = value.as_bytes().array_windows().any(opens_call) && value.contains(')');
    has_call && value.contains([' ', '"', '\'']) || value.contains(" | ") || value.contains(" && ")
}

/// True if `value` should be masked: any literal except a reference, a label or a well-known default.
pub fn is_possible_password(value: &str) -> bool {
    let words = split_words(value);
    let is_prose = !value.contains(|character: char| character.is_ascii_digit() || "!@#$%^&*+;=".contains(character));
    let label_words = if value.contains('_') { "password token secret key id" } else { "password token key your" };
    let is_label =
        is_prose && value.contains([' ', '_', '-', '.']) && words.iter().any(|word| is_listed(label_words, word));
    let is_default = is_prose && !words.is_empty() && words.iter().all(|word| is_listed(DEFAULT_PASSWORD_WORDS, word));
    let lower = value.to_ascii_lowercase();
    value.len() >= 4
        && value.contains(char::is_alphanumeric)
        && !is_label
        && !is_default
        && !is_reference(value)
        && !is_non_secret_notation(value.trim_start_matches("npm:").trim_start_matches(['^', '~']))
        && !is_listed(KEYWORDS, value)
        && !["[masked]", "xxxx", "changeme", "change-me", "replace-me", "placeholder"]
            .iter()
            .any(|marker| lower.contains(marker))
}

pub fn is_placeholder(value: &str) -> bool {
    let lower = value.to_ascii_lowercase();
    PLACEHOLDER_SUBSTRINGS.split_whitespace().any(|part| lower.contains(part))
        || lower.bytes().collect::<rustc_hash::FxHashSet<_>>().len() < 5
}

/// Classifies a `value` in a credential's position. Returns `None` for a placeholder, a reference or a plain word.
pub fn classify_value(value: &str) -> Option<SecretClass> {
    let lower = value.to_ascii_lowercase();
    let get_words = || lower.split(|character: char| !character.is_ascii_alphabetic()).filter(|word| !word.is_empty());
    let has_reference_syntax = value.starts_with(['$', '%', '<', '{', '[', '/', '~', '^', '\\', '.', '+'])
        || ["${", "{{", "#{", "%s", "%(", "$(", "://", "ENC[", "ENC(", "arn:", "npm:"]
            .iter()
            .any(|marker| value.contains(marker))
        || value.split_once('{').is_some_and(|(_, rest)| rest.contains('}'));
    if value.len() < 6
        || !value.bytes().all(|byte| byte.is_ascii_graphic())
        || has_reference_syntax && !is_random_with_punctuation(value)
        || is_non_secret_notation(value)
        || has_ciphertext_prefix(value)
        || is_placeholder(value)
        || get_words().any(|word| is_listed(PLACEHOLDER_WORDS, word))
        || get_words().all(|word| is_listed(DEFAULT_PASSWORD_WORDS, word))
    {
        return None;
    }

    let has_digit = value.contains(|character: char| character.is_ascii_digit());
    let has_uppercase = value.contains(|character: char| character.is_ascii_uppercase());
    let has_lowercase = value.contains(|character: char| character.is_ascii_lowercase());
    let has_symbol = value.contains(|character| "!@#$%^&*+?".contains(character));
    let class_count =
        [has_digit, has_uppercase, has_lowercase, has_symbol].into_iter().filter(|present| *present).count();
    let is_complex = class_count >= 3 && (has_digit || has_symbol) && !value.contains(['.', '/', ':']);
    if lower.contains("insecure") {
        Some(SecretClass::Possible)
    } else if value.len() >= 10 && (is_generated(value) || is_complex) {
        Some(SecretClass::Contextual)
    } else {
        let is_passphrase =
            || get_words().count() >= 4 && !get_words().any(|word| is_listed(DEFAULT_PASSWORD_WORDS, word));
        (has_digit && has_lowercase || has_symbol || is_passphrase()).then_some(SecretClass::Possible)
    }
}

/// True for a generated key, such as Django's, that contains `$(` or `%s` by chance. A `$2b$` hash is not one.
fn is_random_with_punctuation(value: &str) -> bool {
    let is_hash = value.starts_with('$') && value.matches('$').count() >= 3;
    let name = value.trim_matches(['$', '%', '(', ')']);
    let is_variable = name.contains('_') && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    value.len() >= 32
        && is_random(value)
        && !is_hash
        && !is_variable
        && !value.contains(['{', '[', '<', '/', '\\', ':', '.'])
}

/// True for a color, a blockchain address, a version or a Rails action, which are often assigned to `token`.
fn is_non_secret_notation(value: &str) -> bool {
    let is_hex = |prefix, lengths: &[usize]| {
        let digits = value.strip_prefix(prefix).unwrap_or_default();
        lengths.contains(&digits.len()) && digits.bytes().all(|byte| byte.is_ascii_hexdigit())
    };
    let is_action =
        value.contains('#') && value.bytes().all(|byte| byte.is_ascii_lowercase() || b"_/#".contains(&byte));
    let numbers = value.trim_start_matches(['v', '>', '=']).split('.').take_while(|part| part.parse::<u16>().is_ok());
    is_hex("#", &[6, 8]) || is_hex("0x", &[40]) || numbers.count() >= 2 || is_action
}

/// True if digits, upper case and lower case alternate in `value` more often than in an identifier.
pub fn is_random(value: &str) -> bool {
    let get_pairs = || value.as_bytes().windows(2).filter(|pair| pair.iter().all(u8::is_ascii_alphanumeric));
    let digit_transitions = get_pairs().filter(|pair| pair[0].is_ascii_digit() != pair[1].is_ascii_digit()).count();
    let case_transitions =
        get_pairs().filter(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase()).count();
    digit_transitions >= 5 || value.len() >= 16 && (digit_transitions + case_transitions) * 4 >= value.len()
}

/// Like [`is_random`], but also true for a short mixed-case `value` with no word in it. Identifiers pass this test more
/// often, so it is only for a value in a credential's position.
pub fn is_generated(value: &str) -> bool {
    const NAME_SUBSTRINGS: &str = "pass ssw pwd secret key token hash auth admin root";
    let is_transition = |[left, right]: &&[u8; 2]| {
        let is_alphanumeric = left.is_ascii_alphanumeric() && right.is_ascii_alphanumeric();
        is_alphanumeric && (left.is_ascii_digit() != right.is_ascii_digit() || right.is_ascii_uppercase())
    };
    let is_word = |word: &str| word.len() >= 4 && is_word_like(word) && measure_word_ratio(word) >= 1.0;
    let contains_name = || {
        let lower = value.to_ascii_lowercase();
        NAME_SUBSTRINGS.split(' ').any(|name| lower.contains(name))
    };
    is_random(value)
        || value.len() >= 10
            && value.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"!@#$%^&*+?".contains(&byte))
            && value.bytes().skip(1).any(|byte| byte.is_ascii_uppercase())
            && value.contains(char::is_lowercase)
            && value.as_bytes().array_windows().filter(is_transition).count() >= 3
            && measure_word_ratio(value) < 0.55
            && !split_words(value).into_iter().any(is_word)
            && !contains_name()
}
