//! A second run, a late one or one under another token must not undo the first.

use serde_json::{Value, json};

use super::fixture::*;
use super::mock::GitHub;

on_every_forge!(a_persons_own_token_is_not_the_gates, a_label_from_a_local_run_is_not_a_manual_block);

const SQL_INJECTION: &str =
    "from flask import request\n\ndef find(db):\n    db.execute('SELECT ' + request.args['a'])\n";

fn build_verdict_on_line_3(findings: &[(&str, &str)]) -> Value {
    build_verdict(
        "REQUEST_CHANGES",
        findings.iter().map(|(rule, description)| build_finding("app.py", "L3", rule, description)).collect(),
    )
}

fn waive_rule(fixture: &ForgeFixture<GitHub>, rule: &str) {
    let report = fixture.run_gate(&["--format", "json"]).parse_json();
    let issue = report["ruling"]["issues"].as_array().unwrap().iter().find(|issue| issue["ruleId"] == rule).unwrap();
    fixture.forge.create_comment(REVIEWER, &format!("/tribunal waive {} known", issue["id"].as_str().unwrap()));
}

fn a_persons_own_token_is_not_the_gates<H: ForgeDriver>() {
    let fixture = ForgeFixture::<H>::new();
    fixture.publish_verdict(&build_blocking_verdict());
    fixture.forge.add_label(AUTHOR, "tribunal/override");
    assert_ne!(fixture.run_as(REVIEWER, &["gate"]).exit_code, 0);

    let fixture = ForgeFixture::<H>::with_policy("[gate]\naccounts = ['gate']\n");
    fixture.publish_verdict(&build_approving_verdict());
    fixture.forge.add_label(REVIEWER, "tribunal/changes-requested");
    fixture.run_as(REVIEWER, &["gate"]).assert_exit_code(1).assert_output_contains("which reviewer set");
}

fn a_label_from_a_local_run_is_not_a_manual_block<H: ForgeDriver>() {
    let fixture = ForgeFixture::<H>::new();
    fixture.audit_with(&build_blocking_verdict());
    fixture.run_as(REVIEWER, &["publish"]).assert_exit_code(0);
    fixture.push_files(&[("app.py", FIXED)]);
    fixture.publish_verdict(&build_approving_verdict());
    fixture.assert_state("success approved");
    fixture.forge.add_label(REVIEWER, "tribunal/needs-human");
    fixture.run_gate(&[]).assert_exit_code(3).assert_output_contains("which reviewer set");
}

#[test]
fn a_check_that_did_not_run_again_still_blocks() {
    let fixture = ForgeFixture::<GitHub>::with_files(&[("app.py", BASE)], &[("view.py", SQL_INJECTION)]);
    fixture.run_on_pull(&["audit", "--publish"]).assert_exit_code(1);
    fixture.project.write_file("../home/theirs/agent.json", build_approving_verdict().to_string());
    let head = fixture.project.run_git(&["rev-parse", "HEAD"]);
    fixture.run_on_pull(&["publish", "../home/theirs", "--commit", &head]).assert_output_contains("Blocked by 1 issue");
    fixture.forge.submit_approval(REVIEWER);
    fixture.run_on_pull(&["audit", "--publish", "--only", "performance", "--out-dir", "part"]).assert_exit_code(1);
}

#[test]
fn a_check_finding_is_dropped_when_retargeting_removes_its_code() {
    let fixture = ForgeFixture::<GitHub>::with_files(&[("app.py", BASE)], &[("view.py", SQL_INJECTION)]);
    fixture.project.run_git(&["branch", "-f", "release", "change"]);
    fixture.push_files(&[("README.md", "Words\n")]);
    fixture.run_on_pull(&["audit", "--publish"]).assert_exit_code(1);
    fixture.forge.set_base_branch("release");
    fixture.forge.push_branches(&fixture.project);
    fixture.run_on_pull(&["audit", "--publish"]).assert_exit_code(0);
}

