//! What the migrations on base show: the types of columns, and whether the project avoids locks.

use std::cell::OnceCell;

use super::list_steps;
use super::step::{Action, ColumnType, MigrationStep};
use crate::analysis::index::SourceTree;
use crate::engines::checks::migration_files::{is_migration_path, is_schema_dump};
use crate::paths::{count_shared_directories, get_file_name};

/// Lowercase code that only someone who avoids locks writes.
const LOCK_FREE_MARKERS: &[&str] =
    &["concurrently", "not valid", "notvalid", "validate: false", "lock_timeout", "safety_assured"];
/// Databases that build an index without blocking writes, or that have only one writer.
const UNAFFECTED_DATABASES: &[&str] = &["mysql", "mariadb", "sqlite"];

pub struct MigrationHistory<'a> {
    tree: SourceTree<'a>,
    /// The path and lowercase text of each migration and schema dump, ordered by path.
    files: OnceCell<Vec<(String, String)>>,
}

impl<'a> MigrationHistory<'a> {
    pub fn new(tree: SourceTree<'a>) -> Self {
        Self { tree, files: OnceCell::new() }
    }

    fn get_files(&self) -> &[(String, String)] {
        self.files.get_or_init(|| {
            let is_selected = |path: &str| is_migration_path(path) || is_schema_dump(path);
            let mut files =
                self.tree.scan_texts(is_selected, |path, text| Some((path.to_owned(), text.to_lowercase())));
            // The digits in a name count as one number, so that `V10` follows `V9`.
            let get_version = |path: &str| {
                get_file_name(path)
                    .split(|c: char| !c.is_ascii_digit())
                    .filter_map(|digits| digits.parse::<u128>().ok())
                    .collect::<Vec<_>>()
            };
            files.sort_by_cached_key(|(path, _)| (is_schema_dump(path), get_version(path), path.clone()));
            files
        })
    }

    pub fn avoids_locks(&self) -> bool {
        self.get_files().iter().any(|(_, text)| LOCK_FREE_MARKERS.iter().any(|marker| text.contains(marker)))
    }

    /// Returns the type that the column of `step`, which is in the migration at `path`, had last.
    pub fn find_column_type(&self, path: &str, step: &MigrationStep) -> Option<ColumnType> {
        let mentions_column = |(_, text): &&(String, String)| text.contains(&step.column) && text.contains(&step.table);
        let files: Vec<_> = self.get_files().iter().filter(mentions_column).map(|(path, _)| path).collect();
        // Another directory may be for another database or application.
        let nearest = files.iter().map(|other| count_shared_directories(other, path)).max()?;
        let files = files
            .into_iter()
            .rev()
            .filter(|other| count_shared_directories(other, path) == nearest || is_schema_dump(other));

        let mut steps = files.flat_map(|path| list_steps(self.tree, path).into_iter().rev());
        steps.find_map(|old| match old.action {
            _ if (&old.table, &old.column) != (&step.table, &step.column) => None,
            Action::AddColumn { data_type, .. } => Some(data_type),
            Action::ChangeType { new_type, .. } => Some(Some(new_type)),
            _ => None,
        })?
    }
}

/// Returns true if the path of a migration names a database whose locks are no concern.
pub fn is_unaffected_by_locks(path: &str) -> bool {
    UNAFFECTED_DATABASES.iter().any(|name| path.to_lowercase().contains(name))
}
