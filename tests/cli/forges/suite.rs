//! Scenarios that must pass on every forge.

use serde_json::json;
use tribunal::forge::{Environment, PullFilter, PullTarget};

use super::fixture::*;
use crate::support::{CapturedOutput, Project};

on_every_forge!(
    a_block_is_published_once_and_its_fix_closes_it,
    a_publishing_audit_sets_a_pending_status_first,
    only_gating_issues_in_the_diff_get_inline_comments,
    a_comment_lists_its_reviewers_and_suggests_the_fix,
    nothing_but_our_ruling_on_this_head_approves,
    a_manual_label_blocks_until_it_is_removed,
    an_elevation_takes_another_writers_approval_of_this_head,
    an_override_is_recorded_and_lapses_on_the_next_push,
    an_override_needs_no_ruling_and_never_applies_to_a_later_head,
    an_author_overrides_only_as_the_sole_maintainer,
    a_new_base_branch_ends_the_ruling_and_the_override,
    a_waiver_covers_one_issue_for_its_code,
    a_waiver_does_not_cover_a_higher_severity,
    the_skip_marker_needs_policy_and_write_access,
    a_rerun_cannot_erase_a_blocker,
    a_push_during_the_audit_gets_no_approval,
    observe_comments_and_advise_fails_only_blocks,
    the_api_gives_the_same_change_as_git,
    the_review_loop_can_list_reply_and_resolve,
);

const OVERRIDE: &str = "tribunal/override";

fn a_block_is_published_once_and_its_fix_closes_it<H: ForgeDriver>() {
    let fixture = ForgeFixture::<H>::new();
    fixture.publish_verdict(&build_blocking_verdict());
    let observed = fixture.assert_state("failure changes-requested");
    assert!(observed.get_summary().contains("The rate can be zero"));
    assert_eq!(observed.inline.iter().map(|comment| &comment.location).collect::<Vec<_>>(), ["app.py:3"]);
    assert!(observed.inline[0].body.contains("Raised by correctness agent"));
    assert!(observed.inline[0].body.contains(&format!("/tribunal waive {}", fixture.get_first_issue_id())));
    fixture.run_gate(&[]).assert_exit_code(1).assert_output_contains("zero-division at app.py:3");

    fixture.run_on_pull(&["publish"]).assert_exit_code(0).assert_output_contains("was up to date");
    fixture.run_gate(&["--publish"]).assert_exit_code(1).assert_output_contains("was up to date");
    assert_eq!(fixture.forge.observe_state(), observed);

    fixture.push_files(&[("app.py", FIXED)]);
    fixture.publish_verdict(&build_approving_verdict());
    let observed = fixture.assert_state("success approved");
    assert!(!observed.get_summary().contains("The rate can be zero"));
    assert_eq!(observed.inline.len(), 1);
    assert!(observed.inline[0].body.contains("No longer found") && observed.inline[0].resolved != Some(false));
    fixture.run_gate(&[]).assert_exit_code(0);
    fixture.run_on_pull(&["publish"]).assert_exit_code(0).assert_output_contains("was up to date");
}

fn a_publishing_audit_sets_a_pending_status_first<H: ForgeDriver>() {
    let fixture = ForgeFixture::<H>::new();
    fixture.run_on_pull(&["audit"]).assert_exit_code(0);
    assert_eq!(fixture.forge.observe_state(), ObservedState::default());
    fixture.run_on_pull(&["audit", "--publish"]).assert_exit_code(0);
    assert_eq!(fixture.assert_state("success approved").statuses[0], "pending: The audit is running");

    fixture.push_files(&[(".tribunal/config.toml", "[gate]\nmode = \"observe\"\n")]);
    fixture.run_on_pull(&["audit", "--publish"]).assert_exit_code(3);
    fixture.assert_state("pending needs-human");
}

