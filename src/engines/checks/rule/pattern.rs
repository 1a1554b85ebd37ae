//! The `pattern` key of a rule file.

use std::error::Error;
use std::sync::Arc;

use ast_grep_config::{DeserializeEnv, RuleCore, SerializableRuleCore};
use serde::Deserialize;

use crate::syntax::Language;

/// An ast-grep `rule`, with its optional `constraints` and `utils`.
#[derive(Clone, Deserialize)]
#[serde(from = "SerializableRuleCore")]
pub struct SyntaxPattern {
    definition: Arc<SerializableRuleCore>,
    matchers: Vec<(Language, Arc<RuleCore>)>,
}

impl From<SerializableRuleCore> for SyntaxPattern {
    fn from(definition: SerializableRuleCore) -> Self {
        Self { definition: Arc::new(definition), matchers: Vec::new() }
    }
}

impl SyntaxPattern {
    /// Compiles a matcher for each of `languages` and their dialects.
    pub fn compile_matchers(&mut self, languages: &[Language]) -> Result<(), String> {
        if languages.is_empty() {
            return Err("a `pattern` needs `languages`".into());
        }

        let is_selected = |dialect: &Language| languages.iter().any(|listed| dialect.is_dialect_of(*listed));
        for language in Language::ALL.into_iter().filter(is_selected) {
            match self.definition.get_matcher(DeserializeEnv::new(language.get_grammar())) {
                Ok(matcher) => self.matchers.push((language, Arc::new(matcher))),
                Err(error) if languages.contains(&language) => return Err(format_error_chain(&error)),
                // A JavaScript pattern may name JSX nodes, which the plain TypeScript grammar does not have.
                Err(_) => {}
            }
        }
        Ok(())
    }

    pub fn get_matcher(&self, language: Language) -> Option<&RuleCore> {
        self.matchers.iter().find(|(candidate, _)| *candidate == language).map(|(_, matcher)| &**matcher)
    }
}

fn format_error_chain(error: &(dyn Error + 'static)) -> String {
    let causes = std::iter::successors(Some(error), |&error| error.source());
    causes.map(ToString::to_string).collect::<Vec<_>>().join(" ")
}
