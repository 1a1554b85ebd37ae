//! Assigns models to personas. The result depends only on the change, the policy and the flags, so every shard
//! computes the same run manifest.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::catalog::{Model, ModelNameError};
use super::environment::read_env;
use super::{code, review};
use crate::change::{FileChange, Role};
use crate::config::{Config, ConfigOrigin, Persona, Tier, Trigger, normalize_persona_name};
use crate::engines::task::{AuditContext, Permissions};
use crate::text;
use crate::verdict::EngineKind;

const TIERS: [Tier; 3] = [Tier::Fast, Tier::Standard, Tier::Deep];
/// Each API key variable, with the name of its provider.
const API_KEY_VARIABLES: [(&str, &str); 3] =
    [("ANTHROPIC_API_KEY", "anthropic"), ("OPENAI_API_KEY", "openai"), ("GEMINI_API_KEY", "gemini")];

/// A product file is sensitive if a word in its path starts with one of these prefixes.
const SENSITIVE_PREFIXES: &str =
    "auth oauth billing credential crypto login migrat password payment permission secret security";

#[derive(Default)]
pub struct ModelAssignment {
    tier_models: BTreeMap<Tier, Vec<Model>>,
    fallbacks: BTreeMap<Tier, Model>,
    /// The models of the personas that override their tier, by persona name.
    persona_models: BTreeMap<String, Vec<Model>>,
    /// The models that the repository configures, and that are skipped because `--full` was not passed.
    skipped_models: BTreeSet<String>,
    /// The triggers of each file that was analyzed, by path.
    file_triggers: RefCell<FxHashMap<String, Option<BTreeSet<Trigger>>>>,
}

/// The reason that a persona with a model and matching files does not run on that model.
#[derive(Clone, Copy, PartialEq)]
enum SkipCause {
    TrivialChange,
    NoTrigger,
}

impl ModelAssignment {
    /// Combines the models in `config` with `flag_models`, the values of `--model`.
    pub fn new(config: &Config, permissions: Permissions, flag_models: &[String]) -> Result<Self, ModelNameError> {
        let policy = &config.policy.models;
        let flag_models: Vec<&str> =
            flag_models.iter().map(|name| name.trim()).filter(|name| !name.is_empty()).collect();
        let mut assignment = Self::default();

        for tier in TIERS {
            let mut models =
                assignment.parse_permitted_models(policy.get_models_for(tier), tier, config.origin, permissions)?;
            if config.origin != ConfigOrigin::Repository && !flag_models.is_empty() {
                // `--model` overrides the user's own defaults, but not the models that a repository requires.
                models.retain(|model| flag_models.contains(&model.provider.as_str()));
            }
            for &name in &flag_models {
                if !models.iter().any(|model| model.provider.as_str() == name) {
                    models.push(Model::parse(name, tier)?);
                }
            }
            assignment.tier_models.insert(tier, deduplicate_models(models));

            let fallback =
                assignment.parse_permitted_models(policy.fallback.as_slice(), tier, config.origin, permissions)?;
            assignment.fallbacks.extend(fallback.into_iter().map(|model| (tier, model)));
        }

        for persona in list_model_personas(config) {
            let models =
                assignment.parse_permitted_models(&persona.models, persona.tier, persona.origin, permissions)?;
            if !models.is_empty() {
                assignment.persona_models.insert(persona.name.clone(), deduplicate_models(models));
            }
        }
        Ok(assignment)
    }

    /// Returns the models that run `persona` on the change in `context`.
    pub fn select_reviewer_models(&self, context: &AuditContext, persona: &Persona) -> &[Model] {
        let models = self.get_configured_models(persona);
        let is_needed = || has_files_to_review(context, persona) && self.find_skip_cause(context, persona).is_none();
        if !models.is_empty() && is_needed() { models } else { &[] }
    }

    pub fn get_fallback(&self, tier: Tier) -> Option<&Model> {
        self.fallbacks.get(&tier)
    }

