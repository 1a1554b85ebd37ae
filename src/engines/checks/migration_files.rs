//! Recognizes database migrations by their paths.

use crate::change::{FileChange, Role};
use crate::paths::{get_directory, get_file_name, get_stem};

const TOOL_DIRECTORIES: [&str; 4] = ["alembic", "drizzle", "flyway", "changelog"];
const ROLLBACK_WORDS: [&str; 3] = ["down", "undo", "rollback"];

/// Returns true if `file` is a forward migration in product code.
pub fn is_migration(file: &FileChange) -> bool {
    is_migration_path(&file.path) && file.get_role() == Role::Product
}

pub fn is_migration_path(path: &str) -> bool {
    let lowercase_path = path.to_lowercase();
    let is_tool_directory = |segment: &str| segment.contains("migrat") || TOOL_DIRECTORIES.contains(&segment);
    let is_in_migration_directory = get_directory(&lowercase_path).split('/').any(is_tool_directory);
    (is_in_migration_directory || get_stem(&lowercase_path) == "migrations")
        && !is_rollback_or_squash(path)
        && !is_schema_dump(path)
}

/// Returns true for a file that describes the whole schema, as the migrations leave it.
pub fn is_schema_dump(path: &str) -> bool {
    let file_name = get_file_name(path).to_lowercase();
    ["schema.rb", "schema.sql", "structure.sql", "dump.sql", "snapshot.cs", ".designer.cs"]
        .iter()
        .any(|end| file_name.ends_with(end))
        && !file_name.starts_with(|first: char| first.is_ascii_digit() && !file_name.ends_with(".cs"))
}

pub fn is_rollback_or_squash(path: &str) -> bool {
    let file_name = get_file_name(path).to_lowercase();
    let words: Vec<&str> = file_name.split(['.', '_', '-']).collect();
    let stem_ends = [words.first(), words.iter().rev().nth(1)];
    // Flyway names its undo scripts `U6__name.sql`.
    let is_flyway_undo = file_name.contains("__")
        && file_name.strip_prefix('u').is_some_and(|version| version.starts_with(|c: char| c.is_ascii_digit()));

    stem_ends.into_iter().flatten().any(|word| ROLLBACK_WORDS.contains(word))
        || words.contains(&"squashed")
        || file_name.contains(".undo.")
        || is_flyway_undo
}