fn only_gating_issues_in_the_diff_get_inline_comments<H: ForgeDriver>() {
    let notes = |change: &str| {
        (1..=40).map(|index| format!("line {index}{}\n", if index % 30 == 5 { change } else { "" })).collect::<String>()
    };
    let fixture = ForgeFixture::<H>::with_files(&[("a é.txt", &notes(""))], &[("a é.txt", &notes(" changed"))]);
    let mut removed = build_finding("a é.txt", "L35", "lost-warning", "Removing this drops the warning");
    removed["diffSide"] = "base".into();
    let mut minor = build_finding("a é.txt", "L34", "spelling", "British spelling is preferred");
    minor["severity"] = "MINOR".into();
    let findings = vec![
        build_finding("a é.txt", "L7-L33", "across-hunks", "/merge\n@reviewer sees <img src=x> twice"),
        build_finding("a é.txt", "L20", "outside", "Between both hunks"),
        build_finding("N/A", "N/A", "placeless", "Nowhere in particular"),
        removed,
        minor,
    ];
    fixture.publish_verdict(&build_verdict("REQUEST_CHANGES", findings));
    let observed = fixture.assert_state("failure changes-requested");
    let mut locations: Vec<_> = observed.inline.iter().map(|comment| &comment.location).collect();
    locations.sort();
    assert_eq!(locations, ["a é.txt:35", "a é.txt:8"]);
    for text in ["Between both hunks", "Nowhere in particular", "British spelling"] {
        assert!(observed.get_summary().contains(text), "{text}");
    }
    assert!(
        observed.inline.iter().all(|comment| !comment.body.contains("@reviewer") && !comment.body.contains("<img"))
    );
}

fn a_comment_lists_its_reviewers_and_suggests_the_fix<H: ForgeDriver>() {
    let fixture = ForgeFixture::<H>::new();
    let mut verdict_with_fix = build_blocking_verdict();
    verdict_with_fix["findings"][0]["quote"] = "return order.sum / rate".into();
    verdict_with_fix["findings"][0]["replacementCode"] = "    return order.sum / (rate or 1)".into();
    fixture.project.write_file("tribunal-results/first.json", verdict_with_fix.to_string());
    verdict_with_fix["agentPersona"] = "second agent".into();
    fixture.project.write_file("tribunal-results/second.json", verdict_with_fix.to_string());
    fixture.run_on_pull(&["audit", "--publish"]).assert_exit_code(1);
    let observed = fixture.assert_state("failure changes-requested");
    let [ObservedComment { body, .. }] = &observed.inline[..] else { panic!("{observed:#?}") };
    assert!(body.contains("2 reviewers agree") && body.contains("\n    return order.sum / (rate or 1)\n```"), "{body}");
    assert_eq!(body.contains("```suggestion"), !fixture.forge.get_pull_url().contains("/pulls/"), "{body}");
    assert!(observed.get_summary().contains(&fixture.get_first_issue_id()));
}

fn nothing_but_our_ruling_on_this_head_approves<H: ForgeDriver>() {
    let fixture = ForgeFixture::<H>::new();
    fixture.forge.add_label(REVIEWER, "tribunal/approved");
    fixture.forge.submit_approval(REVIEWER);
    fixture.audit_with(&build_approving_verdict());
    CapturedOutput::from_command(&mut fixture.build_command_as(AUTHOR, &fixture.project, &["publish", "--pr", "1"]))
        .assert_exit_code(0);
    fixture.run_gate(&[]).assert_exit_code(3).assert_output_contains("A summary by author is ignored");

    fixture.publish_verdict(&build_approving_verdict());
    fixture.run_gate(&[]).assert_exit_code(0);
    assert_eq!(fixture.forge.observe_state().comments.len(), 2);
    fixture.push_files(&[]);
    fixture.run_gate(&[]).assert_exit_code(3).assert_output_contains("and the head is");
    fixture.run_gate(&["--publish"]).assert_exit_code(3);
    fixture.assert_state("pending");
}