    pub fn has_model(&self) -> bool {
        self.select_standalone_model(Tier::Standard, &[]).is_some()
    }

    /// Returns the model for a standalone request, preferring one that is not in `avoided_models`.
    ///
    /// A model of the fast tier is never selected merely because it is not avoided.
    pub fn select_standalone_model(&self, tier: Tier, avoided_models: &[String]) -> Option<&Model> {
        let tier_models = [tier, Tier::Standard, Tier::Deep].into_iter().flat_map(|tier| &self.tier_models[&tier]);
        let mut candidates = tier_models.chain(self.persona_models.values().flatten());
        let default_model = candidates.clone().chain(&self.tier_models[&Tier::Fast]).next()?;

        let is_preferred = |model: &&Model| !avoided_models.contains(&model.to_string());
        let preferred_model = candidates.find(is_preferred).or(self.get_fallback(tier).filter(is_preferred));
        Some(preferred_model.unwrap_or(default_model))
    }

    pub fn list_skipped_steps(&self) -> Vec<String> {
        if self.skipped_models.is_empty() {
            return Vec::new();
        }
        let names: Vec<&String> = self.skipped_models.iter().collect();
        vec![format!("policy's models ({})", text::format_truncated_list(&names, 4))]
    }

    pub fn list_notices(&self, context: &AuditContext) -> Vec<String> {
        if !self.has_model() {
            return Vec::from_iter(self.describe_unused_api_key());
        }
        describe_skipped_files(context).into_iter().chain(self.describe_skipped_personas(context)).collect()
    }

    /// Parses `names`. A repository's models require `--full`, and are recorded as skipped without it.
    fn parse_permitted_models(
        &mut self,
        names: &[String],
        tier: Tier,
        origin: ConfigOrigin,
        permissions: Permissions,
    ) -> Result<Vec<Model>, ModelNameError> {
        let models = names.iter().map(|name| Model::parse(name, tier)).collect::<Result<Vec<_>, _>>()?;
        if origin == ConfigOrigin::Repository && !permissions.full {
            self.skipped_models.extend(models.iter().map(Model::to_string));
            return Ok(Vec::new());
        }
        Ok(models)
    }

    fn get_configured_models(&self, persona: &Persona) -> &[Model] {
        self.persona_models.get(&persona.name).unwrap_or(&self.tier_models[&persona.tier])
    }

    fn describe_unused_api_key(&self) -> Option<String> {
        if !self.skipped_models.is_empty() {
            return None;
        }
        let (variable, provider) = API_KEY_VARIABLES.iter().find(|(variable, _)| read_env(variable).is_some())?;
        Some(format!(
            "{variable} is set, but no model was requested. Pass `--model {provider}` to add model reviewers."
        ))
    }

    fn describe_skipped_personas(&self, context: &AuditContext) -> impl Iterator<Item = String> {
        let explanations = [
            (SkipCause::TrivialChange, "The change is trivial"),
            (SkipCause::NoTrigger, "The changed code has nothing in their mandates"),
        ];
        explanations.into_iter().filter_map(move |(cause, explanation)| {
            let names: Vec<&str> = list_model_personas(&context.config)
                .filter(|persona| {
                    !self.get_configured_models(persona).is_empty() && has_files_to_review(context, persona)
                })
                .filter(|persona| self.find_skip_cause(context, persona) == Some(cause))
                .map(|persona| persona.name.as_str())
                .collect();
            (!names.is_empty())
                .then(|| format!("{explanation}, so these model reviewers were skipped: {}.", names.join(", ")))
        })
    }

