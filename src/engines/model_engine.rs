//! Runs a persona with each of its language models.

use futures_util::future::LocalBoxFuture;

use super::engine::{Engine, ExecutionStage, FileList, LanguageSupport, ReviewerSelection, ReviewerSpec, SkipReason};
use crate::change::FileChange;
use crate::config::{ConfigOrigin, Persona};
use crate::engines::model::{self, ModelClient};
use crate::engines::task::{AuditContext, Review, ReviewTask};
use crate::verdict::EngineKind;

pub struct ModelEngine {
    pub models: ModelClient,
}

impl Engine for ModelEngine {
    fn get_stage(&self) -> ExecutionStage {
        ExecutionStage::ExternalReview
    }

    fn get_language_support(&self) -> LanguageSupport {
        LanguageSupport::Any
    }

    fn select_reviewers(&self, context: &AuditContext, persona: &Persona, files: &FileList) -> ReviewerSelection {
        let model_names = self.models.select_reviewer_models(context, persona);
        let reviewers = model_names.into_iter().map(|name| ReviewerSpec { name: Some(name), files: files.clone() });

        let has_built_in_rules =
            persona.origin == ConfigOrigin::BuiltIn && persona.engines.contains(&EngineKind::Checks);
        let skip_reason = if self.models.is_available() {
            Some(SkipReason::NotNeeded)
        } else if has_built_in_rules {
            None
        } else {
            Some(SkipReason::NoModel)
        };

        ReviewerSelection { reviewers: reviewers.collect(), skip_reason, skipped_step: None }
    }

    fn run_review<'a>(&'a self, task: ReviewTask, name: &'a str) -> LocalBoxFuture<'a, Review> {
        Box::pin(async move { self.models.run_review(&task, name).await })
    }

    fn prepare_review(&self, task: &ReviewTask, name: &str) {
        self.models.prepare_review(task, name);
    }

    fn list_skipped_steps(&self, _context: &AuditContext) -> Vec<String> {
        self.models.list_skipped_steps()
    }

    fn list_notices(&self, context: &AuditContext) -> Vec<String> {
        self.models.list_notices(context)
    }

    fn reads_file(&self, context: &AuditContext, persona: &Persona, file: &FileChange) -> bool {
        model::is_reviewed_by_model(context, persona, file)
    }
}
