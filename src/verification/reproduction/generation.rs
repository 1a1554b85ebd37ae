//! Asks a model to write a test that reproduces an issue.

use std::fmt::Write;

use schemars::JsonSchema;
use serde::Deserialize;

use super::runner::ReproductionRunner;
use crate::change::{Change, Role};
use crate::engines::dynamic;
use crate::engines::model::{self, ModelClient, ModelRequest};
use crate::record::Issue;
use crate::syntax::Language;
use crate::verdict::{Finding, LineRange, Reproduction};

const INSTRUCTIONS: &str = "\
A reviewer claims that a change has a defect. Write one small test that settles the claim.

The test calls the project's real code. It must fail while the defect is there, and pass once it is \
fixed. Assert the right behaviour, with a distinctive message, and give that message as the expected \
failure. Do not catch import errors or other accidents: a test that fails for any other reason proves nothing.

Put the test in a new file. It runs from the repository's root with no network and nothing more installed, \
so use the project's own test runner or a plain script, with fakes for services. The command runs only this test.

If running code cannot show the claim, give no test.";

// The doc comments on this type are part of the prompt.
#[derive(Deserialize, JsonSchema)]
struct GeneratedTest {
    /// Null when running code cannot show the claim.
    test: Option<Reproduction>,
}

/// Returns true if `finding` is about the runtime behavior of product code in a supported language.
pub fn is_testable(change: &Change, finding: &Finding) -> bool {
    let is_behavior = !matches!(finding.category.as_deref(), Some("style" | "dependencies" | "tests"));
    let is_credential = finding.cwe.as_deref() == Some("CWE-798");
    let is_product_code = |path| Language::from_path(path).is_some() && change.get_role(path) == Role::Product;
    is_behavior && !is_credential && !finding.may_be_intended && finding.get_path().is_some_and(is_product_code)
}

/// Returns a test for `issue`, or a message that explains why there is none.
pub async fn generate_test(
    runner: &ReproductionRunner<'_>,
    models: &ModelClient,
    issue: &Issue,
) -> Result<Reproduction, String> {
    let request = ModelRequest {
        purpose: "reproduction",
        instructions: INSTRUCTIONS,
        input: &format_generator_input(runner, issue),
        change: Some(&runner.context.change),
        ..ModelRequest::default()
    };
    let response = models
        .send_request::<GeneratedTest>(request)
        .await
        .map_err(|error| format!("No test was generated: {error}"))?;

    let test = response.value.test.filter(|test| !test.expected_failure.trim().is_empty());
    test.ok_or_else(|| format!("{} could not write a test for it", response.model))
}

fn format_generator_input(runner: &ReproductionRunner<'_>, issue: &Issue) -> String {
    let context = runner.context;
    let location = issue.format_location().unwrap_or_default();
    let mut input = format!("Claim ({}) at {location}:\n{}\n", issue.rule_id, issue.description);

    let configured_command = runner.get_test_command().map(str::to_owned);
    if let Some(command) = configured_command.or_else(|| dynamic::propose_command(&context.change.head)) {
        let _ = writeln!(input, "\nThe project's tests run with: {command}");
    }

    let lines = LineRange::new(issue.start_line.unwrap_or(1), issue.end_line.unwrap_or(1));
    if let Some(path) = &issue.file_path
        && let Some(code) = model::render_code_context(context, issue.diff_side, path, lines)
    {
        let _ = writeln!(input, "\n{code}");
    }
    input
}
