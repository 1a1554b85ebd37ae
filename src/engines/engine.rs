//! The interface through which the panel plans and runs reviewers.

use std::sync::Arc;

use futures_util::future::LocalBoxFuture;

use crate::change::FileChange;
use crate::config::Persona;
use crate::engines::task::{AuditContext, Review, ReviewTask};

/// The failure reason of a reviewer that panicked.
pub const CRASH_MESSAGE: &str = "it crashed";

pub type FileList = Vec<Arc<FileChange>>;

/// One way to run a persona. Planning methods must return the same result on every machine.
pub trait Engine {
    /// Returns the stage in which this engine's reviewers run.
    fn get_stage(&self) -> ExecutionStage;

    /// Returns the kind of file coverage that this engine's reviewers provide.
    fn get_language_support(&self) -> LanguageSupport;

    /// Returns the reviewers that `persona` gets from this engine. `files` are the reviewable files in its paths.
    fn select_reviewers(&self, context: &AuditContext, persona: &Persona, files: &FileList) -> ReviewerSelection;

    /// Reviews `task.files`. `name` is the reviewer's [`ReviewerSpec::name`], or empty.
    fn run_review<'a>(&'a self, task: ReviewTask, name: &'a str) -> LocalBoxFuture<'a, Review>;

    /// Preloads the inputs of `task` while the reviewers of earlier stages run.
    fn prepare_review(&self, _task: &ReviewTask, _name: &str) {}

    /// Returns the timeout of one review, or `None` if the engine enforces its own.
    fn get_timeout_seconds(&self, context: &AuditContext) -> Option<u64> {
        Some(context.config.policy.panel.timeout_seconds)
    }

    /// Lists the steps that policy configures for this engine and that this run skips.
    fn list_skipped_steps(&self, _context: &AuditContext) -> Vec<String> {
        Vec::new()
    }

    /// Lists informational messages about this engine's setup.
    fn list_notices(&self, _context: &AuditContext) -> Vec<String> {
        Vec::new()
    }

    /// True if the engine runs even when `panel.personas` omits its persona or no file matches its paths.
    fn is_required(&self) -> bool {
        false
    }

    /// False if the first shard must review all files.
    fn is_shardable(&self) -> bool {
        true
    }

    /// True if a partial run repeats this engine's unselected reviewers to pass their findings to later stages.
    fn is_cheap_to_repeat(&self) -> bool {
        false
    }

    /// True if a reviewer of `persona` reads `file` when it is assigned.
    fn reads_file(&self, _context: &AuditContext, _persona: &Persona, _file: &FileChange) -> bool {
        true
    }

    /// True if the languages that a reviewer of `persona` supports are unknown until it has run.
    fn has_unknown_scope(&self, _persona: &Persona) -> bool {
        false
    }
}

/// The order of execution. A reviewer receives the findings of all earlier stages in its shard.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum ExecutionStage {
    BuiltInChecks,
    ExternalReview,
    DynamicVerification,
}

/// The files that count as reviewed once an engine has read them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LanguageSupport {
    /// The engine does not count toward file coverage.
    None,
    /// Files in a language with built-in checks, and files that contain no code.
    BuiltIn,
    Any,
}

/// The result of [`Engine::select_reviewers`].
#[derive(Default)]
pub struct ReviewerSelection {
    pub reviewers: Vec<ReviewerSpec>,
    /// The reason to report if no engine gives the persona a reviewer.
    pub skip_reason: Option<SkipReason>,
    /// A step that policy configures for the persona and that this run skips.
    pub skipped_step: Option<String>,
}

impl ReviewerSelection {
    pub fn from_reviewer(name: Option<String>, files: FileList) -> Self {
        Self { reviewers: vec![ReviewerSpec { name, files }], ..Self::default() }
    }
}

/// One reviewer of a persona, before sharding.
pub struct ReviewerSpec {
    /// The model or program name. `None` for a built-in engine.
    pub name: Option<String>,
    pub files: FileList,
}

/// The reason that a persona has no reviewer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SkipReason {
    NotInPolicy,
    NoMatchingFiles,
    /// A model is configured, but the change does not need this persona.
    NotNeeded,
    NoModel,
    RequiresFullFlag,
}

impl std::fmt::Display for SkipReason {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.pad(match self {
            Self::NotInPolicy => "not listed in panel.personas",
            Self::NoMatchingFiles => "no matching files changed",
            Self::NotNeeded => "not needed for this change",
            Self::NoModel => "no model configured",
            Self::RequiresFullFlag => "its command needs --full",
        })
    }
}