fn a_manual_label_blocks_until_it_is_removed<H: ForgeDriver>() {
    let fixture = ForgeFixture::<H>::new();
    fixture.forge.add_label(REVIEWER, "tribunal/changes-requested");
    fixture.publish_verdict(&build_approving_verdict());
    fixture.assert_state("failure changes-requested");
    fixture.run_gate(&[]).assert_exit_code(1).assert_output_contains("which reviewer set");
    fixture.forge.remove_label(REVIEWER, "tribunal/changes-requested");
    fixture.run_gate(&["--publish"]).assert_exit_code(0);
    fixture.assert_state("success approved");
}

fn an_elevation_takes_another_writers_approval_of_this_head<H: ForgeDriver>() {
    let fixture = ForgeFixture::<H>::new();
    fixture.forge.submit_approval(REVIEWER);
    fixture.push_files(&[("notes.txt", "More\n")]);
    fixture.publish_verdict(&build_elevating_verdict());
    fixture.assert_state("pending needs-human");
    fixture.forge.submit_approval(VISITOR);
    fixture
        .run_gate(&["--publish"])
        .assert_exit_code(3)
        .assert_output_contains("The approval by visitor does not count: they have no write access");
    fixture.forge.submit_approval(REVIEWER);
    fixture
        .run_gate(&["--publish"])
        .assert_exit_code(0)
        .assert_output_contains("Cleared by the approving review of reviewer");
    fixture.assert_state("success approved");

    fixture.publish_verdict(&build_blocking_verdict());
    fixture.assert_state("failure changes-requested");
}

fn an_override_is_recorded_and_lapses_on_the_next_push<H: ForgeDriver>() {
    let fixture = ForgeFixture::<H>::new();
    fixture.publish_verdict(&build_blocking_verdict());
    fixture.forge.add_label(REVIEWER, OVERRIDE);
    fixture.run_gate(&["--publish"]).assert_exit_code(0);
    let observed = fixture.assert_state("success approved override");
    assert!(
        observed.get_summary().contains("reviewer overrode the gate")
            && observed.get_summary().contains("The rate can be zero")
    );
    fixture.run_on_pull(&["audit", "--publish"]).assert_exit_code(0).assert_output_contains("Overridden by reviewer");
    assert!(fixture.forge.observe_state().statuses.iter().all(|status| !status.starts_with("pending")));

    fixture.push_files(&[]);
    fixture.run_gate(&[]).assert_exit_code(3).assert_output_contains("lapsed");
    fixture.publish_verdict(&build_blocking_verdict());
    assert!(fixture.assert_state("failure changes-requested").get_summary().contains("no longer in force"));
}

fn an_override_needs_no_ruling_and_never_applies_to_a_later_head<H: ForgeDriver>() {
    let fixture = ForgeFixture::<H>::new();
    fixture.forge.add_label(REVIEWER, OVERRIDE);
    fixture.push_files(&[("notes.txt", "Slipped in before the gate ran\n")]);
    fixture.run_gate(&["--publish"]).assert_exit_code(3);
    fixture.assert_state("pending");

    fixture.forge.add_label(REVIEWER, OVERRIDE);
    fixture.forge.create_comment(REVIEWER, "CI is down.");
    fixture.run_gate(&["--publish"]).assert_exit_code(0);
    assert!(fixture.assert_state("success approved override").get_summary().contains("reviewer overrode the gate"));

    fixture.forge.revoke_write_access(REVIEWER);
    fixture.run_gate(&["--publish"]).assert_exit_code(3);
    fixture.assert_state("pending");
}

fn an_author_overrides_only_as_the_sole_maintainer<H: ForgeDriver>() {
    let fixture = ForgeFixture::<H>::with_policy("[gate]\naccounts = ['gate']\n");
    fixture.publish_verdict(&build_blocking_verdict());
    fixture.forge.add_label(AUTHOR, OVERRIDE);
    fixture
        .run_gate(&["--publish"])
        .assert_exit_code(1)
        .assert_output_contains("it must come from someone other than the author");
    assert!(
        fixture
            .assert_state("failure changes-requested")
            .get_summary()
            .contains("it must come from someone other than the author")
    );
    fixture.forge.revoke_write_access(REVIEWER);
    fixture.forge.add_label(AUTHOR, OVERRIDE);
    fixture.run_gate(&[]).assert_exit_code(0).assert_output_contains("Overridden by author");

    let fixture = ForgeFixture::<H>::with_policy("[gate]\nallow-self-override = true\n");
    fixture.forge.add_label(AUTHOR, OVERRIDE);
    fixture.run_gate(&[]).assert_exit_code(0);
}

