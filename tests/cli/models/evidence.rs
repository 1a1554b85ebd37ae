//! A model's finding blocks only when its quote is in the source and verification upholds it.

use serde_json::{Value, json};

use super::server::{MockModelServer, start_panel_server};
use super::{AFTER, build_division_finding, create_removed_guard_project};
use crate::support::CapturedOutput;

/// Starts a server that reports `finding` for `logic`, and responds to the verifier with `verification`.
fn start_verifying_server(finding: Value, verification: Value) -> MockModelServer {
    start_panel_server(vec![("logic", finding)], move |_| verification.clone())
}

fn list_fact_kinds(run: &CapturedOutput) -> Vec<String> {
    let evidence = run.parse_json()["issues"][0]["evidence"].as_array().unwrap().clone();
    evidence.iter().map(|fact| fact["kind"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_finding_that_is_upheld_blocks_at_the_lines_of_its_quote() {
    let mut finding = build_division_finding();
    finding["lineRange"] = json!("5");
    finding["severity"] = json!("Critical");
    let server = start_verifying_server(finding, json!({"reason": "Nothing guards it.", "outcome": "upheld"}));
    let run = server.run_audit(&create_removed_guard_project(""), &[]).assert_exit_code(1);
    assert_eq!(run.list_visible_issues(), ["block division-by-zero stats.py:2"]);
    let verification =
        server.take_requests().into_iter().find(|request| request.get_text().contains("<claim ")).unwrap().get_text();
    assert!(verification.contains("2-     if not values:") && !verification.contains("<mandate"));
}

#[test]
fn a_finding_that_is_not_upheld_does_not_block() {
    for verification in [json!({"reason": "Cannot tell.", "outcome": "unsure"}), json!("no")] {
        let run = start_verifying_server(build_division_finding(), verification)
            .run_audit(&create_removed_guard_project(""), &[])
            .assert_exit_code(3);
        assert!(list_fact_kinds(&run).contains(&"inconclusive".to_owned()));
    }
}

#[test]
fn a_refutation_counts_only_with_a_quote_of_code_that_is_there() {
    let project = create_removed_guard_project("");
    project.commit_files(&[(
        "stats.py",
        &format!("{AFTER}# Callers never pass an empty list.\nmean = average([1, 2])  # checked upstream\n"),
    )]);
    let mut finding = build_division_finding();
    finding["severity"] = json!("MAJOR");
    let quotes = [
        ("average([1, 2])", true),
        ("assert values", false),
        ("if not values:", false),
        ("never pass", false),
        ("checked upstream", false),
    ];
    for (quote, is_refuted) in quotes {
        let refutation =
            json!({"reason": "It is never empty.", "filePath": "stats.py", "quote": quote, "outcome": "refuted"});
        let run = start_verifying_server(finding.clone(), refutation)
            .run_audit(&project, &[])
            .assert_exit_code(if is_refuted { 0 } else { 3 });
        assert_eq!(list_fact_kinds(&run).contains(&"refuted".to_owned()), is_refuted, "{quote}");
    }
}

#[test]
fn an_invented_quote_sinks_its_finding_unexamined() {
    let mut finding = build_division_finding();
    finding["quote"] = json!("return total / count");
    finding["severity"] = json!("MAJOR");
    let server = start_verifying_server(finding, json!({"reason": "Sure.", "outcome": "upheld"}));
    assert_eq!(
        server.run_audit(&create_removed_guard_project(""), &[]).assert_exit_code(0).list_visible_issues(),
        [""; 0]
    );
    assert!(server.take_requests().iter().all(|request| request.get_persona().is_some()));
}

#[test]
fn verification_prefers_a_different_model() {
    let server =
        start_verifying_server(build_division_finding(), json!({"reason": "Nothing guards it.", "outcome": "upheld"}));
    let project = create_removed_guard_project("[models]\nstandard = 'openai-chat/m'\nfallback = 'openai-chat/other'");
    CapturedOutput::from_command(&mut server.build_audit_command(&project, &["--full"])).assert_exit_code(1);
    let verification =
        server.take_requests().into_iter().find(|request| request.get_text().contains("<claim ")).unwrap();
    assert_eq!(verification.0["model"], "other");
}
