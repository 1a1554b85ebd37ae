//! `tribunal review`.

use super::helpers::*;
use crate::forges::mock::{Fault, GitLab};
use crate::models::server::{self, MockModelServer};

on_every_forge!(posts_findings_once_under_the_reviewers_login, refuted_finding_is_not_reposted_by_any_user);

fn posts_findings_once_under_the_reviewers_login<H: ForgeDriver>() {
    let fixture = ForgeFixture::<H>::new();
    let findings = [
        build_division_finding(),
        build_naming_finding(),
        build_finding("N/A", "N/A", "no-tests", "Nothing tests the new rate"),
    ];
    fixture.install_user_agent(REVIEWER, &build_verdict_from(&findings).to_string());
    fixture
        .run_as_user(REVIEWER, &["review", "--pr", "1"])
        .assert_exit_code(0)
        .assert_output_contains("3 findings from 1 reviewer");
    assert_eq!(fixture.forge.observe_state(), ObservedState::default());

    fixture.publish_personal_review(REVIEWER, &findings).assert_output_contains("2 new inline comments");
    let snapshot = fixture.assert_state("none");
    assert_eq!(snapshot.inline.iter().map(|comment| &comment.location).collect::<Vec<_>>(), ["app.py:3", "app.py:2"]);
    assert!(
        snapshot.inline.iter().all(|comment| comment.body.contains("Raised by reviewer/agent (sh)")),
        "{snapshot:#?}"
    );
    assert!(snapshot.comments[0].body.contains("Nothing tests the new rate"));

    // The lines move, and the model rewords the same finding.
    fixture.push_files(&[("app.py", &format!("import os\n{CHANGED}"))]);
    let reworded = build_finding("app.py", "L4", "divide-by-zero", "The division raises when the rate is zero");
    fixture.publish_personal_review(REVIEWER, &[reworded]).assert_output_contains("0 new inline comments");
    let after = fixture.assert_state("none");
    assert_eq!((after.inline.len(), after.comments.len()), (2, 1));
    let rules = ["naming", "no-tests", "zero-division"];
    assert_eq!(fixture.rebuild_ledger(), rules.map(|rule| format!("reviewer/agent {rule} unanswered")));
    assert_eq!(fixture.export_ledger().iter().filter(|row| row["usage"]["milliseconds"].is_u64()).count(), 2);
}

fn refuted_finding_is_not_reposted_by_any_user<H: ForgeDriver>() {
    let fixture = ForgeFixture::<H>::new();
    fixture.publish_personal_review(REVIEWER, &[build_naming_finding()]);
    fixture.forge.create_reply(AUTHOR, "False positive: it is the name that the spec uses");
    fixture
        .publish_personal_review(GATE, &[build_naming_finding()])
        .assert_output_contains("Not repeated: 1")
        .assert_output_contains("0 new inline comments");

    fixture.push_files(&[("app.py", &CHANGED.replace("rate = order.rate", "r = rate = order.rate"))]);
    fixture.publish_personal_review(REVIEWER, &[build_naming_finding()]).assert_output_contains("1 new inline comment");
}

#[test]
fn model_persona_is_posted_with_its_model_name() {
    let fixture = create_github_fixture();
    fixture.install_user_persona(REVIEWER, "edge-cases", "Look for inputs that nobody thought of.\n");
    fixture.run_as_user(REVIEWER, &["review", "--pr", "1"]).assert_exit_code(2).assert_output_contains("Pass --model");
    let mut valid_finding = build_naming_finding();
    valid_finding["quote"] = "rate = order.rate".into();
    valid_finding["confidence"] = 0.7.into();
    let mut hallucinated_finding = build_style_finding("L3", "invented", "This call is deprecated");
    hallucinated_finding["quote"] = "legacy_total(order)".into();
    hallucinated_finding["confidence"] = 0.7.into();
    let model = MockModelServer::start(move |_| {
        server::respond_with_findings(&[valid_finding.clone(), hallucinated_finding.clone()])
    });
    fixture.run_with_model(&model, REVIEWER, &["review", "--pr", "1", "--publish"]).assert_exit_code(0);
    assert_eq!(
        model.take_requests().iter().map(|request| request.get_persona().unwrap()).collect::<Vec<_>>(),
        ["edge-cases"]
    );
    let inline = fixture.forge.observe_state().inline;
    assert_eq!(inline.len(), 1);
    assert!(inline[0].body.contains("reviewer/edge-cases (openai-chat/m)"));

    fixture.rebuild_ledger();
    let ledger = fixture.export_ledger();
    assert_eq!((&ledger[0]["usage"]["inputTokens"], &ledger[0]["author"]), (&3000.into(), &AUTHOR.into()));
    assert_eq!((&ledger[1]["engine"]["name"], &ledger[1]["confidence"]), (&"openai-chat/m".into(), &0.7.into()));
}

#[test]
fn repository_cannot_override_a_personal_reviewer() {
    let team_agent = (".tribunal/personas/agent.md", "---\ncommand: [\"false\"]\n---\n");
    let fixture = ForgeFixture::<GitLab>::with_files(&[("app.py", BASE), team_agent], &[("app.py", CHANGED)]);
    fixture
        .run_as_user(REVIEWER, &["review", "--pr", "1"])
        .assert_exit_code(2)
        .assert_output_contains("no personal reviewer is defined");
    fixture.publish_personal_review(REVIEWER, &[build_naming_finding()]).assert_output_contains("1 new inline comment");
}

#[test]
fn rerun_completes_a_review_interrupted_at_any_request() {
    let fixture = ForgeFixture::<GitLab>::new();
    let initial_state = fixture.forge.lock_state().clone();
    fixture.publish_personal_review(REVIEWER, &[build_division_finding(), build_naming_finding()]);
    let requests = fixture.forge.lock_state().requests.clone();
    for (index, _) in requests.iter().enumerate().filter(|(_, request)| request.starts_with("POST")) {
        for fault in [Fault::PermanentFailure, Fault::DisconnectAfterWrite] {
            *fixture.forge.lock_state() =
                crate::forges::mock::MockForgeState { fault: Some((index, fault)), ..initial_state.clone() };
            fixture.run_as_user(REVIEWER, &["review", "--pr", "1", "--publish"]).assert_exit_code(2);
            fixture.forge.lock_state().fault = None;
            fixture.publish_personal_review(REVIEWER, &[build_division_finding(), build_naming_finding()]);
            let snapshot = fixture.forge.observe_state();
            assert_eq!((snapshot.inline.len(), snapshot.comments.len()), (2, 1), "{fault:?} at {index}");
        }
    }
}
