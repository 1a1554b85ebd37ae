//! Runs the files in `cases/`, each of which lists defective and sound changes with their expected outcomes.

use std::collections::BTreeMap;
use std::path::Path;

use rayon::prelude::*;
use serde::Deserialize;

use super::data_flow::list_gating_issues;
use crate::support::Project;

/// File contents by path. On head, `None` deletes the file.
type Files = BTreeMap<String, Option<String>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    name: String,
    expected: Outcome,
    rule: Option<String>,
    /// The `path:line` of the issue.
    location: Option<String>,
    /// The default is `security`.
    persona: Option<String>,
    #[serde(default)]
    unchanged: Files,
    #[serde(default)]
    base: Files,
    head: Files,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Outcome {
    Block,
    /// Blocks or elevates.
    Gate,
    /// Is approved with a note.
    Note,
    Approve,
}

fn list_texts<'f>(files: impl IntoIterator<Item = (&'f String, &'f Option<String>)>) -> Vec<(&'f str, &'f str)> {
    files.into_iter().filter_map(|(path, text)| Some((path.as_str(), text.as_deref()?))).collect()
}

/// Returns a message if the ruling on `case` is not the expected one.
fn describe_failure(case: &Case) -> Option<String> {
    let project = Project::with_files(&list_texts(case.unchanged.iter().chain(&case.base)));
    for (path, _) in case.head.iter().filter(|(_, text)| text.is_none()) {
        project.run_git(&["rm", "--quiet", path]);
    }
    project.commit_files(&list_texts(&case.head));
    let ruling = project.run_audit(&["--only", case.persona.as_deref().unwrap_or("security")]).parse_json();

    let issues = ruling["issues"].as_array().unwrap();
    let has_disposition = |dispositions: &[&str]| {
        issues.iter().any(|issue| {
            let location = format!("{}:{}", issue["filePath"].as_str().unwrap_or_default(), issue["startLine"]);
            issue["ruleId"].as_str() == case.rule.as_deref()
                && dispositions.iter().any(|disposition| issue["disposition"] == *disposition)
                && case.location.as_ref().is_none_or(|expected| *expected == location)
        })
    };
    let holds = match case.expected {
        Outcome::Approve => list_gating_issues(&ruling).is_empty(),
        Outcome::Note => list_gating_issues(&ruling).is_empty() && has_disposition(&["note"]),
        Outcome::Gate => has_disposition(&["block", "elevate"]),
        Outcome::Block => has_disposition(&["block"]),
    };
    let descriptions: Vec<_> = issues.iter().map(|issue| &issue["description"]).collect();
    (!holds).then(|| format!("{}: expected {:?}, found {descriptions:?}", case.name, case.expected))
}

#[test]
fn every_case_has_its_expected_outcome() {
    let directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cli/checks/cases");
    let parse_file = |entry: std::io::Result<std::fs::DirEntry>| -> Vec<Case> {
        serde_saphyr::from_str(&std::fs::read_to_string(entry.unwrap().path()).unwrap()).unwrap()
    };
    let cases: Vec<Case> = std::fs::read_dir(directory).unwrap().flat_map(parse_file).collect();
    assert!(cases.len() > 200, "{} cases", cases.len());

    let failures: Vec<String> = cases.par_iter().filter_map(describe_failure).collect();
    assert!(failures.is_empty(), "{failures:#?}");
}