fn a_new_base_branch_ends_the_ruling_and_the_override<H: ForgeDriver>() {
    let fixture = ForgeFixture::<H>::new();
    fixture.publish_verdict(&build_approving_verdict());
    fixture.forge.add_label(REVIEWER, OVERRIDE);
    fixture.run_gate(&["--publish"]).assert_exit_code(0);
    fixture.forge.set_base_branch("release");
    fixture.run_gate(&["--publish"]).assert_exit_code(3).assert_output_contains("another base branch");
    fixture.assert_state("pending");
}

fn a_waiver_covers_one_issue_for_its_code<H: ForgeDriver>() {
    let fixture =
        ForgeFixture::<H>::with_files(&[("app.py", BASE)], &[("app.py", CHANGED), ("z.txt", "Pay in cash\n")]);
    fixture.publish_verdict(&build_blocking_verdict());
    let id = fixture.get_first_issue_id();
    fixture.forge.create_reply(VISITOR, "/tribunal waive looks fine");
    fixture.forge.create_comment(AUTHOR, &format!("/tribunal waive {id} trust me"));
    fixture.forge.create_comment(REVIEWER, &format!("> /tribunal waive {id}\n\nNo."));
    fixture
        .run_gate(&[])
        .assert_exit_code(1)
        .assert_output_contains("by visitor does not count")
        .assert_output_contains("by author does not count");

    fixture.forge.create_reply(REVIEWER, "/tribunal waive the form rejects zero");
    fixture.run_gate(&["--publish"]).assert_exit_code(0);
    assert!(fixture.assert_state("success approved").get_summary().contains("waived by reviewer"));

    fixture.push_files(&[("app.py", &format!("import os\n{CHANGED}"))]);
    let moved = build_finding("app.py", "L4", "zero-division", "The rate can be zero");
    fixture.publish_verdict(&build_verdict("REQUEST_CHANGES", vec![moved.clone()]));
    fixture.assert_state("success approved");
    fixture.publish_verdict(&build_verdict(
        "REQUEST_CHANGES",
        vec![moved, build_finding("z.txt", "L1", "cash", "Cash is not accepted")],
    ));
    fixture.run_gate(&[]).assert_exit_code(1).assert_output_contains("Blocked by 1 issue");

    fixture.push_files(&[("app.py", &CHANGED.replace("/ rate", "// rate")), ("z.txt", "Pay by card\n")]);
    fixture.publish_verdict(&build_blocking_verdict());
    fixture.assert_state("failure changes-requested");
}

fn a_waiver_does_not_cover_a_higher_severity<H: ForgeDriver>() {
    let fixture = ForgeFixture::<H>::new();
    let mut major = build_blocking_verdict();
    major["findings"][0]["severity"] = "MAJOR".into();
    fixture.publish_verdict(&major);
    let id = fixture.get_first_issue_id();
    fixture.forge.create_comment(REVIEWER, &format!("/tribunal waive {id} rare"));
    fixture.run_gate(&[]).assert_exit_code(0);
    fixture.publish_verdict(&build_blocking_verdict());
    assert_eq!(fixture.get_first_issue_id(), id);
    fixture.run_gate(&[]).assert_exit_code(1);
}

fn the_skip_marker_needs_policy_and_write_access<H: ForgeDriver>() {
    let policy = "[gate]\nallow-skip = true\n";
    let fixture = ForgeFixture::<H>::with_files(&[("app.py", BASE)], &[(".tribunal/config.toml", policy)]);
    fixture.forge.set_title("Hotfix [skip-ai-gate]");
    fixture.run_on_pull(&["gate"]).assert_exit_code(3).assert_output_contains("gate.allow-skip");

    let fixture = ForgeFixture::<H>::with_policy(policy);
    fixture.forge.set_title("[Skip-AI-Gate] Hotfix");
    fixture.run_gate(&["--publish"]).assert_exit_code(0);
    assert!(fixture.assert_state("success approved").get_summary().contains("author skipped the gate"));
    fixture.forge.revoke_write_access(AUTHOR);
    fixture.run_gate(&["--publish"]).assert_exit_code(3).assert_output_contains("no write access");
    fixture.assert_state("pending");
}

