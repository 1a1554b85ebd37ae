//! Finds columns that a migration adds without an index, although queries will look rows up by them.
//!
//! Statements are matched as text, so SQL inside a string literal is analyzed too.

mod patterns;

use std::collections::BTreeSet;

use self::patterns::{COLUMNS, FILTERS, FOREIGN_KEYS, INDEXES, NameMatcher, TABLES};
use super::line_counter::LineCounter;
use super::migration_files::is_migration;
use super::{CheckOutput, Diagnostic};
use crate::change::{Change, FileChange, Role};
use crate::engines::task::ReviewTask;
use crate::verdict::{LineRange, RelatedLocation, Side};

/// The maximum number of existing schema files that are searched for an index.
const MAX_SCHEMA_FILES: usize = 200;
/// The maximum distance between a filter and the preceding name of its table or model.
const MAX_CONTEXT_BYTES: usize = 200;
/// Normalized names of columns with few distinct values, where an index rarely helps.
const LOW_CARDINALITY_COLUMNS: [&str; 6] = ["type", "kind", "status", "state", "role", "deletedat"];
/// Lowercase substrings of the line that starts the rollback section of a migration.
const ROLLBACK_MARKERS: &str =
    "def down,def self.down,async down,down:,exports.down,function down,goose down,migrate:down";

struct Column {
    table: String,
    name: String,
    line: u32,
}

impl Column {
    fn is_same_column(&self, other: &Self) -> bool {
        self.table.eq_ignore_ascii_case(&other.table) && normalize_name(&self.name) == normalize_name(&other.name)
    }

    fn is_in(&self, columns: &[Self]) -> bool {
        columns.iter().any(|column| column.is_same_column(self))
    }
}

/// A query condition that the change adds.
struct QueryFilter {
    /// The normalized column name.
    column_name: String,
    /// The preceding code, in lowercase and without underscores.
    context: String,
    location: RelatedLocation,
}

impl QueryFilter {
    fn needs_index_on(&self, column: &Column) -> bool {
        let table = column.table.replace('_', "").to_ascii_lowercase();
        let table_stem = table.strip_suffix("ies").unwrap_or(table.trim_end_matches(['e', 's']));
        self.column_name == normalize_name(&column.name)
            && self.context.contains(table_stem)
            && !LOW_CARDINALITY_COLUMNS.contains(&self.column_name.as_str())
    }
}

pub fn find_unindexed_columns(task: &ReviewTask) -> CheckOutput {
    let migrations = task.files.iter().filter(|file| is_migration(file));
    let mut diagnostics: Vec<Diagnostic> =
        migrations.flat_map(|file| check_migration(&task.context.change, file)).collect();
    diagnostics.dedup_by(|left, right| left.path == right.path && left.message == right.message);
    CheckOutput::from_diagnostics(diagnostics)
}

fn check_migration(change: &Change, file: &FileChange) -> Vec<Diagnostic> {
    let Some(head_source) = file.get_text(Side::Head).map(|text| extract_forward_section(text)) else {
        return Vec::new();
    };
    let base_source = file.get_text(Side::Base).map(|text| extract_forward_section(text)).unwrap_or_default();

    let foreign_keys = find_added_foreign_keys(&base_source, &head_source);
    let mut other_columns = find_added_columns(&base_source, &head_source, &COLUMNS);
    other_columns.retain(|column| !column.is_in(&foreign_keys));
    let filters = if other_columns.is_empty() { Vec::new() } else { find_added_filters(change) };

    let mut candidates: Vec<(Column, Option<&QueryFilter>)> = Vec::new();
    // MySQL indexes every foreign key automatically.
    if !is_mysql(file, &head_source) {
        candidates.extend(foreign_keys.into_iter().map(|foreign_key| (foreign_key, None)));
    }
    for column in other_columns {
        if let Some(filter) = filters.iter().find(|filter| filter.needs_index_on(&column)) {
            candidates.push((column, Some(filter)));
        }
    }
    if candidates.is_empty() {
        return Vec::new();
    }

    let column_names: Vec<&str> = candidates.iter().map(|(column, _)| column.name.as_str()).collect();
    let indexed_columns = find_indexed_columns(change, &column_names);
    let unindexed = candidates.iter().filter(|(column, _)| !column.is_in(&indexed_columns));
    unindexed.map(|(column, filter)| build_diagnostic(file, column, *filter)).collect()
}

/// `filter` is the query that needs the index, or `None` if `column` is a foreign key.
fn build_diagnostic(file: &FileChange, column: &Column, filter: Option<&QueryFilter>) -> Diagnostic {
    let Column { table, name, line } = column;
    let (rule_id, message) = match filter {
        None => ("unindexed-foreign-key", format!("The foreign key `{table}.{name}` has no index.")),
        Some(_) => ("unindexed-filter-column", format!("`{table}.{name}` has no index, and new code filters by it.")),
    };
    let mut diagnostic = Diagnostic::new(rule_id, &file.path, Side::Head, LineRange::from_line(*line), message);
    diagnostic.related.extend(filter.map(|filter| filter.location.clone()));
    diagnostic
}

