//! Runs dynamic verification: the syntax check and the tests.

use futures_util::future::LocalBoxFuture;

use super::engine::{Engine, ExecutionStage, FileList, LanguageSupport, ReviewerSelection};
use crate::config::Persona;
use crate::engines::dynamic;
use crate::engines::task::{AuditContext, Review, ReviewTask};

pub struct DynamicEngine {
    pub options: dynamic::DynamicOptions,
}

impl Engine for DynamicEngine {
    fn get_stage(&self) -> ExecutionStage {
        ExecutionStage::DynamicVerification
    }

    fn get_language_support(&self) -> LanguageSupport {
        LanguageSupport::None
    }

    fn select_reviewers(&self, _context: &AuditContext, _persona: &Persona, files: &FileList) -> ReviewerSelection {
        ReviewerSelection::from_reviewer(None, files.clone())
    }

    fn run_review<'a>(&'a self, task: ReviewTask, _name: &'a str) -> LocalBoxFuture<'a, Review> {
        Box::pin(async move { dynamic::review_change(&task, &self.options).await })
    }

    /// Each test run has its own timeout, and one review may need several runs.
    fn get_timeout_seconds(&self, _context: &AuditContext) -> Option<u64> {
        None
    }

    fn list_skipped_steps(&self, context: &AuditContext) -> Vec<String> {
        dynamic::list_skipped_steps(context, &self.options)
    }

    /// The syntax check is part of coverage, so policy cannot disable this engine.
    fn is_required(&self) -> bool {
        true
    }

    fn is_shardable(&self) -> bool {
        false
    }
}
