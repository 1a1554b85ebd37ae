//! The `removed` key of a rule file.

use serde::Deserialize;

use crate::analysis::taint::NamePatterns;

/// The guards that a change must not remove from code that it keeps.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RemovalPattern {
    /// A template in which `{name}` is the removed guard, and `{place}` is the route or symbol that had it.
    pub message: String,
    /// Names that are guards in any position.
    pub names: NamePatterns,
    /// Names that are guards only as a decorator, an annotation, a parameter default or an argument of a route.
    #[serde(default, rename = "marks")]
    pub annotations: NamePatterns,
    /// Names that are guards only in the condition of a branch that rejects the request.
    #[serde(default)]
    pub conditions: NamePatterns,
}

impl RemovalPattern {
    /// Returns true if `word` is a guard in at least one position.
    pub fn matches_word(&self, word: &str) -> bool {
        [&self.names, &self.annotations, &self.conditions].iter().any(|names| names.matches_word(word))
    }
}
