//! The [`Engine`] trait, its implementations, and the registry that maps an [`EngineKind`] to one.

// What every engine receives and returns.
pub mod task;

// The engines, which do not import each other.
pub mod checks;
pub mod command;
pub mod dynamic;
pub mod model;

// The trait, and its implementation for each engine.
mod checks_engine;
mod command_engine;
mod dynamic_engine;
mod embedded_code;
mod engine;
mod model_engine;

pub use engine::{CRASH_MESSAGE, Engine, FileList, LanguageSupport, ReviewerSpec, SkipReason};

use self::checks::RuleSet;
use self::checks_engine::ChecksEngine;
use self::command_engine::CommandEngine;
use self::dynamic_engine::DynamicEngine;
use self::model::ModelClient;
use self::model_engine::ModelEngine;
use crate::verdict::EngineKind;

/// The engines of one audit.
pub struct EngineRegistry {
    checks: ChecksEngine,
    command: CommandEngine,
    dynamic: DynamicEngine,
    model: ModelEngine,
}

impl EngineRegistry {
    pub fn new(checks: RuleSet, models: ModelClient, dynamic_options: dynamic::DynamicOptions) -> Self {
        Self {
            checks: ChecksEngine { checks: checks.into() },
            command: CommandEngine,
            dynamic: DynamicEngine { options: dynamic_options },
            model: ModelEngine { models },
        }
    }

    pub fn get_engine(&self, kind: EngineKind) -> &dyn Engine {
        match kind {
            EngineKind::Checks => &self.checks,
            EngineKind::Command => &self.command,
            EngineKind::Dynamic => &self.dynamic,
            EngineKind::Model => &self.model,
        }
    }

    /// Iterates over all engines. The order of their skipped steps is part of the manifest's digest.
    pub fn iter(&self) -> impl Iterator<Item = &dyn Engine> {
        let Self { checks, command, dynamic, model } = self;
        let engines: [&dyn Engine; _] = [model, dynamic, checks, command];
        engines.into_iter()
    }

    /// Returns the models, which verification and cost estimates also use.
    pub fn get_models(&self) -> &ModelClient {
        &self.model.models
    }

    /// Returns the test options, which reproduction runs also use.
    pub fn get_dynamic_options(&self) -> &dynamic::DynamicOptions {
        &self.dynamic.options
    }
}
