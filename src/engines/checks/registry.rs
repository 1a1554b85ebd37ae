//! The list of checks. To add one, write its module and add a line to [`CHECKS`].

use super::check::{Analysis, Check};
use super::{CheckOutput, Rule};
use super::{
    api, dependencies, documents, flow, imports, indexes, lines, lost_errors, propagation, removal, routes, secrets,
    syntax_tree, template_escapes, test_changes, workflows,
};
use crate::engines::task::ReviewTask;

/// In execution order. `FlowCheck` is last because it omits what duplicates an earlier diagnostic.
static CHECKS: &[&dyn Check] = &[
    &Analysis::new("api", api::find_breaking_changes),
    &Analysis::new("config-syntax", documents::syntax_errors::find_broken_files),
    &Analysis::new("dependencies", dependencies::check_dependencies),
    &imports::ImportCheck,
    &Analysis::new("indexes", indexes::find_unindexed_columns),
    &Analysis::new("lost-errors", lost_errors::find_lost_errors),
    &Analysis::new("propagation", propagation::check_field_propagation),
    &Analysis::new("routes", routes::check_routes),
    &Analysis::new("secrets", secrets::check_secrets),
    &Analysis::new("template-escapes", template_escapes::compare_outputs),
    &Analysis::new("test-changes", test_changes::analyze_test_changes),
    &Analysis::new("workflows", workflows::find_script_injections),
    &removal::RemovalCheck,
    &lines::LineCheck,
    &documents::DocumentCheck,
    &syntax_tree::SyntaxTreeCheck,
    &flow::FlowCheck,
];

/// Returns the valid values of a rule's `analysis` key.
pub fn list_analysis_names() -> impl Iterator<Item = &'static str> {
    CHECKS.iter().filter_map(|check| check.get_analysis_name())
}

/// Runs every check that implements at least one of `rules`.
pub fn run_checks(rules: &[&Rule], task: &ReviewTask) -> CheckOutput {
    let mut output = CheckOutput::default();
    for check in CHECKS {
        let implemented_rules: Vec<&Rule> = rules.iter().copied().filter(|rule| check.implements_rule(rule)).collect();
        if !implemented_rules.is_empty() {
            check.run_rules(&implemented_rules, task, &mut output);
        }
    }
    output
}
