//! Loads the enabled rules: the built-in rules, overridden by the repository's and then by the user's.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::LazyLock;

use include_dir::{Dir, File, include_dir};

use super::documents::DocumentPatterns;
use super::{Rule, registry, rule};
use crate::config::{self, Config, RuleFile};
use crate::error::Hint;
use crate::text;
use crate::verdict::EngineKind;

static BUILT_IN_FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/tribunal/rules");

/// Parsed without their examples, which are most of the text and which an audit does not need.
/// `document` patterns are parsed on first use.
static BUILT_IN_RULES: LazyLock<Vec<Rule>> = LazyLock::new(|| {
    let parse_file = |file: &'static File<'static>| {
        let yaml = file.contents_utf8().unwrap_or_default();
        let definition = yaml.split_once("\nexamples:").map_or(yaml, |(definition, _)| definition);
        let parse =
            |yaml: &str| parse_rule(&file.path().to_string_lossy(), yaml).expect("the built-in rule files are valid");
        let Some((header, patterns)) = definition.split_once("\ndocument:") else { return parse(definition) };
        let document = Some(DocumentPatterns::from_built_in_source(patterns).into());
        Rule { document, ..parse(&format!("{header}\ndocument: []")) }
    };
    BUILT_IN_FILES.files().map(parse_file).collect()
});

#[derive(Debug, thiserror::Error)]
pub enum RuleError {
    #[error(transparent)]
    Syntax(config::Error),
    #[error("{file} is not a valid rule: {reason}")]
    Invalid { file: String, reason: String },
    #[error("{file} belongs to `{persona}`, which is not a persona that runs checks")]
    UnknownPersona { file: String, persona: String, known_personas: Vec<String> },
    #[error("{file} names the unknown analysis `{analysis}`")]
    UnknownAnalysis { file: String, analysis: String },
    #[error("{referrer} names the unknown rule `{id}`")]
    UnknownRule { id: String, referrer: &'static str, suggestion: Option<String> },
}

impl Hint for RuleError {
    fn get_hint(&self) -> String {
        match self {
            Self::Syntax(error) => error.get_hint(),
            Self::Invalid { .. } => "Correct the file; `tribunal rules show ID --source` prints one to copy.".into(),
            Self::UnknownPersona { persona, known_personas, .. } => {
                suggest_value("persona", persona, known_personas.iter().map(String::as_str))
            }
            Self::UnknownAnalysis { analysis, .. } => {
                suggest_value("analysis", analysis, registry::list_analysis_names())
            }
            Self::UnknownRule { suggestion: Some(id), .. } => format!("Write `{id}`, or see `tribunal rules list`."),
            Self::UnknownRule { .. } => "See `tribunal rules list` for the ids.".into(),
        }
    }
}

impl RuleError {
    /// `referrer` describes where `id` was written.
    pub(super) fn from_unknown_id<'a>(
        id: &str,
        referrer: &'static str,
        known_ids: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        let suggestion = text::find_closest_match(id, known_ids).map(str::to_owned);
        Self::UnknownRule { id: id.to_owned(), referrer, suggestion }
    }
}

/// Returns the hint for an invalid `value` of `key`: the most similar of `valid_values`, or else all of them.
fn suggest_value<'a>(key: &str, value: &str, valid_values: impl Iterator<Item = &'a str>) -> String {
    let valid_values: Vec<&str> = valid_values.collect();
    match text::find_closest_match(value, valid_values.iter().copied()) {
        Some(suggestion) => format!("Write `{suggestion}`."),
        None => format!("Set `{key}` to one of {}.", valid_values.join(", ")),
    }
}

/// Parses the built-in rules on a background thread, which takes about as long as git needs to read a small change.
pub fn preload_built_in_rules() {
    std::thread::spawn(|| LazyLock::force(&BUILT_IN_RULES));
}

/// Returns the enabled rules, sorted by id. The built-in rules have no examples.
pub fn load_rules(config: &Config) -> Result<Vec<Rule>, RuleError> {
    apply_config(BUILT_IN_RULES.clone(), config)
}

