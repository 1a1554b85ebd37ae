//! Two open pull requests with one head share its commit status.

use serde_json::json;

use super::fixture::*;
use super::mock::GitHub;
use crate::support::CapturedOutput;

on_every_forge!(
    the_status_is_the_strictest_of_the_pull_requests_with_that_head,
    a_pull_request_without_a_ruling_keeps_the_status_pending_until_it_closes,
    each_pull_request_is_evaluated_in_its_own_mode,
    a_concurrent_approval_does_not_replace_a_block,
);

/// Runs a command on pull request 2.
fn run_on_second<H: ForgeDriver>(fixture: &ForgeFixture<H>, arguments: &[&str]) -> CapturedOutput {
    fixture.run_in(&fixture.project, &[arguments, &["--pr", "2"]].concat())
}

fn approve_second<H: ForgeDriver>(fixture: &ForgeFixture<H>, arguments: &[&str]) {
    run_on_second(fixture, &[&["audit", "--publish", "--out-dir", "../home/second"], arguments].concat())
        .assert_exit_code(0);
}

fn the_status_is_the_strictest_of_the_pull_requests_with_that_head<H: ForgeDriver>() {
    let fixture = ForgeFixture::<H>::new();
    fixture.publish_verdict(&build_blocking_verdict());
    fixture.forge.open_second_pull();
    approve_second(&fixture, &[]);
    let statuses = fixture.assert_state("failure changes-requested").statuses;
    assert!(statuses.iter().all(|status| status.starts_with("failure")), "{statuses:?}");
    assert!(statuses.last().unwrap().contains("Pull request 1 has the same head"), "{statuses:?}");
    run_on_second(&fixture, &["gate", "--publish"]).assert_exit_code(0).assert_output_contains("was up to date");

    fixture
        .forge
        .create_comment(REVIEWER, &format!("/tribunal waive {} the rate is validated", fixture.get_first_issue_id()));
    fixture.run_gate(&["--publish"]).assert_exit_code(0);
    fixture.assert_state("success approved");

    // A new policy on `main` invalidates the ruling of pull request 1.
    fixture.project.run_git(&["checkout", "-q", "main"]);
    fixture.project.commit_files(&[(".tribunal/config.toml", "[gate]\nmax-inline-comments = 5\n")]);
    fixture.forge.push_base(&fixture.project);
    run_on_second(&fixture, &["gate", "--publish"]).assert_exit_code(0);
    fixture.assert_state("pending approved");
}

fn a_pull_request_without_a_ruling_keeps_the_status_pending_until_it_closes<H: ForgeDriver>() {
    let fixture = ForgeFixture::<H>::new();
    fixture.forge.open_second_pull();
    fixture.publish_verdict(&build_approving_verdict());
    assert!(
        fixture.assert_state("pending approved").statuses[0].contains("Pull request 2 has the same head. No ruling")
    );
    fixture.forge.add_label(REVIEWER, "tribunal/override");
    fixture.run_on_pull(&["audit", "--publish"]).assert_exit_code(0);
    assert!(fixture.forge.observe_state().statuses.iter().all(|status| status.starts_with("pending")));

    fixture.forge.close_pull(2);
    run_on_second(&fixture, &["gate", "--publish"]).assert_output_contains("now determine the status");
    fixture.assert_state("success approved override");
}

fn each_pull_request_is_evaluated_in_its_own_mode<H: ForgeDriver>() {
    let fixture = ForgeFixture::<H>::new();
    fixture.publish_verdict(&build_elevating_verdict());
    fixture.forge.open_second_pull();
    approve_second(&fixture, &["--mode", "advise"]);
    fixture.assert_state("pending needs-human");
    fixture.run_gate(&["--publish", "--mode", "advise"]).assert_exit_code(0);
    fixture.assert_state("success needs-human");
}

fn a_concurrent_approval_does_not_replace_a_block<H: ForgeDriver>() {
    let fixture = ForgeFixture::<H>::new();
    fixture.publish_verdict(&build_approving_verdict());
    fixture.forge.open_second_pull();
    run_on_second(&fixture, &["audit", "--out-dir", "../home/second"]).assert_exit_code(0);
    fixture.audit_with(&build_blocking_verdict());
    fixture.run_concurrently(&[&["publish", "../home/second", "--pr", "2"], &["publish", "--pr", "1"]]);
    fixture.assert_state("failure changes-requested");
}

#[test]
fn a_retargeted_pull_request_makes_the_status_pending_but_not_the_merge_queues() {
    let fixture = ForgeFixture::<GitHub>::new();
    fixture.publish_verdict(&build_approving_verdict());
    fixture.forge.open_second_pull();
    approve_second(&fixture, &[]);
    fixture.assert_state("success approved");
    fixture.project.run_git(&["branch", "next", "main"]);
    fixture.forge.set_base_branch("next");

    let queue_commit = "c".repeat(40);
    let group = json!({ "head_sha": queue_commit, "head_ref": "refs/heads/gh-readonly-queue/release/pr-2-0a1b" });
    super::actions::run_actions_job(&fixture, json!({ "merge_group": group }), &["gate", "--publish"])
        .0
        .assert_exit_code(0);
    fixture.assert_state("pending approved");
    assert!(
        fixture
            .forge
            .lock_state()
            .statuses
            .iter()
            .any(|status| status.commit == queue_commit && status.state == "success")
    );
}

#[test]
fn a_pull_request_whose_policy_only_observes_does_not_affect_the_status() {
    let fixture = ForgeFixture::<GitHub>::new();
    fixture.project.run_git(&["checkout", "-q", "release"]);
    fixture.project.commit_files(&[(".tribunal/config.toml", "[gate]\nmode = 'observe'\n")]);
    fixture.project.run_git(&["checkout", "-q", "change"]);
    fixture.forge.open_second_pull();
    fixture.publish_verdict(&build_approving_verdict());
    fixture.assert_state("success approved");
}

#[test]
fn another_pull_requests_status_does_not_restore_a_lost_ruling() {
    let fixture = ForgeFixture::<GitHub>::new();
    fixture.publish_verdict(&build_approving_verdict());
    fixture.audit_with(&build_blocking_verdict());
    fixture.forge.lock_state().forbidden.push("PATCH");
    fixture.run_on_pull(&["publish"]).assert_exit_code(2);
    fixture.forge.lock_state().forbidden.clear();
    fixture.forge.open_second_pull();
    approve_second(&fixture, &[]);
    fixture.run_gate(&["--publish"]).assert_exit_code(3).assert_output_contains("could not be published");
    fixture.assert_state("pending");
}
