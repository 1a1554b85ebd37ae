//! The `lines` key of a rule file.

use serde::Deserialize;

use crate::analysis::taint::TextPattern;

/// One item of the `lines` list.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct LinePattern {
    /// A case-insensitive prefilter: the file must contain one. Most files do not, so no expression is compiled.
    #[serde(default)]
    words: Vec<String>,
    matches: TextPattern,
    /// Must not match the same line.
    unless: Option<TextPattern>,
    /// If not empty, the line must be part of the value of one of these YAML keys.
    #[serde(default, rename = "under")]
    yaml_keys: Vec<String>,
    /// Must match somewhere in the file.
    in_file: Option<TextPattern>,
    /// If true, a match is reported as a note.
    #[serde(default, rename = "doubtful")]
    pub is_uncertain: bool,
}

impl LinePattern {
    pub fn validate_expressions(&self) -> Result<(), String> {
        let expressions = [Some(&self.matches), self.unless.as_ref(), self.in_file.as_ref()];
        expressions.into_iter().flatten().try_for_each(TextPattern::validate)
    }

    /// Tests `words` and `in_file`. `lowercase_source` is `source` in ASCII lowercase.
    pub fn applies_to_file(&self, source: &str, lowercase_source: &str) -> bool {
        let contains_word = |word: &String| lowercase_source.contains(&word.to_ascii_lowercase());
        (self.words.is_empty() || self.words.iter().any(contains_word))
            && self.in_file.as_ref().is_none_or(|expression| expression.matches(source))
    }

    /// Returns the matching part of `line`, which belongs to `yaml_key`.
    pub fn find_in_line<'a>(&self, line: &'a str, yaml_key: &str) -> Option<&'a str> {
        if !self.yaml_keys.is_empty() && !self.yaml_keys.iter().any(|key| key == yaml_key) {
            return None;
        }
        let matched_text = self.matches.find(line)?;
        let is_excluded = self.unless.as_ref().is_some_and(|expression| expression.matches(line));
        (!is_excluded).then_some(matched_text)
    }
}
