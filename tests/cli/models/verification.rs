//! Which findings of a full panel are verified, and what a refutation must show.

use serde_json::{Value, json};

use super::server::{build_model_finding, build_refutation, build_verification, start_panel_server};
use super::{PAGE_QUOTE, build_paging_finding, create_paging_project, with_fields};
use crate::support::{CapturedOutput, Project};

fn run_panel(project: &Project, persona: &'static str, finding: Value, verification: Value) -> CapturedOutput {
    start_panel_server(vec![(persona, finding)], move |_| verification.clone()).run_audit(project, &[])
}

#[test]
fn a_single_logic_finding_blocks_if_upheld_and_not_if_unsure() {
    let project = create_paging_project("");
    let run = run_panel(&project, "logic", build_paging_finding(), build_verification("upheld")).assert_exit_code(1);
    assert_eq!(run.list_visible_issues(), ["block off-by-one paging.py:7"]);

    // Eight other personas are silent, and the score is the stated confidence.
    let run = run_panel(&project, "logic", build_paging_finding(), build_verification("unsure")).assert_exit_code(3);
    assert_eq!(run.parse_json()["issues"][0]["score"], 0.7);
}

#[test]
fn a_refuted_finding_is_approved_and_listed_with_its_proof() {
    let project = create_paging_project("");
    let refutation = build_refutation("limits.py", "return min(size, 50) - 1");
    let run = run_panel(&project, "logic", build_paging_finding(), refutation).assert_exit_code(0);
    assert_eq!(run.list_visible_issues(), ["note off-by-one paging.py:7"]);
    project
        .run_tribunal(&["consensus"])
        .assert_exit_code(0)
        .assert_output_contains("Proof at limits.py:3: `return min(size, 50) - 1`");
    let summary = project.read_file("tribunal-results/summary.md");
    assert!(summary.contains("A guard rules it out.") && summary.contains("min(size, 50)"), "{summary}");
}

#[test]
fn a_refutation_needs_connected_code_other_than_the_accused_line() {
    let project = create_paging_project("");
    for (path, quote, expected_message) in [
        ("mailer.rb", "end", "only the accused lines or keywords"),
        ("paging.py", PAGE_QUOTE, "only the accused lines or keywords"),
        ("paging.py", "start + size + 1", "only the accused lines or keywords"),
        ("paging.py", "number", "only the accused lines or keywords"),
        ("mailer.rb", "return if message.empty?", "not connected to the finding"),
        ("tests/test_paging.py", "assert get_page([], 0, 5) == []", "not connected to the finding"),
        ("limits.py", "# Leaves room for a sentinel.", "no code that is in the source"),
    ] {
        run_panel(&project, "logic", build_paging_finding(), build_refutation(path, quote))
            .assert_exit_code(3)
            .assert_output_contains(expected_message);
    }
    for (path, quote) in [("paging.py", "size = clamp_size(size)"), ("views.py", "return get_page(orders, 0, 20)[:-1]")]
    {
        run_panel(&project, "logic", build_paging_finding(), build_refutation(path, quote)).assert_exit_code(0);
    }
}

#[test]
fn verification_starts_at_even_odds_and_skips_minor_findings() {
    let project = create_paging_project("");
    for (severity, confidence, expected_exit_code) in [("MAJOR", 0.5, 1), ("MAJOR", 0.4, 0), ("MINOR", 0.9, 0)] {
        let finding = with_fields(build_paging_finding(), json!({"severity": severity, "confidence": confidence}));
        let server = start_panel_server(vec![("logic", finding)], |_| build_verification("upheld"));
        server.run_audit(&project, &[]).assert_exit_code(expected_exit_code);
        assert_eq!(server.take_verifier_prompts().len(), expected_exit_code as usize);
    }
}

#[test]
fn the_budget_goes_first_to_the_issue_whose_disposition_is_open() {
    let critical =
        build_model_finding("paging.py", "size = clamp_size(size)", "crash", "A text argument raises TypeError.");
    let findings = vec![
        ("logic", with_fields(critical, json!({"severity": "CRITICAL", "confidence": 0.9}))),
        ("logic", with_fields(build_paging_finding(), json!({"confidence": 0.6}))),
    ];
    let server = start_panel_server(findings, |_| build_verification("upheld"));
    let project =
        create_paging_project("[panel]\npersonas = ['logic']\n[models]\nconcurrency = 1\nbudget-tokens = 5500");
    let run = server.run_audit(&project, &[]).assert_output_contains("Could not verify 1 issue: the budget");
    assert_eq!(run.list_visible_issues(), ["block off-by-one paging.py:7", "elevate crash paging.py:5"]);
}

#[test]
fn a_critical_finding_stops_gating_only_if_its_quote_is_invented_and_it_is_refuted() {
    let project = create_paging_project("");
    let critical = with_fields(build_paging_finding(), json!({"severity": "CRITICAL"}));
    let invented = with_fields(critical.clone(), json!({"quote": "os.system(command)"}));
    let refutation = build_refutation("paging.py", "size = clamp_size(size)");
    run_panel(&project, "logic", critical, refutation.clone()).assert_exit_code(3);
    run_panel(&project, "logic", invented.clone(), build_verification("unsure")).assert_exit_code(3);
    run_panel(&project, "logic", invented.clone(), build_verification("upheld")).assert_exit_code(3);
    let run = run_panel(&project, "logic", invented, refutation).assert_exit_code(0);
    assert_eq!(run.parse_json()["issues"][0]["disposition"], "note");
}

#[test]
fn a_personas_findings_are_lowered_to_its_maximum_severity() {
    let project = create_paging_project("");
    let finding = with_fields(build_paging_finding(), json!({"severity": "CRITICAL", "confidence": 0.95}));
    for (persona, expected_severity, expected_exit_code) in [("style", "MINOR", 0), ("tests", "MAJOR", 1)] {
        let run = run_panel(&project, persona, finding.clone(), build_verification("upheld"));
        assert_eq!(run.assert_exit_code(expected_exit_code).parse_json()["issues"][0]["severity"], expected_severity);
    }
}

#[test]
fn the_verifier_reads_callers_callees_and_related_hunks() {
    let project = create_paging_project("");
    project.commit_files(&[
        ("export.py", "import limits\n\nROW_COUNT = limits.clamp_size(99)\n"),
        ("colors.py", "RED = 1\n"),
    ]);
    let server = start_panel_server(vec![("logic", build_paging_finding())], |_| build_verification("upheld"));
    server.run_audit(&project, &[]).assert_exit_code(1);
    let prompt = server.take_verifier_prompts().remove(0);
    for expected_line in ["3      return min(size, 50) - 1", "5      return get_page(orders", "3+ ROW_COUNT ="] {
        assert!(prompt.contains(expected_line), "{expected_line} in {prompt}");
    }
    assert!(!prompt.contains("RED"));
}
