//! Presents code that a file name does not reveal as files of their own: the scripts of a page, and `#!` scripts.

use std::sync::Arc;

use super::task::{AuditContext, ReviewTask};
use crate::change::{Change, FileChange, Role, TreeEntry};
use crate::syntax::file_type::find_embedded_code;
use crate::verdict::Side;

/// Precedes the extension in the path of embedded code.
const MARKER: &str = "\u{1}.";

/// Returns the path of the real file behind a file of [`ReviewTask::derive_embedded_task`].
pub fn get_real_path(path: &str) -> &str {
    path.rsplit_once(MARKER).map_or(path, |(real_path, _)| real_path)
}

impl ReviewTask {
    /// Returns this task for the changed code that its files embed, or `None` if there is none.
    ///
    /// Each file has the lines of the real one. Use [`get_real_path`] on the paths in the results.
    pub fn derive_embedded_task(&self) -> Option<Self> {
        let context = self.context.embedded_context.get_or_init(|| create_context(&self.context)).clone()?;
        let is_selected = |file: &&Arc<FileChange>| self.files.iter().any(|own| own.path == get_real_path(&file.path));
        let files = context.change.files.iter().filter(is_selected).cloned().collect();
        Some(Self { context, files, persona: Arc::clone(&self.persona), previous_findings: Vec::new() })
    }
}

fn create_context(context: &AuditContext) -> Option<Arc<AuditContext>> {
    let files: Vec<FileChange> = context.change.files.iter().filter_map(|file| extract_change(file)).collect();
    if files.is_empty() {
        return None;
    }
    let [base, head] = [Side::Base, Side::Head].map(|side| {
        let entries = files
            .iter()
            .map(|file| (file.path.clone(), if side.is_head() { &file.after } else { &file.before }.clone()));
        context.change.get_tree(side).with_overlay(entries)
    });
    let is_product = |file: &&FileChange| context.change.get_role(get_real_path(&file.path)) == Role::Product;
    let product_paths = files.iter().filter(is_product).map(|file| file.path.clone()).collect();

    let mut change = Change::new(base, head, files);
    change.promote_to_product(&product_paths, &product_paths);
    Some(AuditContext::new(change, context.config.clone(), context.permissions, context.records_directory.clone()))
}

fn extract_change(file: &FileChange) -> Option<FileChange> {
    let [base, head] =
        [Side::Base, Side::Head].map(|side| find_embedded_code(file.get_path_on(side), file.get_text(side)?));
    let (language, _) = head.as_ref().or(base.as_ref()).filter(|_| base != head && !file.hunks_only)?;
    let path = format!("{}{MARKER}{}", file.path, language.get_definition().extensions.first()?);
    let [before, after] = [base, head].map(|code| Some(TreeEntry::from_bytes(code?.1.as_bytes())));
    Some(FileChange::new(path, None, before, after))
}