fn a_rerun_cannot_erase_a_blocker<H: ForgeDriver>() {
    let fixture = ForgeFixture::<H>::new();
    fixture.publish_verdict(&build_blocking_verdict());
    fixture.publish_verdict(&build_approving_verdict()).assert_output_contains("Blocked by 1 issue");
    fixture.run_on_pull(&["publish"]).assert_output_contains("was up to date");
    fixture.push_files(&[]);
    let mut low_confidence = build_blocking_verdict();
    low_confidence["confidenceScore"] = json!(0.4);
    low_confidence["findings"][0]["ruleId"] = json!("divide-by-zero");
    fixture.publish_verdict(&low_confidence).assert_output_contains("Blocked by 1 issue");

    fixture.push_files(&[("app.py", &format!("import os\n\n{}", CHANGED.replace("user.name", "user.login")))]);
    std::fs::remove_dir_all(fixture.project.get_root_directory().join("tribunal-results")).unwrap();
    fixture
        .run_in(&Project::without_repository(), &["audit", "--publish", "--pr", &fixture.forge.get_pull_url()])
        .assert_exit_code(1)
        .assert_output_contains("app.py:5");
    assert_eq!(fixture.assert_state("failure changes-requested").inline.len(), 1);

    fixture.project.run_git(&["mv", "app.py", "shop.py"]);
    fixture.push_files(&[]);
    fixture.publish_verdict(&build_approving_verdict()).assert_output_contains("shop.py:5");

    fixture.push_files(&[("shop.py", &CHANGED.replace("order.rate", "order.rate or 1"))]);
    fixture.publish_verdict(&build_approving_verdict());
    fixture.assert_state("success approved");
}

fn a_push_during_the_audit_gets_no_approval<H: ForgeDriver>() {
    let fixture = ForgeFixture::<H>::new();
    fixture.run_on_pull(&["audit", "--out-dir", "slow"]).assert_exit_code(0);
    fixture.push_files(&[("notes.txt", "More\n")]);
    fixture.run_on_pull(&["publish", "slow"]).assert_exit_code(0).assert_output_contains("does not count");
    fixture.assert_state("pending");

    fixture.publish_verdict(&build_blocking_verdict());
    fixture.run_on_pull(&["publish", "slow"]).assert_exit_code(0).assert_output_contains("was up to date");
    fixture.assert_state("failure changes-requested");
}

fn observe_comments_and_advise_fails_only_blocks<H: ForgeDriver>() {
    let fixture = ForgeFixture::<H>::with_policy("[gate]\nmode = \"advise\"\n");
    fixture.audit_with(&build_elevating_verdict());
    fixture.run_on_pull(&["publish", "--mode", "observe"]).assert_exit_code(0);
    assert!(fixture.assert_state("none").get_summary().contains("The status would say: Needs human review"));
    fixture.run_gate(&["--mode", "enforce"]).assert_exit_code(3);
    fixture.run_gate(&["--publish"]).assert_exit_code(0);
    fixture.assert_state("success needs-human");

    fixture.publish_verdict(&build_blocking_verdict());
    fixture.assert_state("failure changes-requested");
    fixture.run_gate(&[]).assert_exit_code(1);
    fixture.run_gate(&["--mode", "observe"]).assert_exit_code(0).assert_output_contains("Blocked by 1 issue");
    fixture.push_files(&[]);
    fixture.run_gate(&[]).assert_exit_code(3);
}