/// Returns `source` up to its rollback section, with comments removed and line numbers preserved.
fn extract_forward_section(source: &str) -> String {
    let starts_rollback = |line: &str| {
        let line = line.to_ascii_lowercase();
        ROLLBACK_MARKERS.split(',').any(|marker| line.contains(marker))
    };
    source.lines().take_while(|line| !starts_rollback(line)).flat_map(|line| [strip_comment(line), "\n"]).collect()
}

fn strip_comment(line: &str) -> &str {
    let is_comment_line = ["#", "//"].iter().any(|prefix| line.trim_start().starts_with(prefix));
    if is_comment_line { "" } else { line.split("--").next().unwrap_or(line) }
}

fn is_mysql(file: &FileChange, source: &str) -> bool {
    let text = format!("{} {source}", file.path).to_ascii_lowercase();
    ["mysql", "mariadb", "innodb", "auto_increment", "table `"].iter().any(|marker| text.contains(marker))
}

fn find_added_foreign_keys(base_source: &str, head_source: &str) -> Vec<Column> {
    let mut foreign_keys = find_added_columns(base_source, head_source, &FOREIGN_KEYS);

    // The index of a polymorphic reference starts with its type column.
    let is_polymorphic =
        |key: &Column| head_source.lines().nth(key.line as usize - 1).is_some_and(|line| line.contains("polymorphic"));
    // A constraint that is dropped and recreated is not a new foreign key.
    let drop_statements: Vec<&str> =
        head_source.lines().filter(|line| line.to_ascii_lowercase().contains("drop constraint")).collect();
    let is_recreated =
        |key: &Column| drop_statements.iter().any(|line| line.contains(&key.table) && line.contains(&key.name));

    foreign_keys.retain(|key| !is_polymorphic(key) && !is_recreated(key));
    foreign_keys
}

fn find_added_columns(base_source: &str, head_source: &str, matcher: &NameMatcher) -> Vec<Column> {
    let base_columns = find_columns(base_source, matcher);
    let mut columns = find_columns(head_source, matcher);
    columns.retain(|column| !column.is_in(&base_columns));
    columns
}

/// Returns the columns that `matcher` captures in `source`. Each belongs to the nearest preceding table.
fn find_columns(source: &str, matcher: &NameMatcher) -> Vec<Column> {
    let tables = TABLES.find_names(source);
    let mut line_counter = LineCounter::new(source, 1);

    let to_column = |(offset, name): (usize, &str)| {
        let preceding_count = tables.partition_point(|(table_offset, _)| *table_offset < offset);
        let (_, table) = tables[..preceding_count].last()?;
        let is_keyword = ["constraint", "foreign"].iter().any(|keyword| name.eq_ignore_ascii_case(keyword));
        let line = line_counter.advance_to(offset);
        (!is_keyword).then(|| Column { table: table.to_string(), name: name.to_owned(), line })
    };
    matcher.find_names(source).into_iter().filter_map(to_column).collect()
}

/// Returns the leading column of each index in the changed migrations and in schema files that mention `column_names`.
fn find_indexed_columns(change: &Change, column_names: &[&str]) -> Vec<Column> {
    let is_schema_path = |path: &str| ["migrat", "schema", "alembic", ".sql"].iter().any(|part| path.contains(part));
    let search_results = change.head.search_lines(column_names, is_schema_path).unwrap_or_default();
    let schema_paths: BTreeSet<&str> = search_results.iter().map(|result| result.path.as_str()).collect();

    let newest_paths = schema_paths.into_iter().rev().take(MAX_SCHEMA_FILES);
    let changed_paths = change.files.iter().filter(|file| is_migration(file)).map(|file| file.path.as_str());
    let paths: BTreeSet<&str> = newest_paths.chain(changed_paths).collect();

    let sources = paths.into_iter().filter_map(|path| change.read_text(Side::Head, path));
    sources.flat_map(|source| find_columns(&extract_forward_section(&source), &INDEXES)).collect()
}

/// Returns the query filters on changed lines of product code.
fn find_added_filters(change: &Change) -> Vec<QueryFilter> {
    let mut filters = Vec::new();
    for file in change.files.iter().filter(|file| file.get_role() == Role::Product && !is_migration(file)) {
        let source = file.get_text(Side::Head).map_or("", |text| text);
        let mut line_counter = LineCounter::new(source, 1);

        for (offset, name) in FILTERS.find_names(source) {
            let line = line_counter.advance_to(offset);
            if !file.changes_lines(Side::Head, LineRange::from_line(line)) {
                continue;
            }
            let context_start = source.floor_char_boundary(offset.saturating_sub(MAX_CONTEXT_BYTES));
            filters.push(QueryFilter {
                column_name: normalize_name(name.split("__").next().unwrap_or(name)),
                context: source[context_start..offset].replace('_', "").to_ascii_lowercase(),
                location: RelatedLocation { file_path: file.path.clone(), line, note: "filters by it".into() },
            });
        }
    }
    filters
}

/// Maps `author_id`, `authorId` and the reference `author` to the same name.
fn normalize_name(column_name: &str) -> String {
    let stem = column_name.strip_suffix("_id").or(column_name.strip_suffix("Id")).unwrap_or(column_name);
    stem.replace('_', "").to_ascii_lowercase()
}
