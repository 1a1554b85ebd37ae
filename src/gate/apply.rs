//! Performs planned writes on the forge.

use super::write::{OptionalCategory, Write};
use crate::forge::{Error, Forge, PullRequest};

/// The results of the writes of one publish.
#[derive(Debug, Default)]
pub struct WriteLog {
    pub completed: Vec<String>,
    pub warnings: Vec<String>,
    /// True once the summary stores the new ruling.
    pub is_ruling_stored: bool,
    failed_categories: Vec<OptionalCategory>,
}

impl WriteLog {
    /// Converts a refused or rejected request of `category` into a warning, and returns any other error.
    pub fn tolerate_rejection(&mut self, category: OptionalCategory, error: Error) -> Result<(), Error> {
        if !error.is_access_denied() && !matches!(error, Error::Rejected { .. }) {
            return Err(error);
        }
        self.warnings.push(format!("{}: {error}", category.describe_failure()));
        self.failed_categories.push(category);
        Ok(())
    }
}

/// Performs `writes` in order, and stops at the first error that is not tolerated.
pub async fn apply_writes(
    forge: &dyn Forge,
    pull: &PullRequest,
    writes: &[Write],
    log: &mut WriteLog,
) -> Result<(), Error> {
    for write in writes {
        let category = write.optional_category();
        if category.is_some_and(|category| log.failed_categories.contains(&category)) {
            continue;
        }
        match (apply_write(forge, pull, write).await, category) {
            (Ok(()), _) => {
                log.is_ruling_stored |= matches!(write, Write::SaveSummary { .. });
                log.completed.push(write.describe());
            }
            (Err(error), Some(category)) => log.tolerate_rejection(category, error)?,
            (Err(error), None) => return Err(error),
        }
    }
    Ok(())
}

async fn apply_write(forge: &dyn Forge, pull: &PullRequest, write: &Write) -> Result<(), Error> {
    match write {
        Write::SetStatus { pull, commit, status } => forge.set_status(pull, commit, status).await,
        Write::SaveSummary { comment_id: Some(id), body } => forge.edit_comment(pull, *id, body).await,
        Write::SaveSummary { comment_id: None, body } => forge.create_comment(pull, body).await,
        Write::DeleteSummary { comment_id } => forge.delete_comment(pull, *comment_id).await,
        Write::CreateLabel(label) => forge.create_label(label).await,
        Write::AddLabel(label) => forge.add_label(pull, label).await,
        Write::RemoveLabel(name) => forge.remove_label(pull, name).await,
        Write::OpenThreads { heading, drafts } => forge.open_threads(pull, heading, drafts).await,
        Write::EditThread { thread, body, .. } => forge.edit_thread(pull, thread, body).await,
        Write::CloseThread { thread, body, .. } => {
            if !thread.resolved {
                forge.resolve_thread(pull, thread).await?;
            }
            forge.edit_thread(pull, thread, body).await
        }
        Write::DeleteThread(thread) => forge.delete_thread(pull, thread).await,
    }
}