/// Returns the enabled rules with their examples, sorted by id.
pub fn load_rules_with_examples(config: &Config) -> Result<Vec<Rule>, RuleError> {
    let parse_file =
        |file: &File<'_>| parse_rule(&file.path().to_string_lossy(), file.contents_utf8().unwrap_or_default());
    let mut built_in_rules = BUILT_IN_FILES.files().map(parse_file).collect::<Result<Vec<_>, _>>()?;
    rule::add_language_examples(&mut built_in_rules);
    apply_config(built_in_rules, config)
}

/// Returns the text of the file that defines `rule`.
pub fn get_rule_source<'a>(config: &'a Config, rule: &Rule) -> &'a str {
    if let Some(custom_file) = config.rules.iter().rfind(|file| Some(&file.path) == rule.file.as_ref()) {
        return &custom_file.text;
    }
    BUILT_IN_FILES.get_file(format!("{}.yaml", rule.id)).and_then(File::contents_utf8).unwrap_or_default()
}

/// Returns the id of the rule in the file at `path`, which is the file stem.
pub fn derive_rule_id(path: &str) -> String {
    Path::new(path).file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// Adds the custom rules of `config` to `built_in_rules`, then applies the `[checks]` policy.
fn apply_config(built_in_rules: Vec<Rule>, config: &Config) -> Result<Vec<Rule>, RuleError> {
    let mut rules: BTreeMap<String, Rule> = built_in_rules.into_iter().map(|rule| (rule.id.clone(), rule)).collect();
    for file in &config.rules {
        let rule = parse_custom_rule(file, config)?;
        rules.insert(rule.id.clone(), rule);
    }

    let policy = &config.policy.checks;
    if let Some(id) = policy.disable.iter().chain(policy.severity.keys()).find(|id| !rules.contains_key(*id)) {
        return Err(RuleError::from_unknown_id(id, "`[checks]` in policy", rules.keys().map(String::as_str)));
    }

    let enabled_rules = rules.into_values().filter(|rule| !policy.disable.contains(&rule.id));
    let override_severity =
        |rule: Rule| Rule { severity: *policy.severity.get(&rule.id).unwrap_or(&rule.severity), ..rule };
    Ok(enabled_rules.map(override_severity).collect())
}

/// Parses a repository's or user's rule, with the validation that tests perform for the built-in rules.
fn parse_custom_rule(file: &RuleFile, config: &Config) -> Result<Rule, RuleError> {
    let mut rule = parse_rule(&file.path, &file.text)?;
    rule.file = Some(file.path.clone());
    rule.validate_expressions().map_err(|reason| RuleError::Invalid { file: file.path.clone(), reason })?;

    let check_personas = config.personas.iter().filter(|persona| persona.engines.contains(&EngineKind::Checks));
    let known_personas: Vec<String> = check_personas.map(|persona| persona.name.clone()).collect();
    if !known_personas.contains(&rule.persona) {
        return Err(RuleError::UnknownPersona { file: file.path.clone(), persona: rule.persona, known_personas });
    }
    Ok(rule)
}

/// Parses ast-grep's YAML dialect, in which `on` and `y` are strings, so that its rules can be pasted in.
pub(super) fn parse_yaml<T: serde::de::DeserializeOwned>(yaml: &str) -> Result<T, serde_saphyr::Error> {
    let options = serde_saphyr::options! {
        strict_booleans: true,
        merge_keys: serde_saphyr::MergeKeyPolicy::AsOrdinary,
        reject_unsupported_tags: true,
    };
    serde_saphyr::from_str_with_options(yaml, options)
}

fn parse_rule(path: &str, yaml: &str) -> Result<Rule, RuleError> {
    let mut rule: Rule =
        parse_yaml(yaml).map_err(|error| RuleError::Syntax(config::Error::from_yaml_error(path, &error)))?;
    rule.id = derive_rule_id(path);

    if let Some(analysis) = &rule.analysis
        && !registry::list_analysis_names().any(|name| name == analysis)
    {
        return Err(RuleError::UnknownAnalysis { file: path.to_owned(), analysis: analysis.clone() });
    }

    let to_error = |reason| RuleError::Invalid { file: path.to_owned(), reason };
    rule.validate_fields().map_err(to_error)?;
    if let Some(pattern) = &mut rule.pattern {
        pattern.compile_matchers(&rule.languages).map_err(to_error)?;
    }
    Ok(rule)
}
