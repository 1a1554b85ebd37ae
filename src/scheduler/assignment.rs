//! The unit of work that the planner creates and the runner executes.

use std::sync::Arc;

use crate::config::Persona;
use crate::engines::task::{AuditContext, ReviewTask};
use crate::engines::{Engine, EngineRegistry, FileList};
use crate::record::Reviewer;
use crate::verdict::SkippedFile;

/// One reviewer and its files in one shard.
pub struct Assignment {
    pub reviewer: Reviewer,
    pub persona: Arc<Persona>,
    /// One-based.
    pub shard_index: usize,
    pub files: FileList,
    /// Code files that only commands without `paths` read. They count as unreviewed if this reviewer reports a
    /// scanner's mandate, because a scanner may not support their language.
    pub unconfirmed_files: Vec<SkippedFile>,
}

impl Assignment {
    /// Returns this reviewer's task, with no previous findings.
    pub fn to_task(&self, context: &Arc<AuditContext>) -> ReviewTask {
        ReviewTask {
            context: Arc::clone(context),
            persona: Arc::clone(&self.persona),
            files: self.files.clone(),
            previous_findings: Vec::new(),
        }
    }

    pub(super) fn get_engine<'a>(&self, engines: &'a EngineRegistry) -> &'a dyn Engine {
        engines.get_engine(self.reviewer.engine.kind)
    }
}
