//! The write operations that the gate performs on a forge.

use crate::forge::{Label, PullRequest, Status, Thread, ThreadDraft};
use crate::text;

#[derive(Debug, Clone, PartialEq)]
pub enum Write {
    /// `pull` supplies the link, and on GitLab the pipeline.
    SetStatus {
        pull: Box<PullRequest>,
        commit: String,
        status: Status,
    },
    /// Creates the summary if `comment_id` is `None`.
    SaveSummary {
        comment_id: Option<u64>,
        body: String,
    },
    DeleteSummary {
        comment_id: u64,
    },
    CreateLabel(Label),
    AddLabel(Label),
    RemoveLabel(String),
    OpenThreads {
        heading: String,
        drafts: Vec<ThreadDraft>,
    },
    EditThread {
        thread: Thread,
        issue_id: String,
        body: String,
    },
    /// Resolves the thread, and replaces its first comment with `body`.
    CloseThread {
        thread: Thread,
        issue_id: String,
        body: String,
    },
    DeleteThread(Thread),
}

impl Write {
    /// Describes the completed write for the terminal.
    pub fn describe(&self) -> String {
        match self {
            Self::SetStatus { commit, .. } => format!("the status of {commit:.7}"),
            Self::SaveSummary { .. } => "the summary".into(),
            Self::DeleteSummary { .. } => "removed a second summary".into(),
            Self::CreateLabel(label) => format!("created {}", label.name),
            Self::AddLabel(label) => format!("added {}", label.name),
            Self::RemoveLabel(name) => format!("removed {name}"),
            Self::OpenThreads { drafts, .. } => text::format_count(drafts.len(), "inline comment"),
            Self::EditThread { issue_id, .. } => format!("reworded the comment on {issue_id}"),
            Self::CloseThread { issue_id, .. } => format!("closed the thread on {issue_id}"),
            Self::DeleteThread(_) => "removed a duplicate inline comment".into(),
        }
    }

    /// Returns the category of a write that only displays the gate state. The forge may reject such a write.
    pub fn optional_category(&self) -> Option<OptionalCategory> {
        match self {
            Self::SetStatus { .. } | Self::SaveSummary { .. } | Self::DeleteSummary { .. } => None,
            Self::CreateLabel(_) => Some(OptionalCategory::LabelDefinition),
            Self::AddLabel(_) | Self::RemoveLabel(_) => Some(OptionalCategory::Labels),
            Self::OpenThreads { .. } | Self::EditThread { .. } | Self::CloseThread { .. } => {
                Some(OptionalCategory::Threads)
            }
            Self::DeleteThread(_) => Some(OptionalCategory::Duplicates),
        }
    }
}

/// After the forge rejects one write of a category, the remaining writes of that category are skipped.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OptionalCategory {
    LabelDefinition,
    Labels,
    Threads,
    Duplicates,
}

impl OptionalCategory {
    pub fn describe_failure(self) -> &'static str {
        match self {
            Self::LabelDefinition => "Could not create the override label",
            Self::Labels => "Could not set the label",
            Self::Threads => "Could not comment inline, so those issues are in the summary only",
            Self::Duplicates => "Could not remove a duplicate inline comment",
        }
    }
}