#[cfg(unix)]
#[test]
fn a_regression_persists_until_tests_rerun_and_its_waiver_is_specific() {
    let runner = "echo 'TAP version 13'; for t in $(cat cases); do \
                  if grep -q $t broken.txt && [ ! -e ~/mended ]; then echo \"not ok 1 - $t\"; s=1; else echo \"ok 1 - $t\"; fi; \
                  done; exit $s";
    let base = [("run.sh", runner), ("cases", "alpha beta"), ("broken.txt", "")];
    let fixture = ForgeFixture::<GitHub>::with_files(&base, &[("broken.txt", "alpha")]);
    let with_tests = ["audit", "--publish", "--no-sandbox", "--test-command", "sh run.sh"];
    fixture.run_on_pull(&with_tests).assert_exit_code(1);
    fixture.run_on_pull(&["audit", "--publish"]).assert_exit_code(1);
    waive_rule(&fixture, "test-regression");
    fixture.run_on_pull(&with_tests).assert_exit_code(0);
    fixture.push_files(&[("broken.txt", "alpha beta")]);
    fixture.run_on_pull(&with_tests).assert_exit_code(1);
    fixture.project.write_file("../home/mended", "");
    fixture.run_on_pull(&with_tests).assert_exit_code(0);
}

#[test]
fn a_waiver_takes_no_neighbour_with_it() {
    let fixture = ForgeFixture::<GitHub>::new();
    let zero = ("zero-division", "The rate can be zero");
    let float = ("float-money", "Currency loses precision");
    fixture.publish_verdict(&build_verdict_on_line_3(&[zero, float])).assert_output_contains("Blocked by 2 issues");
    waive_rule(&fixture, zero.0);
    fixture.publish_verdict(&build_verdict_on_line_3(&[zero])).assert_output_contains("Blocked by 1 issue");
}

#[test]
fn a_waiver_survives_rewording_and_covers_no_other_finding() {
    let fixture = ForgeFixture::<GitHub>::new();
    fixture.publish_verdict(&build_blocking_verdict());
    waive_rule(&fixture, "zero-division");
    fixture.push_files(&[("notes.txt", "More\n")]);
    fixture
        .publish_verdict(&build_verdict_on_line_3(&[("divide-by-zero", "A rate of zero makes this division raise")]));
    fixture.assert_state("success approved");
    fixture.publish_verdict(&build_verdict_on_line_3(&[("null-operand", "A rate of None makes this division raise")]));
    fixture.assert_state("failure changes-requested");
}

#[test]
fn an_invalid_command_is_reported_and_a_waiver_appears_in_the_status() {
    let fixture = ForgeFixture::<GitHub>::new();
    fixture.publish_verdict(&build_blocking_verdict());
    let id = fixture.get_first_issue_id();
    fixture.forge.create_comment(REVIEWER, &format!("Looks fine.\n/tribunal waive {id} internal"));
    fixture.forge.create_comment(REVIEWER, "/tribunal waive zero-division internal");
    fixture
        .run_gate(&[])
        .assert_exit_code(1)
        .assert_output_contains("A comment by reviewer is no command")
        .assert_output_contains(&format!("`/tribunal waive {id} REASON`"));
    for reason in ["", "internal"] {
        fixture.forge.create_comment(REVIEWER, &format!("/tribunal waive {id} {reason}"));
    }
    assert_eq!(
        fixture.run_gate(&["--publish"]).assert_exit_code(0).stdout,
        "Approved, with 1 issue waived by reviewer\n"
    );
    assert!(fixture.forge.observe_state().get_summary().contains("1 issue waived: zero-division"));
    fixture.run_on_pull(&["ledger", "sync"]).assert_exit_code(0);
    fixture.run_on_pull(&["ledger", "sync"]).assert_output_contains("0 rows new or changed");
}

