//! `tribunal respond`.

use serde_json::{Value, json};

use super::helpers::*;
use crate::forges::mock::{GitHub, GitLab};

on_every_forge!(responds_to_each_finding_with_commit_reason_or_quote);

const RESPOND: [&str; 3] = ["respond", "--pr", "1"];
const RESPOND_AND_PUSH: [&str; 5] = ["respond", "--pr", "1", "--publish", "--push"];

fn build_valid_fix() -> Value {
    build_fix_proposal("app.py", "rate = order.rate\n", "rate = order.rate or 1\n")
}

fn build_refutation(quote: &str) -> Value {
    json!({ "decision": "refute", "reason": "It is assigned first.", "filePath": "app.py", "quote": quote })
}

fn responds_to_each_finding_with_commit_reason_or_quote<H: ReviewLoopForge>() {
    let fixture = ForgeFixture::<H>::new();
    fixture.publish_verdict(&build_verdict_from(&[build_division_finding(), build_naming_finding()]));
    fixture.publish_personal_review(
        REVIEWER,
        &[build_finding("app.py", "L3", "undefined-name", "`rate` is never assigned")],
    );
    let decline = json!({ "decision": "decline", "reason": "The spec calls it so, @everyone.\n/merge" });
    let model = start_scripted_model(vec![
        ("can be zero", build_valid_fix()),
        ("longer name", decline),
        ("never", build_refutation("rate = order.rate")),
    ]);
    let before = fixture.forge.observe_state();
    let head = fixture.project.run_git(&["rev-parse", "change"]);
    fixture.project.write_file("app.py", "unsaved work\n");

    let dry_run = fixture
        .run_with_model(&model, AUTHOR, &RESPOND)
        .assert_exit_code(0)
        .assert_output_contains("+    rate = order.rate or 1");
    dry_run
        .assert_output_contains("1 fixed, 1 declined, 1 refuted, 0 left")
        .assert_output_contains("Nothing was posted");
    assert_eq!((fixture.forge.observe_state(), fixture.project.read_file("app.py")), (before, "unsaved work\n".into()));
    let findings_per_request: Vec<_> =
        model.take_requests().iter().map(|request| request.get_text().matches("<claim>").count()).collect();
    assert_eq!(findings_per_request, [1, 1, 1]);

    fixture.project.run_git(&["checkout", "app.py"]);
    H::run_with_push_access(&fixture, || {
        drop(
            fixture
                .run_with_model(&model, AUTHOR, &RESPOND_AND_PUSH)
                .assert_exit_code(0)
                .assert_output_contains("3 responses"),
        )
    });
    assert_eq!(fixture.project.run_git(&["rev-parse", "change~"]), head);
    assert_eq!(fixture.project.read_file("app.py"), CHANGED.replace("order.rate", "order.rate or 1"));
    let snapshot = fixture.forge.observe_state();
    let commit = fixture.project.run_git(&["rev-parse", "change"]);
    let replies: Vec<_> = snapshot
        .inline
        .iter()
        .chain(&snapshot.comments)
        .filter(|comment| comment.body.contains("tribunal:outcomes"))
        .collect();
    assert!(replies.iter().all(|comment| comment.body.contains("Written by a model (openai-chat/m)")));
    assert!(replies[0].body.contains(&format!("**Fixed** in {}", commit.trim())), "{replies:#?}");
    assert!(replies[1].body.contains("```\n    rate = order.rate\n```"));
    assert!(!replies[2].body.contains("@everyone") && !replies[2].body.contains("\n/merge"));

    fixture
        .run_with_model(&model, AUTHOR, &RESPOND_AND_PUSH)
        .assert_exit_code(0)
        .assert_output_contains("No finding is waiting");
    let expected_outcomes = [
        "correctness agent naming declined author model",
        "correctness agent zero-division fixed author model",
        "reviewer/agent undefined-name refuted author model",
    ];
    assert_eq!(fixture.rebuild_ledger(), expected_outcomes);
}

/// Runs `respond` with a model that always returns `proposal`, and returns its first response.
fn get_first_response(fixture: &ForgeFixture<GitHub>, proposal: Value, extra_arguments: &[&str]) -> Value {
    let model = start_scripted_model(vec![("<claim>", proposal)]);
    fixture
        .run_with_model(&model, AUTHOR, &[&RESPOND, extra_arguments, &["--format", "json"]].concat())
        .assert_exit_code(0)
        .parse_json()["responses"][0]
        .take()
}

fn create_blocked_fixture() -> ForgeFixture<GitHub> {
    let base = [("app.py", BASE), ("test_app.py", "assert total\n"), (".github/workflows/ci.yml", "on: push\n")];
    let fixture = ForgeFixture::with_files(&base, &[("app.py", CHANGED)]);
    fixture.publish_verdict(&build_blocking_verdict());
    fixture
}

