//! How a later audit treats the threads of previous rounds.

use super::helpers::*;

on_every_forge!(declined_note_is_suppressed_until_its_code_changes, author_refutation_does_not_clear_a_block);

fn build_approval_with_notes(findings: &[serde_json::Value]) -> serde_json::Value {
    build_verdict("APPROVE", findings.to_vec())
}

fn declined_note_is_suppressed_until_its_code_changes<H: ForgeDriver>() {
    let fixture = ForgeFixture::<H>::new();
    fixture.publish_verdict(&build_approval_with_notes(&[build_naming_finding()]));
    assert!(fixture.forge.observe_state().get_summary().contains("a longer name"));
    fixture.forge.create_comment(AUTHOR, &format!("`{}`: won't fix", fixture.find_unanswered_id("app.py:2")));

    for (prefix, line) in [("import os\n", "L3"), ("import os\nimport re\n", "L4")] {
        fixture.push_files(&[("app.py", &format!("{prefix}{CHANGED}"))]);
        fixture.publish_verdict(&build_approval_with_notes(&[build_style_finding(
            line,
            "short-name",
            "This variable needs a longer name",
        )]));
        let snapshot = fixture.assert_state("success approved");
        assert!(
            !snapshot.get_summary().contains("a longer name") && snapshot.get_summary().contains("not repeated"),
            "{snapshot:#?}"
        );
        fixture.run_on_pull(&["publish"]).assert_exit_code(0).assert_output_contains("was up to date");
    }

    fixture.push_files(&[("app.py", &CHANGED.replace("rate = order.rate", "r = rate = order.rate"))]);
    fixture.publish_verdict(&build_approval_with_notes(&[build_naming_finding()]));
    assert!(fixture.forge.observe_state().get_summary().contains("a longer name"));
    assert_eq!(
        fixture.rebuild_ledger(),
        ["correctness agent naming declined author", "correctness agent naming unanswered"]
    );
}

fn author_refutation_does_not_clear_a_block<H: ForgeDriver>() {
    let fixture = ForgeFixture::<H>::new();
    fixture.publish_verdict(&build_blocking_verdict());
    fixture.forge.create_reply(AUTHOR, "False positive");
    fixture.push_files(&[("notes.txt", "More\n")]);
    fixture.publish_verdict(&build_blocking_verdict());
    let snapshot = fixture.assert_state("failure changes-requested");
    assert!(snapshot.get_summary().contains("Was refuted by author, which does not lift it"));
    assert_eq!(snapshot.inline.len(), 2);
}

#[test]
fn finding_that_reverts_accepted_fix_requires_human_review() {
    let publish_second_blocker = |description: &str, reply: &str| {
        let fixture = create_github_fixture();
        fixture.publish_verdict(&build_blocking_verdict());
        fixture.forge.create_reply(AUTHOR, reply);
        fixture.push_files(&[("app.py", &CHANGED.replace("order.sum / rate", "order.sum / (rate or 1)"))]);
        let mut second_finding = build_finding("app.py", "L3", "hidden-error", description);
        second_finding["category"] = "security".into();
        fixture.publish_verdict(&build_verdict_from(&[second_finding]));
        fixture.forge.observe_state()
    };
    let snapshot = publish_second_blocker("This hides bad data: use `order.sum / rate`", "Fixed");
    assert_eq!(snapshot.format_state(), "pending needs-human");
    assert!(snapshot.get_summary().contains("would undo the accepted fix"));
    assert_eq!(
        publish_second_blocker("A negative rate gets through", "Fixed").format_state(),
        "failure changes-requested"
    );
    assert_eq!(
        publish_second_blocker("This hides bad data: use `order.sum / rate`", "Hm").format_state(),
        "failure changes-requested"
    );
}

#[test]
fn reworded_finding_keeps_one_ledger_row_across_rounds() {
    let fixture = create_github_fixture();
    for (round, rule) in ["zero-division", "divide-by-zero", "unchecked-divisor", "zero-division"].iter().enumerate() {
        fixture.push_files(&[("notes.txt", &round.to_string())]);
        let note = build_style_finding("L2", &format!("naming-{}", round % 3), "The variable deserves a longer name");
        fixture
            .publish_verdict(&build_verdict_from(&[build_finding("app.py", "L3", rule, "The rate can be zero"), note]));
        fixture.run_on_pull(&["publish"]).assert_exit_code(0).assert_output_contains("was up to date");
        fixture.run_as_user(GATE, &["ledger", "sync"]).assert_exit_code(0);
        assert_eq!(fixture.list_outcomes().len(), 2, "{:#?}", fixture.list_outcomes());
    }
}
