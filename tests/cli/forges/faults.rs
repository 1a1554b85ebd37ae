//! A fault at each request in turn: a rerun converges, and no run leaves a false success.

use super::fixture::*;
use super::gitea::Gitea;
use super::mock::{Fault, FaultProxy, MockForge, MockForgeState};
use crate::support::CapturedOutput;

const FAULTS: [Fault; 6] = [
    Fault::ServerError,
    Fault::BadGatewayAfterWrite,
    Fault::RateLimit,
    Fault::DisconnectBeforeWrite,
    Fault::DisconnectAfterWrite,
    Fault::PermanentFailure,
];

/// Runs `command` from one initial state for each request and fault. `check` receives the state after the fault.
fn run_with_each_fault<const IS_GITHUB: bool>(
    command: &[&str],
    prepare: fn(&ForgeFixture<MockForge<IS_GITHUB>>),
    check: fn(&MockForgeState, i32),
) {
    let inject_fault = |fault| {
        let fixture = ForgeFixture::<MockForge<IS_GITHUB>>::new();
        prepare(&fixture);
        let initial_state = MockForgeState { requests: Vec::new(), ..fixture.forge.lock_state().clone() };
        *fixture.forge.lock_state() = initial_state.clone();
        let exit_status = fixture.run_on_pull(command).exit_code;
        let expected = fixture.forge.observe_state();
        let requests = fixture.forge.lock_state().requests.clone();
        for (index, request) in requests.iter().enumerate() {
            *fixture.forge.lock_state() = MockForgeState { fault: Some((index, fault)), ..initial_state.clone() };
            let run = fixture.run_on_pull(command);
            assert_eq!(
                run.exit_code,
                if fault == Fault::PermanentFailure { 2 } else { exit_status },
                "{fault:?} at {request}: {run:?}"
            );
            check(&fixture.forge.lock_state(), run.exit_code);
            fixture.forge.lock_state().fault = None;
            fixture.run_on_pull(command).assert_exit_code(exit_status);
            let observed = fixture.forge.observe_state();
            let extract_outcome = |observed: &ObservedState| {
                (observed.format_state(), observed.get_summary().to_owned(), observed.inline.clone())
            };
            assert_eq!(extract_outcome(&observed), extract_outcome(&expected), "{fault:?} at {request}");
        }
    };
    std::thread::scope(|scope| FAULTS.iter().for_each(|fault| drop(scope.spawn(|| inject_fault(*fault)))));
}

fn build_two_blocker_verdict() -> serde_json::Value {
    let second_finding = build_finding("app.py", "L2", "missing-attribute", "Old orders have no such field");
    build_verdict("REQUEST_CHANGES", vec![build_blocking_verdict()["findings"][0].take(), second_finding])
}

fn list_head_states(forge_state: &MockForgeState) -> Vec<&str> {
    forge_state
        .statuses
        .iter()
        .filter(|status| status.commit == forge_state.head)
        .map(|status| status.state.as_str())
        .collect()
}

fn check_first_block<const IS_GITHUB: bool>() {
    run_with_each_fault::<IS_GITHUB>(
        &["publish"],
        |fixture| fixture.audit_with(&build_two_blocker_verdict()),
        |forge_state, _| assert!(!list_head_states(forge_state).contains(&"success")),
    );
}

fn check_block_after_approval<const IS_GITHUB: bool>() {
    let prepare = |fixture: &ForgeFixture<_>| {
        fixture.publish_verdict(&build_approving_verdict());
        fixture.audit_with(&build_blocking_verdict());
    };
    run_with_each_fault::<IS_GITHUB>(&["publish"], prepare, |forge_state, exit_status| {
        // A run that fails before its first write can only exit with an error.
        let wrote_nothing = forge_state.statuses.last().unwrap().timestamp + 2 > forge_state.clock
            && forge_state.labels == ["tribunal/approved"];
        assert!(
            list_head_states(forge_state).last() != Some(&"success") || exit_status == 2 && wrote_nothing,
            "{:?}",
            forge_state.requests
        );
    });
}

