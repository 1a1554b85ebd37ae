//! Mutation testing: applies one mutation at a time to the changed lines, and reports those that no test detects.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::mutation_operators::{Mutation, generate_mutations};
use super::report::{DynamicReport, SURVIVING_MUTANT_RULE};
use super::suite::{TestRun, TestSuite};
use crate::analysis::template::is_template;
use crate::change::{Change, Role, TreeSnapshot};
use crate::engines::task::ReviewTask;
use crate::sandbox::{self, ResourceLimit, Termination};
use crate::syntax::ParsedFile;
use crate::text;
use crate::verdict::{Finding, LineRange, Severity, Side};

const MAX_SURVIVORS: usize = 10;

/// A mutation, with the file that it applies to.
struct Mutant<'a> {
    path: &'a str,
    tree: Arc<ParsedFile>,
    mutation: Mutation,
    /// The number of earlier mutations of the same line.
    index_in_line: usize,
}

/// Tests mutants until `budget` is spent or `MAX_SURVIVORS` survive. `baseline` is a passing run of `head_snapshot`.
pub async fn run_mutation_tests(
    budget: Duration,
    report: &mut DynamicReport,
    task: &ReviewTask,
    suite: &TestSuite<'_>,
    head_snapshot: &TreeSnapshot,
    baseline: &TestRun,
) -> Result<(), sandbox::Error> {
    let start_time = Instant::now();
    let mutants = collect_mutants(task);
    if mutants.is_empty() {
        report.add_notice("The changed lines contain nothing to mutate".into());
        return Ok(());
    }

    let mut suite = suite.with_timeout_from(baseline).with_fail_fast();
    let mut tested_count = 0;
    let mut survivors = Vec::new();
    for mutant in &mutants {
        let remaining_time = budget.saturating_sub(start_time.elapsed());
        if remaining_time.is_zero() || survivors.len() == MAX_SURVIVORS {
            break;
        }
        let mut snapshot = head_snapshot.clone();
        snapshot.insert_file(mutant.path, &mutant.mutation.apply_to(mutant.tree.source()));
        suite.timeout = suite.timeout.min(remaining_time);

        let run = suite.run_tests(&snapshot).await?;
        if run.termination != Termination::LimitExceeded(ResourceLimit::Time(remaining_time)) {
            tested_count += 1;
        }
        if run.is_passing() {
            survivors.push(build_survivor_finding(&task.context.change, mutant));
        }
    }

    let total = text::format_count(mutants.len(), "mutant");
    report.add_notice(format!("Tested {tested_count} of {total}: {} survived", survivors.len()));
    report.review.findings.extend(survivors);
    Ok(())
}

/// Returns the mutants of the changed product code, ordered so that every line gets one before any gets a second.
fn collect_mutants(task: &ReviewTask) -> Vec<Mutant<'_>> {
    let mut mutants = Vec::new();
    for file in task.files.iter().filter(|file| file.get_role() == Role::Product && file.get_text(Side::Head).is_some())
    {
        // The tree of a template is not that of its text.
        let Some(tree) = task.context.syntax.parse_file(Side::Head, &file.path).filter(|_| !is_template(&file.path))
        else {
            continue;
        };
        let mut counts_by_line = BTreeMap::new();
        for mutation in generate_mutations(&tree, |lines| file.changes_lines(Side::Head, lines)) {
            let count = counts_by_line.entry(mutation.line).or_insert(0);
            mutants.push(Mutant { path: &file.path, tree: Arc::clone(&tree), mutation, index_in_line: *count });
            *count += 1;
        }
    }
    mutants.sort_by_key(|mutant| mutant.index_in_line);
    mutants
}

fn build_survivor_finding(change: &Change, mutant: &Mutant<'_>) -> Finding {
    let line = mutant.mutation.line;
    Finding {
        file_path: mutant.path.to_owned(),
        line_range: LineRange::from_line(line).to_string(),
        severity: Severity::Minor,
        rule_id: SURVIVING_MUTANT_RULE.into(),
        description: format!("The tests still pass when {}", change.mask(&mutant.mutation.description)),
        suggested_fix: Some("Add a test that fails with this mutation.".into()),
        category: Some("tests".into()),
        confidence: Some(0.95),
        enclosing_symbol: mutant.tree.find_symbol_at(line).map(|symbol| symbol.name.clone()),
        ..Finding::default()
    }
}
