//! Runs a persona's external command.

use futures_util::future::LocalBoxFuture;

use super::engine::{Engine, ExecutionStage, FileList, LanguageSupport, ReviewerSelection, SkipReason};
use crate::config::{ConfigOrigin, Persona};
use crate::engines::command;
use crate::engines::task::{AuditContext, Review, ReviewTask};

pub struct CommandEngine;

impl Engine for CommandEngine {
    fn get_stage(&self) -> ExecutionStage {
        ExecutionStage::ExternalReview
    }

    fn get_language_support(&self) -> LanguageSupport {
        LanguageSupport::Any
    }

    fn select_reviewers(&self, context: &AuditContext, persona: &Persona, files: &FileList) -> ReviewerSelection {
        if persona.origin == ConfigOrigin::Repository && !context.permissions.full {
            return ReviewerSelection {
                reviewers: Vec::new(),
                skip_reason: Some(SkipReason::RequiresFullFlag),
                skipped_step: Some(format!("the command of the persona {}", persona.name)),
            };
        }

        let program_name = persona.command.first().and_then(|path| path.rsplit('/').next()).unwrap_or_default();
        ReviewerSelection::from_reviewer(Some(program_name.to_owned()), files.clone())
    }

    fn run_review<'a>(&'a self, task: ReviewTask, _name: &'a str) -> LocalBoxFuture<'a, Review> {
        Box::pin(async move { command::run_review(&task).await })
    }

    /// Without `paths`, the command may be a scanner that ignores some of the changed languages.
    fn has_unknown_scope(&self, persona: &Persona) -> bool {
        persona.paths.is_empty()
    }
}