fn check_approval_after_fix<const IS_GITHUB: bool>() {
    let prepare = |fixture: &ForgeFixture<_>| {
        fixture.publish_verdict(&build_blocking_verdict());
        fixture.push_files(&[("app.py", FIXED)]);
        fixture.audit_with(&build_approving_verdict());
    };
    run_with_each_fault::<IS_GITHUB>(&["publish"], prepare, |forge_state, _| {
        let is_in_summary =
            forge_state.notes.iter().any(|note| note.position.is_none() && !note.body.contains("can be zero"));
        assert!(is_in_summary || !list_head_states(forge_state).contains(&"success"));
    });
}

#[test]
fn a_publishing_audit_after_a_lapsed_override_converges() {
    let prepare = |fixture: &ForgeFixture<MockForge<true>>| {
        fixture.forge.add_label(REVIEWER, "tribunal/override");
        fixture.run_gate(&["--publish"]).assert_exit_code(0);
        fixture.push_files(&[]);
        fixture.audit_with(&build_blocking_verdict());
    };
    run_with_each_fault(&["audit", "--publish"], prepare, |forge_state, _| {
        assert!(!list_head_states(forge_state).contains(&"success"))
    });
}

#[test]
fn github_converges() {
    check_first_block::<true>();
    check_block_after_approval::<true>();
    check_approval_after_fix::<true>();
}

#[test]
fn gitlab_converges() {
    check_first_block::<false>();
    check_block_after_approval::<false>();
    check_approval_after_fix::<false>();
}

#[test]
fn an_unpublishable_block_still_replaces_a_success_status() {
    let fixture = ForgeFixture::<MockForge<true>>::new();
    fixture.publish_verdict(&build_approving_verdict());
    fixture.audit_with(&build_blocking_verdict());
    fixture.forge.lock_state().forbidden.push("issues/1/comments");
    fixture.run_on_pull(&["publish"]).assert_exit_code(2);
    fixture.assert_state("failure approved");
}

#[test]
fn duplicate_summaries_are_deduplicated() {
    let fixture = ForgeFixture::<MockForge<true>>::new();
    fixture.publish_verdict(&build_blocking_verdict());
    fixture.forge.create_comment(GATE, fixture.forge.observe_state().get_summary());
    fixture.run_gate(&["--publish"]).assert_exit_code(1);
    assert_eq!(fixture.forge.observe_state().comments.len(), 1);
}

#[test]
#[ignore = "needs Gitea: run tests/live/run"]
fn gitea_converges() {
    let publish = |fault: Option<(usize, Fault)>| {
        let fixture = ForgeFixture::<Gitea>::new();
        fixture.audit_with(&build_two_blocker_verdict());
        let origin = fixture.forge.get_env_vars(GATE).remove(0).1;
        let proxy = FaultProxy::start(&origin, fault);
        let page = fixture.forge.get_pull_url().replace(&origin, &proxy.origin());
        let mut publish = fixture.build_command_as(GATE, &fixture.project, &["publish", "--pr", &page]);
        let is_permanent = fault.is_some_and(|(_, fault)| fault == Fault::PermanentFailure);
        CapturedOutput::from_command(publish.env("GITEA_URL", proxy.origin())).assert_exit_code(if is_permanent {
            2
        } else {
            0
        });
        fixture.run_on_pull(&["publish"]).assert_exit_code(0);
        let observed = fixture.assert_state("failure changes-requested");
        assert!(observed.get_summary().contains("2 issues") && observed.inline.len() == 2, "{fault:?}: {observed:#?}");
        assert!(observed.statuses.iter().all(|status| status.starts_with("failure")));
        let labels = fixture.forge.get_json("labels").to_string();
        assert!(["requested\"", "override\""].iter().all(|name| labels.matches(name).count() <= 1), "{labels}");
        proxy.requests()
    };
    // Reads are skipped: all forges share their retry code, and each attempt needs a new repository.
    for (index, _) in publish(None).iter().enumerate().filter(|(_, request)| !request.starts_with("GET")) {
        for fault in [Fault::ServerError, Fault::BadGatewayAfterWrite, Fault::PermanentFailure] {
            publish(Some((index, fault)));
        }
    }
}
