//! Tests a rule against its own examples.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::{Example, Rule, runner};
use crate::change::Change;
use crate::config::{Config, Persona};
use crate::engines::task::{AuditContext, Permissions, ReviewTask};
use crate::text;

/// The list that an example is in.
#[derive(Clone, Copy, PartialEq)]
enum Expectation {
    Fires,
    Silent,
}

/// Validates `rule` and runs its examples. Returns a message for each failure.
pub fn list_failures(rule: &Rule) -> Vec<String> {
    let mut failures = Vec::from_iter(rule.validate_expressions().err());
    let lists =
        [("fires", Expectation::Fires, &rule.examples.fires), ("silent", Expectation::Silent, &rule.examples.silent)];

    for (key, expectation, examples) in lists {
        if examples.is_empty() && !(expectation == Expectation::Fires && rule.examples.needs_network) {
            failures.push(format!("it has no example under `{key}`"));
        }
        for (number, example) in (1..).zip(examples) {
            if let Err(failure) = verify_example(rule, example, expectation) {
                failures.push(format!("`{key}` example {number} ({}): {failure}", describe_example(example)));
            }
        }
    }
    failures
}

/// Returns the note of `example`, or else its paths on head.
fn describe_example(example: &Example) -> String {
    let join_paths = || example.head.keys().map(String::as_str).collect::<Vec<_>>().join(", ");
    example.note.clone().unwrap_or_else(join_paths)
}

fn verify_example(rule: &Rule, example: &Example, expectation: Expectation) -> Result<(), String> {
    let actual = run_example(rule, example)?;
    if expectation == Expectation::Silent && !actual.is_empty() {
        return Err(format!("it fires on lines {actual:?}"));
    }
    if expectation == Expectation::Fires && actual.is_empty() {
        return Err("it does not fire".into());
    }
    match &example.lines {
        Some(expected) if *expected != actual => Err(format!("it fires on lines {actual:?}, not {expected:?}")),
        _ => Ok(()),
    }
}

/// Returns the first line of each finding that `rule` reports for `example`.
fn run_example(rule: &Rule, example: &Example) -> Result<Vec<u32>, String> {
    let sides = [&example.base, &example.head].map(|files| build_revision(&example.unchanged, files));
    let [base, head] = sides.each_ref().map(|files| files.iter().map(|(path, text)| (*path, text.as_str())));
    let change = Change::from_texts(base, head);

    let policy = toml::from_str(example.policy.as_deref().unwrap_or_default()).map_err(|error| error.to_string())?;
    let config = Config { policy, ..Config::default() };
    let context = AuditContext::new(change, config, Permissions::default(), PathBuf::new());
    let persona = Arc::new(Persona { name: rule.persona.clone(), ..Persona::default() });
    let task = ReviewTask { files: context.change.files.clone(), context, persona, previous_findings: Vec::new() };

    let review = runner::run_rules(&[rule], &task);
    Ok(review.findings.iter().filter_map(|finding| Some(finding.get_lines()?.start)).collect())
}

/// Returns the paths and contents of the `unchanged` and `changed` files, with placeholders expanded.
fn build_revision<'a>(
    unchanged: &'a BTreeMap<String, String>,
    changed: &'a BTreeMap<String, String>,
) -> Vec<(&'a str, String)> {
    unchanged.iter().chain(changed).map(|(path, content)| (path.as_str(), expand_placeholders(content))).collect()
}

/// Replaces `«random N»` with N letters and digits, so that no rule file has to contain a credential.
fn expand_placeholders(content: &str) -> String {
    let expand_segment = |segment: &str| {
        let (length_text, remainder) = segment.split_once('»')?;
        let length = usize::from(length_text.parse::<u8>().ok()?);
        Some(text::compute_digest([length_text]).chars().cycle().take(length).chain(remainder.chars()).collect())
    };
    content.split("«random ").map(|segment| expand_segment(segment).unwrap_or_else(|| segment.to_owned())).collect()
}