fn the_api_gives_the_same_change_as_git<H: ForgeDriver>() {
    let long_file = (0..30).map(|index| format!("value_{index} = {index}\n")).collect::<String>();
    let policy = (".tribunal/config.toml", "[paths]\nreserved = [\"new/\"]\n");
    let project = Project::with_files(&[("app.py", BASE), ("old name.py", &long_file), ("gone.txt", "x\n"), policy]);
    project.run_git(&["rm", "-q", "gone.txt", "old name.py"]);
    project.write_file("logo.png", b"\x89PNG\0\x01");
    let large = "0123456789 abcdefghij\n".repeat(50_000);
    project.commit_files(&[
        ("app.py", CHANGED),
        ("new/né #1?.py", &format!("{long_file}last = 1\r\n")),
        ("empty", ""),
        ("large.txt", &large),
    ]);
    project.run_git(&["checkout", "-q", "main"]);
    project.commit_files(&[("later.txt", "Main moved on\n")]);
    project.run_git(&["checkout", "-q", "change"]);
    let fixture = ForgeFixture::<H>::from_project(project);

    let arguments = ["audit", "--format", "json", "--pr", &fixture.forge.get_pull_url()];
    let [by_git, by_api] = [&fixture.project, &Project::without_repository()]
        .map(|directory| fixture.run_in(directory, &arguments).assert_exit_code(3).parse_json());
    assert!(by_api["notices"].to_string().contains("API") && !by_git["notices"].to_string().contains("API"));
    for field in ["binding", "changedFiles", "reasons", "issues", "unreviewed", "excluded"] {
        assert_eq!(by_api[field], by_git[field], "{field}");
    }
    assert_eq!(by_git["changedFiles"], 6);
}

fn the_review_loop_can_list_reply_and_resolve<H: ForgeDriver>() {
    let fixture = ForgeFixture::<H>::new();
    let mut two_findings = build_blocking_verdict();
    let mut second_finding = build_finding("app.py", "L3", "float-money", "Currency loses precision as a float");
    second_finding["category"] = "style".into();
    two_findings["findings"].as_array_mut().unwrap().push(second_finding);
    fixture.publish_verdict(&two_findings);
    let environment: Environment =
        fixture.forge.get_env_vars(AUTHOR).into_iter().map(|(name, value)| (name.into(), value)).collect();
    tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(async {
        let PullTarget { forge, pull, .. } =
            PullTarget::find(&fixture.forge.get_pull_url(), None, &[], &environment).await.unwrap();
        assert!(forge.fetch_token_owner().await.unwrap().has_login(AUTHOR) && pull.author.has_login(AUTHOR));
        assert!(forge.probe_permissions().await.unwrap().can_write);
        for listing in [PullFilter::Open, PullFilter::UpdatedSince(Some(pull.updated_at))] {
            assert_eq!(
                forge.list_pulls(listing).await.unwrap().iter().map(|item| &item.head).collect::<Vec<_>>(),
                [&pull.head]
            );
        }
        let later = PullFilter::UpdatedSince(Some(pull.updated_at + jiff::SignedDuration::from_hours(1)));
        assert_eq!(forge.list_pulls(later).await.unwrap(), []);

        let mut first = forge.list_threads(&pull).await.unwrap().remove(0);
        forge.load_resolution(&pull, vec![&mut first]).await.unwrap();
        assert_eq!((first.path.as_str(), first.line, &first.commit), ("app.py", Some(3), &pull.head));
        forge.create_reply(&pull, &first, "Fixed.").await.unwrap();
        let resolved = forge.resolve_thread(&pull, &first).await.unwrap();
        let mut threads = forge.list_threads(&pull).await.unwrap();
        forge.load_resolution(&pull, threads.iter_mut().collect()).await.unwrap();
        let replies = |index: usize| {
            threads[index]
                .replies
                .iter()
                .map(|item| format!("{}: {}", item.author.login, item.body))
                .collect::<Vec<_>>()
        };
        assert_eq!((replies(0), replies(1)), (vec!["author: Fixed.".to_owned()], vec![]));
        assert_eq!((threads[0].resolved, threads[1].resolved), (resolved, false));
    });
}
