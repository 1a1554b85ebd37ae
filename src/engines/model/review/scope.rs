//! Decides which changed files a model may read, and which of them a persona reviews.

use std::sync::Arc;

use crate::change::FileChange;
use crate::config::Persona;
use crate::engines::task::AuditContext;

/// Returns the changed text files that the policy does not hide from models.
pub fn list_readable_files(context: &AuditContext) -> impl Iterator<Item = &Arc<FileChange>> {
    context.change.files.iter().filter(|file| is_readable(context, file))
}

/// Returns true if a model that runs `persona` reviews `file`, provided that its task includes the file.
pub fn is_reviewed_by_model(context: &AuditContext, persona: &Persona, file: &FileChange) -> bool {
    is_readable(context, file) && is_in_scope(persona, file)
}

/// Returns true if `persona` reviews files with the role of `file`.
pub fn is_in_scope(persona: &Persona, file: &FileChange) -> bool {
    persona.reads.is_empty() || persona.reads.contains(&file.get_role())
}

/// Returns false if the policy hides the file at `path` from models.
pub fn is_visible_to_models(context: &AuditContext, path: &str) -> bool {
    !context.config.policy.get_model_exclusions().iter().any(|globs| globs.matches(path))
}

fn is_readable(context: &AuditContext, file: &FileChange) -> bool {
    file.is_text() && is_visible_to_models(context, &file.path)
}
