//! Personal findings and missing replies in the gate.

use super::helpers::*;
use crate::forges::mock::GitHub;

on_every_forge!(late_vote_blocks_until_waived, policy_can_require_a_reply_to_each_finding);

const COUNT_REVIEWS_POLICY: &str = "[gate]\ncount-personal-reviews = true\n";

fn create_approved_fixture<H: ForgeDriver>(policy: &str) -> ForgeFixture<H> {
    let fixture = ForgeFixture::<H>::with_policy(policy);
    fixture.run_on_pull(&["audit", "--publish"]).assert_exit_code(0);
    fixture
}

fn late_vote_blocks_until_waived<H: ForgeDriver>() {
    let fixture = create_approved_fixture::<H>(COUNT_REVIEWS_POLICY);
    fixture.publish_personal_review(REVIEWER, &[build_division_finding()]);
    fixture.assert_state("success approved");
    fixture.run_gate(&["--publish"]).assert_exit_code(1).assert_output_contains("zero-division at app.py:3");
    assert!(fixture.assert_state("failure changes-requested").get_summary().contains("Raised by reviewer/agent"));

    fixture.forge.create_reply(AUTHOR, "False positive");
    fixture.push_files(&[("notes.txt", "More\n")]);
    fixture.run_on_pull(&["audit", "--publish"]).assert_exit_code(1);
    fixture
        .publish_personal_review(REVIEWER, &[build_division_finding()])
        .assert_output_contains("0 new inline comments");
    fixture.run_gate(&[]).assert_exit_code(1);

    fixture
        .forge
        .create_comment(REVIEWER, &format!("/tribunal waive {} the rate is never zero", fixture.get_first_issue_id()));
    fixture.run_gate(&["--publish"]).assert_exit_code(0);
    fixture.assert_state("success approved");
}

#[test]
fn vote_requires_policy_and_write_access() {
    let fixture = create_approved_fixture::<GitHub>("");
    fixture.publish_personal_review(REVIEWER, &[build_division_finding()]);
    fixture.run_gate(&[]).assert_exit_code(0);

    let fixture = create_approved_fixture::<GitHub>(COUNT_REVIEWS_POLICY);
    fixture.publish_personal_review(REVIEWER, &[build_division_finding()]);
    fixture.run_gate(&[]).assert_exit_code(1);
    fixture.forge.revoke_write_access(REVIEWER);
    fixture.run_gate(&[]).assert_exit_code(0);
    assert_eq!(fixture.fetch_gate_json()["unanswered"], serde_json::json!([]));
}

#[test]
fn vote_expires_on_code_change_but_not_on_failed_review() {
    let fixture = create_approved_fixture::<GitHub>(COUNT_REVIEWS_POLICY);
    fixture.publish_personal_review(REVIEWER, &[build_division_finding()]);
    fixture.install_user_agent(REVIEWER, "out of quota");
    fixture
        .run_as_user(REVIEWER, &["review", "--pr", "1", "--publish"])
        .assert_exit_code(2)
        .assert_output_contains("did not finish");
    fixture.run_gate(&[]).assert_exit_code(1);

    fixture.push_files(&[("app.py", FIXED)]);
    fixture.run_on_pull(&["audit", "--publish"]).assert_exit_code(0);
}

#[test]
fn vote_merges_into_panel_issue_without_lowering_its_score() {
    let fixture = ForgeFixture::<GitHub>::with_policy(COUNT_REVIEWS_POLICY);
    fixture.publish_verdict(&build_blocking_verdict());
    let before = fixture.fetch_gate_json()["ruling"]["issues"][0].take();
    let mut low_confidence_finding = build_division_finding();
    low_confidence_finding["severity"] = "MINOR".into();
    low_confidence_finding["confidence"] = 0.1.into();
    fixture.publish_personal_review(REVIEWER, &[low_confidence_finding]);
    let issues = fixture.fetch_gate_json()["ruling"]["issues"].take();
    assert_eq!(issues.as_array().unwrap().len(), 1, "{issues:#}");
    assert_eq!((&issues[0]["disposition"], &issues[0]["id"]), (&before["disposition"], &before["id"]));
    assert_eq!(issues[0]["findings"][1]["agentPersona"], "reviewer/agent");
    assert!(issues[0]["score"].as_f64() >= before["score"].as_f64());
}

fn policy_can_require_a_reply_to_each_finding<H: ForgeDriver>() {
    let fixture = ForgeFixture::<H>::with_policy("[gate]\nrequire-replies = true\n");
    fixture.publish_personal_review(REVIEWER, &[build_style_finding("L3", "spacing", "A blank line would help here")]);
    fixture.publish_verdict(&build_verdict("APPROVE", vec![build_naming_finding()]));
    let note = fixture.find_unanswered_id("app.py:2");
    let snapshot = fixture.assert_state("pending needs-human");
    assert!(
        snapshot.get_summary().contains(&format!("`{note}` at `app.py:2`"))
            && snapshot.get_summary().contains("from reviewer/agent")
    );

    // Neither an approval, nor a comment by a user without write access, nor an edit of the line is a reply.
    fixture.forge.submit_approval(REVIEWER);
    fixture.forge.create_reply(VISITOR, "Fixed");
    fixture.run_gate(&[]).assert_exit_code(3).assert_output_contains("Waiting for a reply to 2 findings");
    fixture.push_files(&[("app.py", FIXED)]);
    fixture.publish_verdict(&build_approving_verdict());
    fixture.forge.create_reply(AUTHOR, "I would rather keep it short.");
    fixture.run_gate(&[]).assert_exit_code(3).assert_output_contains("Waiting for a reply to 1 finding");

    fixture.forge.create_comment(AUTHOR, &format!("{note}: fixed"));
    fixture.run_gate(&["--publish"]).assert_exit_code(0);
    assert!(!fixture.assert_state("success approved").get_summary().contains("No reply yet"));
}

#[test]
fn override_bypasses_required_replies() {
    let fixture = ForgeFixture::<GitHub>::with_policy("[gate]\nrequire-replies = true\n");
    fixture.publish_verdict(&build_verdict("APPROVE", vec![build_naming_finding()]));
    fixture.run_gate(&[]).assert_exit_code(3);
    fixture.forge.add_label(REVIEWER, "tribunal/override");
    fixture.run_gate(&[]).assert_exit_code(0).assert_output_contains("Overridden");
}

#[test]
fn vote_that_reverts_accepted_fix_requires_human_review() {
    let fixture = ForgeFixture::<GitHub>::with_policy(COUNT_REVIEWS_POLICY);
    fixture.publish_verdict(&build_blocking_verdict());
    fixture.forge.create_reply(AUTHOR, "Fixed");
    fixture.push_files(&[("app.py", &CHANGED.replace("order.sum / rate", "order.sum / (rate or 1)"))]);
    fixture.publish_verdict(&build_approving_verdict());
    fixture.publish_personal_review(
        REVIEWER,
        &[build_finding("app.py", "L3", "hidden-error", "This hides bad data: use `order.sum / rate`")],
    );
    fixture.run_gate(&[]).assert_exit_code(3);
    assert!(fixture.forge.observe_state().inline.last().unwrap().body.contains("would undo the accepted fix"));
}
