//! A regular expression in a rule file.

use std::sync::OnceLock;

use regex::bytes::{Regex, RegexBuilder};
use serde::Deserialize;

/// A regular expression that ignores case, and is compiled on first use.
#[derive(Clone, Default, Deserialize)]
#[serde(from = "String")]
pub struct TextPattern {
    source: String,
    compiled: OnceLock<Result<Regex, regex::Error>>,
}

impl From<String> for TextPattern {
    fn from(source: String) -> Self {
        Self { source, compiled: OnceLock::new() }
    }
}

impl TextPattern {
    /// Returns true if `text` matches `required` and does not match `forbidden`. An absent pattern accepts any text.
    pub fn accepts(required: &Option<Self>, forbidden: &Option<Self>, text: &str) -> bool {
        required.as_ref().is_none_or(|pattern| pattern.matches(text))
            && !forbidden.as_ref().is_some_and(|pattern| pattern.matches(text))
    }

    pub fn validate(&self) -> Result<(), String> {
        self.get_regex().as_ref().map(drop).map_err(ToString::to_string)
    }

    pub fn find<'t>(&self, text: &'t str) -> Option<&'t str> {
        let matched = self.get_regex().as_ref().ok()?.find(text.as_bytes())?;
        Some(&text[text.floor_char_boundary(matched.start())..text.ceil_char_boundary(matched.end())])
    }

    pub fn matches(&self, text: &str) -> bool {
        self.get_regex().as_ref().is_ok_and(|regex| regex.is_match(text.as_bytes()))
    }

    fn get_regex(&self) -> &Result<Regex, regex::Error> {
        self.compiled.get_or_init(|| {
            let mut builder = RegexBuilder::new(self.source.trim());
            builder.unicode(false).case_insensitive(true).dot_matches_new_line(true).build()
        })
    }
}
