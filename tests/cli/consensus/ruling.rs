use serde_json::{Value, json};

use super::{
    build_finding, build_injection, build_verdict, create_results_project, get_top_score, merge_fields, run_consensus,
    run_on_reports,
};
use crate::support::Project;

#[test]
fn specialist_critical_finding_blocks_despite_two_approvals() {
    let minor_findings = [
        build_finding("src/list.ts:L10", "MINOR", "needless-copy", "The array is copied on every call"),
        build_finding("src/list.ts:L80", "MINOR", "memoise", "This result could be cached"),
    ];
    let project = create_results_project(&[
        build_verdict("Security Audit Agent", 0.94, &[build_injection("CRITICAL")]),
        build_verdict("Performance Agent", 0.89, &minor_findings),
        build_verdict("API Compatibility Agent", 0.98, &[]),
    ]);
    let run = run_consensus(&project, &[]).assert_exit_code(1);
    assert_eq!(run.list_blocking_issues(), ["block sql-injection src/user.ts:42"]);
    assert_eq!(run.parse_json()["issues"].as_array().unwrap().len(), 3);
    assert!(project.read_file("tribunal-results/summary.md").contains("src/user.ts:42"));
}

#[test]
fn major_issue_escalates_as_more_reviewers_agree() {
    let get_disposition = |voter_count: usize| {
        let build_review = |index: usize| {
            build_verdict(
                &format!("reviewer-{index}"),
                0.8,
                &vec![build_injection("MAJOR"); usize::from(index < voter_count)],
            )
        };
        run_on_reports(&(0..5).map(build_review).collect::<Vec<_>>()).parse_json()["issues"][0]["disposition"].clone()
    };
    assert_eq!([1, 2, 3, 4].map(get_disposition), ["quiet", "note", "elevate", "block"]);
}

#[test]
fn minor_never_gates_and_a_disputed_critical_elevates() {
    let unanimous: Vec<_> =
        ["a", "b", "c", "d"].iter().map(|name| build_verdict(name, 1.0, &[build_injection("MINOR")])).collect();
    assert_eq!(
        run_on_reports(&unanimous).assert_exit_code(0).list_visible_issues(),
        ["note sql-injection src/user.ts:42"]
    );
    let disputed = [
        build_verdict("a", 0.1, &[build_injection("CRITICAL")]),
        build_verdict("b", 1.0, &[]),
        build_verdict("c", 1.0, &[]),
    ];
    assert!(get_top_score(&run_on_reports(&disputed).assert_exit_code(3)) < 0.05);
}

#[test]
fn approval_reason_counts_only_notes() {
    let get_reasons = |confidence, findings: &[Value]| {
        run_on_reports(&[build_verdict("a", confidence, findings)]).assert_exit_code(0).parse_json()["reasons"].clone()
    };
    let findings = ["a.py:L1", "b.py:L1"].map(|location| build_finding(location, "MINOR", "unused", "Unused name"));
    assert_eq!(get_reasons(0.8, &[]), json!(["No blocking issues"]));
    assert_eq!(get_reasons(0.8, &findings[..1]), json!(["No blocking issues, 1 note"]));
    assert_eq!(get_reasons(0.8, &findings), json!(["No blocking issues, 2 notes"]));
    // At this confidence both issues are quiet.
    assert_eq!(get_reasons(0.1, &findings), json!(["No blocking issues"]));
}

#[test]
fn stated_decision_can_only_make_a_ruling_stricter() {
    let build_with_decision = |decision: &str, findings: &[Value]| {
        merge_fields(build_verdict("security", 0.95, findings), json!({"verdict": decision}))
    };
    run_on_reports(&[build_with_decision("APPROVE", &[build_injection("CRITICAL")])]).assert_exit_code(1);
    run_on_reports(&[build_with_decision("REQUEST_CHANGES", &[])])
        .assert_exit_code(3)
        .assert_output_contains("gives no finding");
    run_on_reports(&[build_with_decision("NEEDS_HUMAN_ELEVATION", &[])])
        .assert_exit_code(3)
        .assert_output_contains("requests human review");
    run_on_reports(&[build_with_decision("NEEDS_HUMAN_ELEVATION", &[build_injection("CRITICAL")])]).assert_exit_code(1);
}

#[test]
fn rejects_a_directory_without_verdicts() {
    let project = Project::without_repository();
    run_consensus(&project, &[]).assert_exit_code(2);
    project.write_file("tribunal-results/notes.txt", "Looks good");
    run_consensus(&project, &[]).assert_exit_code(2).assert_output_contains("no verdict");
}

