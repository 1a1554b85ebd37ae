//! Finds migration steps that destroy data, fail on existing rows, lock a table or break the code that uses it.

mod frameworks;
mod history;
mod readers;
mod sql;
mod step;

use std::collections::{BTreeMap, BTreeSet};

use self::history::{MigrationHistory, is_unaffected_by_locks};
use self::step::{Action, MigrationStep};
use crate::analysis::index::SourceTree;
use crate::change::{FileChange, Role};
use crate::engines::checks::Diagnostic;
use crate::engines::checks::lines::format_excerpt;
use crate::engines::checks::migration_files::{is_migration, is_migration_path, is_rollback_or_squash, is_schema_dump};
use crate::engines::task::ReviewTask;
use crate::verdict::{LineRange, RelatedLocation, Side};

const MAX_LISTED_READERS: usize = 10;
/// Lowercase code with which a migration runs outside a transaction.
const NO_TRANSACTION_MARKERS: &[&str] =
    &["disable_ddl_transaction", "atomic = false", "no transaction", "notransaction", "transaction:false"];

/// A step that the change adds, with the path of its file.
type NewStep<'t> = (&'t str, MigrationStep);

pub fn find_unsafe_steps(task: &ReviewTask) -> Vec<Diagnostic> {
    let [base, head] = [Side::Base, Side::Head].map(|side| task.context.codebase.get_tree(side));
    let files: Vec<_> = task.files.iter().filter(|file| is_migration(file) || has_embedded_migration(file)).collect();
    // A step that the change only moves, as squashing does, has already been applied.
    let base_steps = files
        .iter()
        .filter(|file| file.before.is_some())
        .flat_map(|file| list_steps(base, file.get_path_on(Side::Base)));
    let applied_steps: BTreeSet<_> = base_steps.map(|step| (step.table, step.statement)).collect();

    let mut steps: Vec<NewStep<'_>> = Vec::new();
    for file in files {
        let is_new = |step: &MigrationStep| !applied_steps.contains(&(step.table.clone(), step.statement.clone()));
        steps.extend(list_steps(head, &file.path).into_iter().filter(is_new).map(|step| (file.path.as_str(), step)));
    }
    apply_earlier_steps(head, &mut steps);
    let steps = remove_steps_on_new_objects(&steps);

    let is_removal = |step: &MigrationStep| {
        let is_named = !step.table.is_empty() && !step.column.is_empty();
        matches!(step.action, Action::DropColumn | Action::RenameColumn) && is_named
    };
    let removals: Vec<_> = steps.iter().map(|(_, step)| step).filter(|step| is_removal(step)).collect();
    let mut readers = readers::find_readers(head, &removals).into_iter();

    let history = MigrationHistory::new(base);
    let mut reported_lines = BTreeSet::new();
    let mut diagnostics = Vec::new();
    for (path, step) in &steps {
        let readers = is_removal(step).then(|| readers.next()).flatten().unwrap_or_default();
        let diagnostic = describe_step(path, step, readers, &history);
        diagnostics.extend(
            diagnostic.filter(|diagnostic| reported_lines.insert((*path, step.line, diagnostic.rule_id.clone()))),
        );
    }
    diagnostics
}

/// Returns true if the change adds SQL that alters a table to a file that is not among the migrations.
fn has_embedded_migration(file: &FileChange) -> bool {
    let has_statement = |line: &str| {
        ["ALTER TABLE", "alter table", "CREATE INDEX", "CREATE UNIQUE INDEX"].iter().any(|start| line.contains(start))
    };
    let mut lines = (1..).zip(file.get_text(Side::Head).into_iter().flat_map(|text| text.lines()));
    file.get_role() == Role::Product
        && !is_schema_dump(&file.path)
        && !is_rollback_or_squash(&file.path)
        && lines
            .any(|(number, line)| has_statement(line) && file.changes_lines(Side::Head, LineRange::from_line(number)))
}

fn list_steps(tree: SourceTree<'_>, path: &str) -> Vec<MigrationStep> {
    if path.to_lowercase().ends_with(".sql") {
        return tree.read_text(path).map(|script| sql::find_steps_in_script(&script)).unwrap_or_default();
    }
    let has_calls = is_migration_path(path) || is_schema_dump(path);
    let mut steps = tree.load_file(path).map(|file| frameworks::find_steps(&file, has_calls)).unwrap_or_default();
    // Other code that computes the name of a table is a tool for any schema.
    steps.retain(|step| {
        has_calls || step.table.chars().all(|character| character.is_alphanumeric() || character == '_')
    });
    steps
}