    /// A persona is skipped only if one in `models.small-panel` runs and no changed path is sensitive.
    fn find_skip_cause(&self, context: &AuditContext, persona: &Persona) -> Option<SkipCause> {
        let is_in_small_panel = |persona: &Persona| is_listed(persona, &context.config.policy.models.small_panel);
        let has_small_panel = list_model_personas(&context.config)
            .any(|candidate| is_in_small_panel(candidate) && has_files_to_review(context, candidate));
        let mut paths = context.change.files.iter().flat_map(|file| [&file.path].into_iter().chain(&file.old_path));
        if is_in_small_panel(persona) || !has_small_panel || paths.any(|path| is_sensitive_path(context, path)) {
            return None;
        }

        let is_general_purpose = persona.origin == ConfigOrigin::BuiltIn && persona.paths.is_empty();
        if is_general_purpose && is_trivial_change(context) {
            return Some(SkipCause::TrivialChange);
        }
        let is_triggered = persona.triggers.is_empty()
            || list_files_to_review(context, persona).any(|file| self.has_trigger(context, file, &persona.triggers));
        (!is_triggered).then_some(SkipCause::NoTrigger)
    }

    fn has_trigger(&self, context: &AuditContext, file: &FileChange, triggers: &[Trigger]) -> bool {
        let mut file_triggers = self.file_triggers.borrow_mut();
        let detected = file_triggers.entry(file.path.clone()).or_insert_with(|| code::detect_triggers(context, file));
        detected.as_ref().is_none_or(|detected| triggers.iter().any(|trigger| detected.contains(trigger)))
    }
}

fn describe_skipped_files(context: &AuditContext) -> Option<String> {
    let policy = &context.config.policy;
    let changed_paths = context.change.files.iter().map(|file| &file.path);
    let skipped_paths: Vec<&String> =
        changed_paths.filter(|path| !policy.paths.exclude.matches(path) && policy.models.skip.matches(path)).collect();
    (!skipped_paths.is_empty())
        .then(|| format!("No model reads these generated files: {}.", text::format_truncated_list(&skipped_paths, 10)))
}

fn deduplicate_models(mut models: Vec<Model>) -> Vec<Model> {
    let mut seen_names = BTreeSet::new();
    models.retain(|model| seen_names.insert(model.to_string()));
    models
}

/// Returns the personas that are enabled in `config` and can run on a model.
fn list_model_personas(config: &Config) -> impl Iterator<Item = &Persona> {
    let enabled_names = config.policy.panel.personas.as_ref();
    let personas = config.personas.iter().map(|persona| &**persona);
    personas
        .filter(|persona| persona.engines.contains(&EngineKind::Model))
        .filter(move |persona| enabled_names.is_none_or(|names| is_listed(persona, names)))
}

fn is_listed(persona: &Persona, names: &[String]) -> bool {
    names.iter().any(|name| normalize_persona_name(name) == persona.name)
}

fn list_files_to_review<'a>(context: &'a AuditContext, persona: &Persona) -> impl Iterator<Item = &'a FileChange> {
    let files = review::list_readable_files(context).map(|file| &**file);
    files.filter(|file| persona.covers_path(&file.path) && review::is_in_scope(persona, file))
}

fn has_files_to_review(context: &AuditContext, persona: &Persona) -> bool {
    list_files_to_review(context, persona).next().is_some()
}

/// Returns true if at most `models.trivial-lines` lines outside the docs changed.
fn is_trivial_change(context: &AuditContext) -> bool {
    let changed_line_count: usize = review::list_readable_files(context)
        .filter(|file| file.get_role() != Role::Docs)
        .map(|file| file.count_changed_lines())
        .map(|(added, removed)| added + removed)
        .sum();
    changed_line_count <= context.config.policy.models.trivial_lines
}

fn is_sensitive_path(context: &AuditContext, path: &str) -> bool {
    if context.config.policy.paths.sensitive.matches(path) {
        return true;
    }
    let is_sensitive_word = |word: &str| SENSITIVE_PREFIXES.split(' ').any(|prefix| word.starts_with(prefix));
    context.change.get_role(path) == Role::Product
        && path.to_lowercase().split(|character: char| !character.is_alphanumeric()).any(is_sensitive_word)
}