#[test]
fn invalid_proposal_leaves_finding_unanswered() {
    let fixture = create_blocked_fixture();
    let before = fixture.forge.observe_state();
    for (proposal, expected_reason) in [
        (build_refutation("if rate == 0: return 0"), "the quote is not code"),
        (json!({ "decision": "already-fixed", "reason": "Done." }), "has not changed"),
        (build_fix_proposal("app.py", "order.total", "x"), "is not in the file"),
        (build_fix_proposal("app.py", "return", "yield"), "more than once"),
        (build_fix_proposal("app.py", "order.rate\n", "(order.rate\n"), "no longer parses"),
        (build_fix_proposal("app.py", "order.rate\n", "'[masked]'\n"), "masked secret"),
        (build_fix_proposal("../outside.py", "", "x = 1\n"), "not a path in the repository"),
        (build_fix_proposal(".git/hooks/pre-push", "", "true\n"), "not a path in the repository"),
        (build_fix_proposal("app.py/x.py", "", "x = 1\n"), "not a regular text file"),
        (build_fix_proposal(".tribunal/config.toml", "", "[gate]\n"), "reserves it for human review"),
        (build_fix_proposal(".github/workflows/ci.yml", "push", "fork"), "CI files"),
        (build_fix_proposal("test_app.py", "assert total", "pass"), "may add to tests"),
    ] {
        let response = get_first_response(&fixture, proposal, &["--publish", "--push"]);
        assert!(
            response["outcome"] == "unanswered" && response["reason"].as_str().unwrap().contains(expected_reason),
            "{response}"
        );
    }
    assert_eq!(fixture.forge.observe_state(), before);
}

#[test]
fn failing_fix_is_retried_with_test_output() {
    let fixture = create_blocked_fixture();
    let test_arguments =
        ["--no-sandbox", "--test-command", "if grep -q 'or 0' app.py; then echo still zero; exit 1; fi"];
    let failing_fix = build_fix_proposal("app.py", "order.rate\n", "order.rate or 0\n");
    assert_eq!(get_first_response(&fixture, failing_fix.clone(), &test_arguments)["outcome"], "unanswered");

    let model =
        start_scripted_model(vec![("fails with the fix\nstill zero", build_valid_fix()), ("<claim>", failing_fix)]);
    let run = fixture.run_with_model(&model, AUTHOR, &[&RESPOND[..], &test_arguments].concat()).assert_exit_code(0);
    run.assert_output_contains("order.rate or 1").assert_output_contains("` passes");
}

#[test]
fn refuses_to_push_untested_fix_or_reference_unpushed_commit() {
    let fixture = ForgeFixture::<GitHub>::with_policy("[tests]\ncommand = \"true\"\n");
    fixture.publish_verdict(&build_blocking_verdict());
    let model = start_scripted_model(vec![("<claim>", build_valid_fix())]);
    let before = fixture.forge.observe_state();
    fixture.run_with_model(&model, AUTHOR, &RESPOND_AND_PUSH).assert_exit_code(2).assert_output_contains("Pass --full");
    fixture
        .run_with_model(&model, AUTHOR, &RESPOND_AND_PUSH[..4])
        .assert_exit_code(0)
        .assert_output_contains("were not posted");
    fixture
        .run_with_model(&model, VISITOR, &RESPOND_AND_PUSH[..4])
        .assert_exit_code(2)
        .assert_output_contains("is not authorized");
    assert_eq!(fixture.forge.observe_state(), before);
}

#[test]
fn never_overwrites_a_concurrent_push() {
    let fixture = create_blocked_fixture();
    let model = start_scripted_model(vec![("<claim>", build_valid_fix())]);
    let before = fixture.forge.observe_state().inline;
    let concurrent_commit = fixture.project.commit_files(&[("notes.txt", "Pushed meanwhile\n")]);
    GitHub::run_with_push_access(&fixture, || {
        drop(
            fixture
                .run_with_model(&model, AUTHOR, &RESPOND_AND_PUSH)
                .assert_exit_code(2)
                .assert_output_contains("git push failed"),
        )
    });
    assert_eq!(
        (fixture.project.run_git(&["rev-parse", "change"]).trim(), fixture.forge.observe_state().inline),
        (&*concurrent_commit, before)
    );
}

#[test]
fn duplicate_findings_get_one_commit_that_preserves_line_endings() {
    let crlf_source = format!("\u{feff}{}", CHANGED.replace('\n', "\r\n"));
    let fixture = ForgeFixture::<GitHub>::with_files(&[("app.py", BASE)], &[("app.py", &crlf_source)]);
    fixture.publish_verdict(&build_blocking_verdict());
    fixture.publish_personal_review(REVIEWER, &[build_division_finding()]);
    let already_fixed = json!({ "decision": "already-fixed", "reason": "It defaults to 1 now." });
    let model = start_scripted_model(vec![("<edits-since-the-claim>", already_fixed), ("<claim>", build_valid_fix())]);
    GitHub::run_with_push_access(&fixture, || {
        drop(
            fixture
                .run_with_model(&model, AUTHOR, &RESPOND_AND_PUSH)
                .assert_exit_code(0)
                .assert_output_contains("1 commit to change")
                .assert_output_contains("2 responses"),
        )
    });
    assert_eq!(fixture.project.read_file("app.py"), crlf_source.replace("order.rate", "order.rate or 1"));
}

#[test]
fn rejects_push_to_gitlab_fork_before_any_model_request() {
    let fixture = ForgeFixture::<GitLab>::new();
    let model = start_scripted_model(vec![("can be zero", build_valid_fix())]);
    fixture.publish_verdict(&build_verdict_from(&[build_division_finding()]));
    fixture.forge.lock_state().is_fork = true;
    fixture
        .run_with_model(&model, AUTHOR, &RESPOND_AND_PUSH)
        .assert_exit_code(2)
        .assert_output_contains("cannot push to a fork on GitLab");
    assert!(model.take_requests().is_empty());
}
