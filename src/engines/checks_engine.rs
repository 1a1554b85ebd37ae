//! Runs a persona's built-in rules.

use std::sync::Arc;

use futures_util::future::LocalBoxFuture;

use super::engine::{CRASH_MESSAGE, Engine, ExecutionStage, FileList, LanguageSupport, ReviewerSelection};
use crate::config::Persona;
use crate::engines::checks::{RuleSet, dependencies};
use crate::engines::task::{AuditContext, Review, ReviewTask};

pub struct ChecksEngine {
    pub checks: Arc<RuleSet>,
}

impl Engine for ChecksEngine {
    fn get_stage(&self) -> ExecutionStage {
        ExecutionStage::BuiltInChecks
    }

    fn get_language_support(&self) -> LanguageSupport {
        LanguageSupport::BuiltIn
    }

    fn select_reviewers(&self, context: &AuditContext, persona: &Persona, files: &FileList) -> ReviewerSelection {
        let excluded_paths = &context.config.policy.paths.exclude;
        let promoted_files = context.change.promoted_files.iter();
        let promoted_files =
            promoted_files.filter(|file| persona.covers_path(&file.path) && !excluded_paths.matches(&file.path));
        let checked_files: FileList = files
            .iter()
            .chain(promoted_files)
            .filter(|file| self.checks.has_rule_for(persona, file))
            .cloned()
            .collect();

        if checked_files.is_empty() {
            return ReviewerSelection::default();
        }
        ReviewerSelection::from_reviewer(None, checked_files)
    }

    fn run_review<'a>(&'a self, task: ReviewTask, _name: &'a str) -> LocalBoxFuture<'a, Review> {
        let checks = Arc::clone(&self.checks);
        Box::pin(async move {
            let result = tokio::task::spawn_blocking(move || checks.run_review(&task)).await;
            result.unwrap_or_else(|_| Review::from_failure(CRASH_MESSAGE))
        })
    }

    fn list_skipped_steps(&self, context: &AuditContext) -> Vec<String> {
        dependencies::list_skipped_steps(context)
    }

    fn is_cheap_to_repeat(&self) -> bool {
        true
    }
}