#[test]
fn silence_counts_only_within_a_mandate_and_on_files_that_were_read() {
    let score_with_peer = |peer_verdict: Value| {
        get_top_score(&run_on_reports(&[build_verdict("a", 0.8, &[build_injection("MAJOR")]), peer_verdict]))
    };
    let build_with_coverage =
        |path: &str| merge_fields(build_verdict("b", 0.9, &[]), json!({"coverage": {"reviewed": [path]}}));
    let baseline_score = get_top_score(&run_on_reports(&[build_verdict("a", 0.8, &[build_injection("MAJOR")])]));
    assert_eq!(score_with_peer(build_verdict("Performance Agent", 0.9, &[])), baseline_score);
    assert_eq!(score_with_peer(build_with_coverage("src/other.ts")), baseline_score);
    assert!(score_with_peer(build_with_coverage("src/user.ts")) < baseline_score);
    assert!(score_with_peer(build_verdict("Security Agent", 0.9, &[])) < baseline_score);
    assert!(score_with_peer(build_verdict("unknown", 0.9, &[])) < baseline_score);
}

#[test]
fn reviewers_on_one_model_are_discounted_and_cannot_block_alone() {
    let run_with_models = |models: [&str; 2]| {
        let build_review = |(persona, model)| {
            merge_fields(
                build_verdict(persona, 0.95, &[build_injection("CRITICAL")]),
                json!({"engine": {"kind": "model", "name": model}}),
            )
        };
        run_on_reports(&["a", "b"].into_iter().zip(models).map(build_review).collect::<Vec<_>>())
    };
    assert!(
        get_top_score(&run_with_models(["x/one", "x/one"]).assert_exit_code(3))
            < get_top_score(&run_with_models(["x/one", "y/two"]).assert_exit_code(1))
    );
}

#[test]
fn ignores_evidence_that_a_verdict_claims() {
    let test = json!({"filePath": "t.py", "content": "", "command": "false", "expectedFailure": "boom"});
    let claimed_evidence = json!({"reproduction": test, "reproduced": true, "evidence": [{"kind": "reproduced"}]});
    let score_finding = |finding| get_top_score(&run_on_reports(&[build_verdict("a", 0.6, &[finding])]));
    assert_eq!(
        score_finding(merge_fields(build_injection("MAJOR"), claimed_evidence)),
        score_finding(build_injection("MAJOR"))
    );
}

#[test]
fn explain_shows_each_factor_and_what_would_change_the_disposition() {
    let findings = [build_injection("MAJOR")];
    let project = create_results_project(&[
        build_verdict("security", 0.8, &findings),
        build_verdict("b", 0.75, &findings),
        build_verdict("c", 0.8, &[]),
    ]);
    let run = project.run_tribunal(&["consensus", "--explain"]).assert_exit_code(3);
    for line in [
        "+0.00 starting value: security reported it with confidence 0.8",
        "+0.50 specialist bonus: the reviewer specializes in this category",
        " agreement bonus: b also reported it with confidence 0.75",
        " disagreement penalty: 1 reviewer checked for such defects and did not report it",
        "It would block at 0.73 (+",
        "It would be a note below 0.65 (-",
    ] {
        assert!(run.stdout.contains(line), "`{line}` in\n{}", run.stdout);
    }
}

#[test]
fn issue_id_is_stable_when_lines_move() {
    let get_issue_id = |location| {
        let finding = build_finding(location, "MAJOR", "sql-injection", super::INJECTION_DESCRIPTION);
        run_on_reports(&[build_verdict("a", 0.8, &[finding])]).parse_json()["issues"][0]["id"].clone()
    };
    assert_eq!(get_issue_id("a.py:L4"), get_issue_id("a.py:L90-L91"));
    assert_ne!(get_issue_id("a.py:L4"), get_issue_id("b.py:L4"));
}

#[test]
fn may_be_intended_from_one_reviewer_does_not_lift_a_block() {
    let tentative_verdict =
        build_verdict("a", 0.95, &[merge_fields(build_injection("CRITICAL"), json!({"mayBeIntended": true}))]);
    run_on_reports(std::slice::from_ref(&tentative_verdict)).assert_exit_code(3);
    run_on_reports(&[tentative_verdict, build_verdict("b", 0.95, &[build_injection("CRITICAL")])]).assert_exit_code(1);
}

#[test]
fn a_models_silence_counts_only_within_its_own_mandate() {
    let build_model_verdict = |persona: &str, model: &str, findings: &[Value]| {
        let fields = json!({"engine": {"kind": "model", "name": model}, "mandate": {"categories": ["correctness"]}});
        merge_fields(build_verdict(persona, 0.8, findings), fields)
    };
    let finding = merge_fields(
        build_finding("a.py:L3", "MAJOR", "off-by-one", "The loop skips the last row"),
        json!({"confidence": 0.7}),
    );
    let score_with_silent = |persona| {
        let reporter = build_model_verdict("logic", "x/one", std::slice::from_ref(&finding));
        get_top_score(&run_on_reports(&[reporter, build_model_verdict(persona, "x/two", &[])]))
    };
    assert_eq!(score_with_silent("boundaries"), 0.7);
    assert!(score_with_silent("logic") < 0.6);
}
