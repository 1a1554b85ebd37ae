//! Splits source text into identifiers, in any language.

/// Words that say nothing about which code they are in.
#[rustfmt::skip]
const KEYWORDS: &[&str] = &[
    "and", "as", "async", "await", "begin", "break", "case", "catch", "class", "const", "continue", "def", "do", "done",
    "elif", "else", "elsif", "end", "except", "export", "false", "fi", "finally", "fn", "for", "from", "func",
    "function", "if", "import", "in", "is", "let", "new", "nil", "none", "not", "null", "or", "pass", "private", "pub",
    "public", "raise", "rescue", "return", "self", "static", "then", "this", "throw", "true", "try", "undefined",
    "unless", "use", "var", "void", "while", "with", "yield",
];

/// Yields the identifiers, keywords and numbers in `text`.
pub fn list_words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_alphanumeric() && character != '_').filter(|word| !word.is_empty())
}

/// Yields the identifiers in `text`.
pub fn list_names(text: &str) -> impl Iterator<Item = &str> {
    list_words(text).filter(|word| {
        !word.starts_with(|first: char| first.is_ascii_digit())
            && !KEYWORDS.iter().any(|keyword| keyword.eq_ignore_ascii_case(word))
    })
}

/// Returns true for an `identifier` such as `max_size`, `maxSize` or `TIMEOUT`.
pub fn is_compound(identifier: &str) -> bool {
    identifier.trim_matches('_').bytes().skip(1).any(|byte| byte == b'_' || byte.is_ascii_uppercase())
}

/// Returns the lowercase parts of the identifiers in `text`: `apiKey` gives `api` and `key`.
pub fn split_identifiers(text: &str) -> Vec<String> {
    let mut spaced_text = String::new();
    let mut previous = ' ';
    for character in text.chars() {
        if character == '_' || character.is_uppercase() && previous.is_lowercase() {
            spaced_text.push(' ');
        }
        spaced_text.extend(character.to_lowercase().filter(|lowercase| *lowercase != '_'));
        previous = character;
    }
    list_words(&spaced_text).map(str::to_owned).collect()
}