#[test]
fn a_blocker_survives_a_stale_audit_and_moved_code() {
    let fixture = ForgeFixture::<GitHub>::with_files(&[("app.py", BASE)], &[("notes.txt", "First\n")]);
    fixture.run_on_pull(&["audit", "--out-dir", "slow"]).assert_exit_code(0);
    fixture.push_files(&[("app.py", CHANGED)]);
    fixture.publish_verdict(&build_blocking_verdict());
    fixture.push_files(&[("notes.txt", "Second\n")]);
    fixture.run_on_pull(&["publish", "slow"]).assert_exit_code(0);
    fixture.publish_verdict(&build_approving_verdict()).assert_output_contains("app.py:3");

    let (total, name) = CHANGED.split_once("\n\n").unwrap();
    fixture.push_files(&[("app.py", name), ("sums.py", &format!("{total}\n"))]);
    fixture.publish_verdict(&build_approving_verdict()).assert_output_contains("sums.py:3");
}

#[test]
fn a_block_that_the_summary_did_not_take_ends_the_approval_in_it() {
    let fixture = ForgeFixture::<GitHub>::new();
    fixture.publish_verdict(&build_approving_verdict());
    fixture.audit_with(&build_blocking_verdict());
    fixture.forge.lock_state().forbidden.push("PATCH");
    fixture.run_on_pull(&["publish"]).assert_exit_code(2);
    fixture.forge.lock_state().forbidden.clear();
    fixture.run_gate(&["--publish"]).assert_exit_code(3).assert_output_contains("could not be published");
    for label in ["tribunal/changes-requested", "tribunal/override"] {
        fixture.forge.add_label(REVIEWER, label);
        fixture.run_gate(&["--publish"]);
        fixture.forge.remove_label(REVIEWER, label);
        fixture.run_gate(&["--publish"]).assert_exit_code(3).assert_output_contains("could not be published");
    }
    fixture.run_on_pull(&["publish"]).assert_exit_code(0);
    fixture.run_gate(&["--publish"]).assert_exit_code(1);
}

#[test]
fn an_approving_review_counts_neither_from_the_author_nor_for_another_base() {
    let fixture = ForgeFixture::<GitHub>::new();
    fixture.publish_verdict(&build_elevating_verdict());
    fixture.forge.submit_approval(REVIEWER);
    fixture.forge.set_base_branch("release");
    fixture.publish_verdict(&build_elevating_verdict());
    fixture.run_gate(&[]).assert_exit_code(3).assert_output_contains("the base branch changed after it");
    fixture.forge.submit_approval(AUTHOR);
    fixture.run_gate(&[]).assert_exit_code(3);
}

#[test]
fn a_secret_that_another_agent_repeats_is_not_posted() {
    let secret = ["Xk9vQ2mL", "p7Rt4Wz"].concat();
    let fixture = ForgeFixture::<GitHub>::with_files(
        &[("app.py", BASE)],
        &[("settings.py", &format!("DB_PASSWORD = '{secret}'\n"))],
    );
    let mut agent_verdict =
        build_verdict("REQUEST_CHANGES", vec![build_finding("app.py", "L2", "told", &format!("See {secret} there"))]);
    agent_verdict["coverage"] = json!({ "concerns": [format!("Rotate {secret} now")] });
    for directory in ["tribunal-results", "alone"] {
        fixture.project.write_file(format!("{directory}/agent.json"), agent_verdict.to_string());
    }
    let output = [&["audit", "--format", "json"][..], &["publish"], &["publish", "alone"]].map(|command| {
        let run = fixture.run_on_pull(command);
        let summaries = ["tribunal-results/summary.md", "tribunal-results/records/ruling.json"];
        format!("{run:?}{:?}{:?}", fixture.forge.observe_state(), summaries.map(|path| fixture.project.read_file(path)))
    });
    assert!(
        output.iter().all(|output| output.contains("See [masked] there") && !output.contains(&secret)),
        "{output:#?}"
    );
}
