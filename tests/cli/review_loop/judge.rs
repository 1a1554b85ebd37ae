//! `tribunal judge`.

use serde_json::{Value, json};

use super::helpers::*;
use crate::forges::mock::GitHub;

on_every_forge!(judge_outranks_author_and_teammate_outranks_both);

fn build_judgment(ruling: &str) -> Value {
    json!({ "ruling": ruling, "reason": "So the code shows.", "stillThere": true })
}

fn build_wrong_judgment(quote: &str) -> Value {
    json!({ "ruling": "wrong", "reason": "It is guarded.", "filePath": "app.py", "quote": quote })
}

fn judge_outranks_author_and_teammate_outranks_both<H: ReviewLoopForge>() {
    let fixture = ForgeFixture::<H>::new();
    fixture.publish_personal_review(REVIEWER, &[build_division_finding(), build_naming_finding()]);
    fixture.forge.create_reply(AUTHOR, "False positive");
    let model = start_scripted_model(vec![
        ("can be zero", build_judgment("upheld")),
        ("longer name", build_judgment("trivial")),
    ]);
    fixture
        .run_with_model(&model, GATE, &["judge", "--pr", "1"])
        .assert_exit_code(2)
        .assert_output_contains("is not merged");
    fixture
        .run_with_model(&model, GATE, &["judge", "--publish"])
        .assert_exit_code(0)
        .assert_output_contains("Nothing is left to judge");

    fixture.forge.assert_merges();
    fixture
        .run_with_model(&model, AUTHOR, &["judge", "--publish"])
        .assert_exit_code(2)
        .assert_output_contains("is not authorized");
    fixture
        .run_with_model(&model, GATE, &["judge", "--publish"])
        .assert_exit_code(0)
        .assert_output_contains("upheld, and still in the code");
    let requests = model.take_requests();
    assert!(requests.iter().all(|request| request.get_text().contains("3+     return order.sum / rate")
        && !request.get_text().contains("reviewer/")));
    let expected_outcomes =
        ["reviewer/agent naming declined judge model", "reviewer/agent zero-division fixed judge model"];
    assert_eq!(fixture.list_outcomes(), expected_outcomes);
    assert_eq!(fixture.rebuild_ledger(), expected_outcomes);
    fixture
        .run_with_model(&model, GATE, &["judge", "--publish"])
        .assert_exit_code(0)
        .assert_output_contains("Nothing is left to judge");
    assert_eq!(fixture.forge.observe_state().comments.len(), 2);

    let fetch_agreement = || {
        fixture.run_as_user(GATE, &["judge", "--report", "--format", "json"]).assert_exit_code(0).parse_json()["agreement"].take()
    };
    let sample = fetch_agreement()["toCheck"].take();
    let change = sample[0]["change"].as_str().unwrap();
    let id = sample[0]["id"].as_str().unwrap();
    assert!(
        sample[1].is_null() && fixture.forge.observe_state().comments[1].body.contains(&format!("spot-check** `{id}`"))
    );
    fixture.run_as_user(GATE, &["ledger", "mark", change, id, "refuted"]).assert_exit_code(0);
    assert_eq!(
        (fetch_agreement()["inSample"].take(), fetch_agreement()["toCheck"].take()),
        (json!({ "checked": 1, "agreed": 0 }), json!([]))
    );
    assert_eq!(fixture.list_outcomes().iter().filter(|row| row.ends_with("refuted person")).count(), 1);
}

#[test]
fn refutation_must_quote_the_originally_reviewed_code() {
    let judge_with_quote = |quote: &str| {
        let fixture = create_github_fixture();
        fixture.publish_verdict(&build_blocking_verdict());
        fixture.forge.create_reply(AUTHOR, "Fixed");
        fixture.push_files(&[("app.py", FIXED)]);
        fixture.forge.assert_merges();
        let model = start_scripted_model(vec![("3-     return order.sum / rate", build_wrong_judgment(quote))]);
        fixture.run_with_model(&model, GATE, &["judge"]).assert_exit_code(0);
        fixture
            .run_with_model(&model, GATE, &["judge"])
            .assert_exit_code(0)
            .assert_output_contains("Nothing is left to judge");
        assert_eq!(fixture.forge.observe_state().comments.len(), 1);
        fixture.list_outcomes()
    };
    assert_eq!(judge_with_quote("rate = order.rate or 1"), ["correctness agent zero-division fixed author"]);
    assert_eq!(judge_with_quote("return order.sum / rate"), ["correctness agent zero-division refuted judge model"]);
}

#[test]
fn scheduled_commands_use_policy_model_and_sync_to_teammates() {
    let fixture = ForgeFixture::<GitHub>::with_policy("[models]\nstandard = \"openai-chat/m\"\n");
    fixture.publish_personal_review(REVIEWER, &[build_division_finding(), build_naming_finding()]);
    fixture.forge.assert_merges();
    let run_scheduled = |model: &crate::models::server::MockModelServer, arguments: &[&str]| {
        crate::support::CapturedOutput::from_command(
            fixture.build_user_command(GATE, arguments).env("OPENAI_BASE_URL", model.get_url()),
        )
    };
    // One model request fails, so the pull request is not marked as judged.
    let failing_model = start_scripted_model(vec![("can be zero", build_judgment("upheld"))]);
    run_scheduled(&failing_model, &["judge", "--publish"]).assert_exit_code(2).assert_output_contains("--full");
    run_scheduled(&failing_model, &["judge", "--full", "--publish"]).assert_exit_code(2);
    assert_eq!(fixture.forge.observe_state().comments.len(), 1);

    let model = start_scripted_model(vec![("<claim>", build_judgment("upheld"))]);
    run_scheduled(&model, &["judge", "--full", "--publish"]).assert_exit_code(0);
    run_scheduled(&model, &["ledger", "sync", "--full"]).assert_exit_code(0);
    let id = fixture.run_as_user(GATE, &["judge", "--report", "--format", "json"]).parse_json()["agreement"]["toCheck"]
        [0]["id"]
        .take();
    fixture.forge.revoke_write_access(AUTHOR);
    fixture.forge.lock_state().writers.push(VISITOR.into());
    fixture.forge.create_comment(VISITOR, &format!("{}: fixed", id.as_str().unwrap()));
    std::fs::remove_dir_all(fixture.project.get_root_directory().join(".git/tribunal")).unwrap();
    fixture.run_as_user(REVIEWER, &["ledger", "sync"]).assert_exit_code(0);
    fixture
        .run_as_user(REVIEWER, &["judge", "--report"])
        .assert_exit_code(0)
        .assert_output_contains("decided 2 findings")
        .assert_output_contains("agreed with 1 of 1 (100%)");
}