/// Completes each step with what the steps before it in the change imply.
fn apply_earlier_steps(head: SourceTree<'_>, steps: &mut [NewStep<'_>]) {
    let has_transaction = |path: &str| {
        let text = head.read_text(path).unwrap_or_default().to_lowercase();
        !NO_TRANSACTION_MARKERS.iter().any(|marker| text.contains(marker))
    };
    let mut types = BTreeMap::new();
    let mut locked_tables = BTreeSet::new();
    let mut validated_tables = BTreeSet::new();
    for (path, MigrationStep { table, column, action, .. }) in steps {
        let key = (table.clone(), column.clone());
        match action {
            Action::AddColumn { data_type, .. } => drop(types.insert(key, data_type.clone())),
            Action::ChangeType { old_type, new_type, .. } => {
                *old_type = types.insert(key, Some(new_type.clone())).flatten().or(old_type.take());
            }
            Action::AddUnvalidatedConstraint => drop(locked_tables.insert((*path, table.clone()))),
            Action::Commit => locked_tables.clear(),
            Action::ValidateConstraint => {
                validated_tables.insert(table.clone());
                if locked_tables.contains(&(*path, table.clone())) && has_transaction(path) {
                    *action = Action::Lock("validates a constraint that the same transaction added");
                }
            }
            // A validated check proves that the column has no `NULL`, so the table is not read again.
            Action::SetNotNull if !validated_tables.contains(table) => *action = Action::Lock("searches it for `NULL`"),
            _ => {}
        }
    }
}

/// Keeps the steps that affect a table and a column which exist on base, and which the change does not put back.
fn remove_steps_on_new_objects<'t>(steps: &[NewStep<'t>]) -> Vec<NewStep<'t>> {
    let mut new_tables = BTreeSet::new();
    let mut new_columns = BTreeSet::new();
    // A table is rebuilt by creating another one and renaming that, or by renaming the old one out of the way.
    let is_created =
        |table: &str| steps.iter().any(|(_, step)| step.action == Action::CreateTable && step.table == table);
    let mut rebuilt_tables = BTreeSet::new();
    for (_, step) in steps {
        if let Action::RenameTable { new_name } = &step.action
            && is_created(&step.table)
        {
            rebuilt_tables.extend([&step.table, new_name]);
        }
    }

    let mut kept = Vec::new();
    for (index, (path, step)) in steps.iter().enumerate() {
        let is_new_table = new_tables.contains(&step.table) || rebuilt_tables.contains(&step.table);
        let key = (&step.table, &step.column);
        let is_kept = match step.action {
            Action::CreateTable => false,
            Action::DropColumn | Action::RenameColumn => !new_columns.contains(&key),
            _ => true,
        };
        new_tables.extend((step.action == Action::CreateTable).then_some(&step.table));
        new_columns
            .extend(matches!(step.action, Action::AddColumn { .. }).then_some(key).filter(|_| !step.column.is_empty()));
        let is_put_back = |(_, later): &NewStep<'_>| {
            matches!(later.action, Action::AddColumn { .. }) && (&later.table, &later.column) == key
        };
        if is_kept && !(is_new_table && !step.table.is_empty()) {
            let has_readers = matches!(step.action, Action::DropColumn | Action::RenameColumn);
            let column =
                if has_readers && steps[index..].iter().any(is_put_back) { String::new() } else { step.column.clone() };
            kept.push((*path, MigrationStep { column, ..step.clone() }));
        }
    }
    kept
}

fn describe_step(
    path: &str,
    step: &MigrationStep,
    mut readers: Vec<RelatedLocation>,
    history: &MigrationHistory<'_>,
) -> Option<Diagnostic> {
    let MigrationStep { table, column, .. } = step;
    let table = if table.is_empty() { "the table".into() } else { format!("`{table}`") };
    let ignores_locks = step.is_acknowledged || is_unaffected_by_locks(path);
    let (rule_id, consequence, is_uncertain) = match &step.action {
        Action::DropColumn | Action::RenameColumn if let Some(first) = readers.first() => (
            "removed-column-in-use",
            format!("removes `{column}`, which {}:{} still uses", first.file_path, first.line),
            false,
        ),
        Action::DropTable | Action::Truncate | Action::DropColumn => (
            "destructive-migration",
            "destroys data".into(),
            !is_migration_path(path) && step.action != Action::DropColumn,
        ),
        Action::RenameTable { .. } | Action::RenameColumn => {
            ("destructive-migration", "breaks code that still uses the old name".into(), true)
        }
        Action::AddColumn { lacks_value: true, .. } => (
            "required-column-without-default",
            format!("has no value for the rows of {table}, or for the inserts of the deployed code"),
            false,
        ),
        Action::ChangeType { .. } | Action::Rewrite(_) if step.is_acknowledged => return None,
        Action::ChangeType { old_type, new_type, is_explicit } => {
            let old_type = old_type.clone().or_else(|| history.find_column_type(path, step));
            let is_safe = old_type.as_ref().map_or(!is_explicit, |old_type| old_type.widens_to(new_type));
            let is_uncertain = old_type.is_none() && new_type.may_be_widening() && !history.avoids_locks();
            (!is_safe).then(|| {
                ("table-rewrite", format!("rewrites {table}, and blocks reads and writes until it ends"), is_uncertain)
            })?
        }
        Action::Rewrite(work) => (
            "table-rewrite",
            format!("{work} for each row of {table}, and blocks reads and writes until it ends"),
            !history.avoids_locks(),
        ),
        Action::Lock(work) if !ignores_locks => {
            ("table-lock", format!("blocks writes to {table} while it {work}"), !history.avoids_locks())
        }
        _ => return None,
    };

    readers.truncate(MAX_LISTED_READERS);
    let message = format!("`{}` {consequence}.", format_excerpt(&step.statement));
    let diagnostic = Diagnostic::new(rule_id, path, Side::Head, LineRange::from_line(step.line), message);
    Some(Diagnostic { is_uncertain, related: readers, ..diagnostic })
}
