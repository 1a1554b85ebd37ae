//! In GitHub Actions: events, read-only tokens and the merge queue.

use serde_json::{Value, json};

use super::fixture::*;
use super::mock::GitHub;
use crate::support::{CapturedOutput, Project};

/// Runs a job for `event` on a fresh runner, and returns the result and the runner.
pub fn run_actions_job(fixture: &ForgeFixture<GitHub>, event: Value, arguments: &[&str]) -> (CapturedOutput, Project) {
    let runner = Project::without_repository();
    runner.write_file("event.json", event.to_string());
    let mut command = fixture.build_command_as(GATE, &runner, arguments);
    command.envs([("GITHUB_ACTIONS", "true"), ("GITHUB_REPOSITORY", "acme/shop"), ("GITHUB_EVENT_PATH", "event.json")]);
    (CapturedOutput::from_command(command.env("GITHUB_STEP_SUMMARY", "step.md")), runner)
}

#[test]
fn a_read_only_token_keeps_the_exit_status_and_annotates() {
    let fixture = ForgeFixture::<GitHub>::with_files(&[("app.py", BASE)], &[(".tribunal/config.toml", "")]);
    fixture.forge.lock_state().forbidden.extend(["POST", "PATCH", "DELETE"]);
    let (run, runner) =
        run_actions_job(&fixture, json!({ "pull_request": { "number": 1 } }), &["audit", "--pr", "auto", "--publish"]);
    run.assert_exit_code(3).assert_output_contains("::warning title=Tribunal").assert_output_contains("Not published");
    assert!(runner.read_file("step.md").contains(".tribunal"));
    assert_eq!(fixture.forge.observe_state(), ObservedState::default());

    fixture.run_on_pull(&["audit"]).assert_exit_code(3);
    fixture
        .run_on_pull(&["publish"])
        .assert_exit_code(2)
        .assert_output_contains("nothing was published")
        .assert_output_contains("write pull requests and statuses");
}

#[test]
fn the_merge_queue_status_includes_a_skip_or_override() {
    let fixture = ForgeFixture::<GitHub>::with_policy("[gate]\nallow-skip = true\n");
    let queue_commit = "c".repeat(40);
    let event = json!({ "merge_group": { "head_sha": queue_commit, "head_ref": "refs/heads/gh-readonly-queue/main/pr-1-0a1b" } });
    let get_queue_state = || {
        fixture.forge.lock_state().statuses.iter().rfind(|status| status.commit == queue_commit).unwrap().state.clone()
    };
    fixture.publish_verdict(&build_elevating_verdict());
    run_actions_job(&fixture, event.clone(), &["gate", "--publish"]).0.assert_exit_code(3);
    assert_eq!(get_queue_state(), "failure");
    fixture.forge.set_title("Hotfix [skip-ai-gate]");
    run_actions_job(&fixture, event.clone(), &["gate", "--publish"])
        .0
        .assert_exit_code(0)
        .assert_output_contains("Skipped by author");
    assert_eq!(get_queue_state(), "success");
    fixture.forge.set_title("Hotfix");
    fixture.forge.add_label(REVIEWER, "tribunal/override");
    run_actions_job(&fixture, event, &["gate", "--publish"]).0.assert_exit_code(0).assert_output_contains("Overridden");
    assert_eq!(get_queue_state(), "success");
}

#[test]
fn a_workflow_run_event_resolves_to_its_pull_request() {
    let fixture = ForgeFixture::<GitHub>::new();
    let build_event = |repository| json!({ "workflow_run": { "head_branch": "change", "head_sha": "0a1b", "head_repository": { "full_name": repository } } });
    run_actions_job(&fixture, build_event("someone/shop"), &["gate"])
        .0
        .assert_exit_code(2)
        .assert_output_contains("no open pull request for `change` of someone/shop");
    run_actions_job(&fixture, build_event("acme/shop"), &["audit", "--pr", "auto", "--publish"]).0.assert_exit_code(0);
    fixture.assert_state("success approved");
    run_actions_job(&fixture, json!({ "ref": "refs/heads/main" }), &["gate"])
        .0
        .assert_exit_code(2)
        .assert_output_contains("Pass --pr NUMBER");
}

#[test]
fn the_title_of_a_workflow_run_selects_among_pull_requests_with_one_branch() {
    let fixture = ForgeFixture::<GitHub>::new();
    fixture.forge.open_second_pull();
    let head = fixture.forge.lock_state().head.clone();
    let run_gate = |number: u64| {
        let run = json!({
            "head_branch": "change", "head_sha": head, "head_repository": { "full_name": "acme/shop" },
            "display_title": format!("Tribunal gate {number}"),
        });
        run_actions_job(&fixture, json!({ "workflow_run": run }), &["gate", "--publish"]).0
    };
    fixture.publish_verdict(&build_blocking_verdict());
    run_gate(1).assert_exit_code(1);
    run_gate(2).assert_exit_code(3);
    fixture.forge.close_pull(1);
    fixture.forge.close_pull(2);
    run_gate(1).assert_exit_code(1).assert_output_contains("is closed");
}

#[test]
fn a_comment_after_the_merge_changes_nothing() {
    let fixture = ForgeFixture::<GitHub>::new();
    fixture.publish_verdict(&build_blocking_verdict());
    fixture.forge.add_label(REVIEWER, "tribunal/override");
    fixture.run_gate(&["--publish"]).assert_exit_code(0);
    let observed = fixture.forge.observe_state();
    fixture.forge.lock_state().merged_at = Some(1);
    fixture.forge.revoke_write_access(REVIEWER);
    run_actions_job(&fixture, json!({ "issue": { "number": 1, "pull_request": {} } }), &["gate", "--publish"])
        .0
        .assert_output_contains("is closed");
    assert_eq!(fixture.forge.observe_state(), observed);
}
