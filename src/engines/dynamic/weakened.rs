//! Runs base's version of the tests and runner settings that the change edits against the new code.

use super::compare::{self, FailureKind, TestFailure};
use super::report::{DynamicReport, WEAKENED_TEST_RULE};
use super::suite::{TestRun, TestSuite};
use super::{excerpt, findings, messages, runner_settings};
use crate::analysis::language::get_inline_tests;
use crate::change::{Change, FileChange, Role, TreeSnapshot};
use crate::engines::task::AuditContext;
use crate::paths::get_file_name;
use crate::sandbox;
use crate::syntax::node::Node;
use crate::verdict::{Finding, Side};

/// Reports the base tests that fail against head's code. `head_run` and `base_run` used each side's own tests.
pub async fn check_weakened_tests(
    report: &mut DynamicReport,
    context: &AuditContext,
    suite: &TestSuite<'_>,
    head_snapshot: &TreeSnapshot,
    head_run: &TestRun,
    base_run: Option<&TestRun>,
) -> Result<(), sandbox::Error> {
    let change = &*context.change;
    let Some(snapshot) = restore_base_tests(context, head_snapshot, &suite.command)? else { return Ok(()) };
    let first_run = suite.run_tests(&snapshot).await?;
    if first_run.is_passing() {
        return Ok(());
    }

    let rerun_suite = if first_run.has_exceeded_limit() {
        suite.with_timeout_from(base_run.unwrap_or(head_run))
    } else {
        suite.clone()
    };
    let base_runs = [match base_run {
        Some(run) => run.clone(),
        None => suite.run_tests(&change.base.to_snapshot()?).await?,
    }];
    let mut runs = vec![first_run];
    if !find_concealed_failures(&runs, &base_runs, head_run).is_empty() {
        runs.push(rerun_suite.run_tests(&snapshot).await?);
    }

    for group in findings::group_by_file(&find_concealed_failures(&runs, &base_runs, head_run)) {
        let output = excerpt::extract_tail(change, group[0].get_output());
        report.add_reproduced_finding(build_weakened_finding(change, &group), &suite.command, output);
    }
    Ok(())
}

/// Returns the regressions in `runs`, except those that also fail in `head_run` and so are reported already.
fn find_concealed_failures<'a>(runs: &'a [TestRun], base_runs: &[TestRun], head_run: &TestRun) -> Vec<TestFailure<'a>> {
    let mut failures = compare::classify_failures(None, runs, base_runs);
    failures.retain(|failure| {
        let passes_on_head = match failure.test {
            Some((name, test)) => compare::infer_pass(head_run, name, test, || true),
            None => Some(head_run.is_passing()),
        };
        matches!(failure.kind, FailureKind::Regression | FailureKind::Unconfirmed) && passes_on_head != Some(false)
    });
    failures
}

fn build_weakened_finding(change: &Change, group: &[TestFailure]) -> Finding {
    let description = format!(
        "The change edits, deletes or switches off tests that it would break. As written on base, {}",
        messages::describe_failures(change, group, "against the new code")
    );
    let mut finding = findings::build_finding(change, &group[0], WEAKENED_TEST_RULE, &description);
    finding.category = Some("tests".into());
    finding.may_be_intended = true;
    finding.related_locations.clear();

    // The finding has no path yet when the change deletes or renames the test file.
    if finding.get_path().is_none()
        && let Some(file) = group[0].get_test_case().and_then(|test| change.find_file(test.file.as_ref()?))
    {
        finding.file_path = file.path.clone();
    }
    finding
}

/// Returns `head_snapshot` with base's tests and runner settings, or `None` when that equals head or base.
fn restore_base_tests(
    context: &AuditContext,
    head_snapshot: &TreeSnapshot,
    test_command: &str,
) -> Result<Option<TreeSnapshot>, sandbox::Error> {
    let is_settings_file = |file: &FileChange| runner_settings::is_settings_file(file.get_path_on(Side::Base));
    let (test_files, other_files): (Vec<&FileChange>, Vec<&FileChange>) =
        context.change.files.iter().map(|file| &**file).partition(|file| {
            file.get_role_on(Side::Base) == Role::Test
                || is_settings_file(file)
                || runner_settings::is_entry_script(&file.path, test_command)
        });

    // Even a new settings file can disable existing tests.
    let selects_tests = |file: &FileChange| is_settings_file(file) || get_file_name(&file.path) == "conftest.py";
    let edits_tests = test_files.iter().any(|file| file.before.is_some())
        || context.change.files.iter().any(|file| selects_tests(file));
    let restored_sources: Vec<_> = other_files
        .iter()
        .filter_map(|file| Some((&file.path, restore_test_section(context, file, test_command)?)))
        .collect();
    let edits_code = other_files.iter().any(|file| file.get_role() != Role::Docs);
    if !edits_code || !edits_tests && restored_sources.is_empty() {
        return Ok(None);
    }

    let base_snapshot = context.change.base.to_snapshot()?;
    let mut snapshot = head_snapshot.clone();
    if edits_tests {
        // New tests are removed too, because they may depend on what the change added to shared helpers.
        for file in test_files {
            snapshot.copy_entry_from(&file.path, &base_snapshot);
            snapshot.copy_entry_from(file.get_path_on(Side::Base), &base_snapshot);
        }
    }
    for (path, source) in &restored_sources {
        snapshot.insert_file(path, source);
    }
    Ok(Some(snapshot))
}

/// Returns head's source of `file` with base's test module, test settings or make rule, when the change edits that.
fn restore_test_section(context: &AuditContext, file: &FileChange, test_command: &str) -> Option<String> {
    restore_inline_tests(context, file)
        .or_else(|| runner_settings::restore_manifest_settings(file))
        .or_else(|| runner_settings::restore_make_rule(file, test_command))
}

/// Returns head's source of `file` with base's test module, unless the change only adds tests to that module.
fn restore_inline_tests(context: &AuditContext, file: &FileChange) -> Option<String> {
    let tests = get_inline_tests(&file.path)?;
    let base_tree = context.syntax.parse_file(Side::Base, file.get_path_on(Side::Base))?;
    let head_tree = context.syntax.parse_file(Side::Head, &file.path)?;
    let base_module = &base_tree.source()[(tests.find_test_module)(Node::from_root(&base_tree))?];
    let head_source = head_tree.source();
    let head_span =
        (tests.find_test_module)(Node::from_root(&head_tree)).unwrap_or(head_source.len()..head_source.len());
    let head_module = &head_source[head_span.clone()];

    let mut head_lines = head_module.lines();
    let keeps_all_lines = base_module.lines().all(|base_line| head_lines.any(|head_line| head_line == base_line));
    let has_same_count = |marker: &&str| head_module.matches(marker).count() == base_module.matches(marker).count();
    if keeps_all_lines && tests.disabling_markers.iter().all(has_same_count) {
        return None;
    }
    Some([&head_source[..head_span.start], base_module, &head_source[head_span.end..]].concat())
}
