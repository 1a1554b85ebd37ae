//! The sites that one language adds to `flow` rules, from `tribunal/rules/languages/`.

use std::collections::BTreeMap;
use std::sync::Arc;

use include_dir::{Dir, File, include_dir};
use serde::Deserialize;

use super::{Examples, Rule};
use crate::analysis::language::LanguageCache;
use crate::analysis::taint::Site;
use crate::syntax::Language;

static FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/tribunal/rules/languages");
/// Separates the sites from the examples, which an audit does not parse.
const EXAMPLES_KEY: &str = "\nexamples:";

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct LanguageSites {
    sources: Vec<Arc<Site>>,
    sinks: Vec<Arc<Site>>,
    #[serde(rename = "sanitisers")]
    sanitizers: Vec<Arc<Site>>,
    guards: Vec<Arc<Site>>,
    protections: Vec<Arc<Site>>,
}

/// Both maps have rule ids as keys.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct LanguageFile {
    rules: BTreeMap<String, LanguageSites>,
    examples: BTreeMap<String, Examples>,
}

impl Rule {
    /// Adds the sites of each of `languages`. The file of a language is parsed on first use.
    pub fn add_language_sites(&mut self, languages: &[Language]) {
        static CACHE: LanguageCache<LanguageFile> = LanguageCache::new();

        let Some(flow) = &mut self.flow else { return };
        for &language in languages {
            let parse_sites =
                || parse_file(language, read_file(language).split(EXAMPLES_KEY).next().unwrap_or_default());
            let Some(sites) = CACHE.get_or_init(language, parse_sites).rules.get(&self.id) else { continue };
            let flow = Arc::make_mut(flow);
            flow.sources.extend_from_slice(&sites.sources);
            flow.sinks.extend_from_slice(&sites.sinks);
            flow.sanitizers.extend_from_slice(&sites.sanitizers);
            flow.guards.extend_from_slice(&sites.guards);
            flow.protections.extend_from_slice(&sites.protections);
        }
    }
}

/// Adds the examples of every language to the built-in `rules`.
pub fn add_language_examples(rules: &mut [Rule]) {
    for language in Language::ALL {
        let mut file = parse_file(language, read_file(language));
        for rule in rules.iter_mut() {
            let examples = file.examples.remove(&rule.id).unwrap_or_default();
            rule.examples.fires.extend(examples.fires);
            rule.examples.silent.extend(examples.silent);
        }
    }
}

fn read_file(language: Language) -> &'static str {
    let name = format!("{language:?}.yaml").to_lowercase();
    FILES.get_file(name).and_then(File::contents_utf8).unwrap_or("{}")
}

/// Parses `yaml`, and restricts each of its sites to `language`.
fn parse_file(language: Language, yaml: &str) -> LanguageFile {
    let mut file: LanguageFile = ast_grep_config::from_str(yaml).expect("the built-in rule files are valid");
    for LanguageSites { sources, sinks, sanitizers, guards, protections } in file.rules.values_mut() {
        for site in [sources, sinks, sanitizers, guards, protections].into_iter().flatten().filter_map(Arc::get_mut) {
            site.languages = vec![language];
        }
    }
    file
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::Config;
    use crate::engines::checks::RuleSet;

    #[test]
    fn every_language_file_extends_known_rules_with_valid_sites() {
        let rule_set = RuleSet::load(&Config::default()).unwrap_or_else(|error| panic!("{error}"));
        let languages = Language::ALL.into_iter().filter(|language| read_file(*language) != "{}");
        assert_eq!(languages.clone().count(), FILES.files().count());

        for language in languages {
            let file = parse_file(language, read_file(language));
            for id in file.rules.keys() {
                let mut rule = rule_set.get_rule(id).unwrap().clone();
                rule.add_language_sites(&[language]);
                assert!(rule.flow.is_some() && file.examples.contains_key(id), "{language:?}: {id}");
                assert_eq!(rule.validate_expressions(), Ok(()), "{language:?}: {id}");
            }
            assert!(file.examples.keys().all(|id| rule_set.get_rule(id).is_ok()), "{language:?}");
        }
    }
}
