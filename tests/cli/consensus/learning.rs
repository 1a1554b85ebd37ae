use serde_json::{Value, json};

use super::{
    build_finding, build_injection, build_verdict, create_results_project, get_top_score, merge_fields, run_consensus,
    to_json_lines,
};
use crate::support::{CapturedOutput, Project};

/// Returns a ledger row for a finding of `reviewer` on change `index`. Different files give different defects.
fn build_row(index: usize, reviewer: &str, file: &str, outcome: &str) -> Value {
    let finding = build_finding(&format!("{file}.py:L1"), "MAJOR", "", "The total is wrong");
    merge_fields(finding, json!({"change": index, "agentPersona": reviewer, "outcome": outcome}))
}

/// Creates a directory whose `calibration.json` is learned from `rows`.
fn create_calibrated_project(rows: impl IntoIterator<Item = Value>, options: &[&str]) -> Project {
    let project = Project::without_repository();
    project.write_file("rows.jsonl", to_json_lines(rows));
    project.run_tribunal(&["ledger", "import", "rows.jsonl", "--ledger", "l.db"]).assert_exit_code(0);
    CapturedOutput::from_command(
        project.build_command(&["calibrate", "--ledger", "l.db", "--out", "calibration.json"]).args(options),
    )
    .assert_exit_code(0);
    project
}

fn read_calibration(project: &Project) -> Value {
    serde_json::from_str(&project.read_file("calibration.json")).unwrap()
}

fn run_with_calibration(project: &Project, verdicts: &[Value]) -> CapturedOutput {
    run_consensus(
        &create_results_project(verdicts),
        &["--calibration", project.get_root_directory().join("calibration.json").to_str().unwrap()],
    )
}

fn score_single_finding(project: &Project, reviewer: &str, confidence: f64, fields: Value) -> f64 {
    let finding = merge_fields(build_finding("z.py:L1", "MAJOR", "", "The total is wrong"), fields);
    get_top_score(&run_with_calibration(project, &[build_verdict(reviewer, confidence, &[finding])]))
}

#[test]
fn outcomes_order_reliability_and_unanswered_findings_are_ignored() {
    let outcomes = ["fixed", "declined", "refuted", "unanswered"];
    let project = create_calibrated_project(
        (0..40).flat_map(|index| outcomes.map(|outcome| build_row(index, outcome, outcome, outcome))),
        &[],
    );
    let [fixed, declined, refuted, unanswered] =
        outcomes.map(|reviewer| score_single_finding(&project, reviewer, 0.8, json!({})));
    assert!(fixed > 0.85 && refuted < declined && declined < fixed && refuted < 0.3, "{fixed} {declined} {refuted}");
    assert_eq!(unanswered, score_single_finding(&project, "unknown", 0.8, json!({})));
}

#[test]
fn short_history_stays_near_the_defaults() {
    let project =
        create_calibrated_project([build_row(1, "a", "a", "refuted"), build_row(2, "a", "a", "refuted")], &[]);
    assert!((0.43..0.5).contains(&score_single_finding(&project, "a", 0.8, json!({}))));
    assert_eq!(read_calibration(&project)["thresholds"], json!({}));
}

#[test]
fn penalizes_a_noisy_rule_or_category_instead_of_its_reviewer() {
    for field in ["ruleId", "category"] {
        let build_labeled_row =
            |index, name, outcome| merge_fields(build_row(index, "a", name, outcome), json!({field: name}));
        let project = create_calibrated_project(
            (0..40).flat_map(|index| {
                [build_labeled_row(index, "noisy", "refuted"), build_labeled_row(index, "sound", "fixed")]
            }),
            &[],
        );
        let [noisy, sound] =
            ["noisy", "sound"].map(|name| score_single_finding(&project, "a", 0.8, json!({field: name})));
        assert!(noisy < 0.2 && sound > 0.8, "{field}: {noisy} {sound}");
    }
}

#[test]
fn discounts_uninformative_confidence() {
    let build_labeled_row = |index: usize, reviewer: &str, is_confident: bool, is_correct: bool| {
        let outcome = if is_correct { "fixed" } else { "refuted" };
        merge_fields(
            build_row(index, reviewer, reviewer, outcome),
            json!({"confidence": if is_confident { 0.95 } else { 0.4 }}),
        )
    };
    let build_rows = |index: usize| {
        [
            build_labeled_row(index, "informative", index % 4 < 2, index % 4 < 2),
            build_labeled_row(index, "uninformative", index % 4 < 2, index.is_multiple_of(2)),
        ]
    };
    let project = create_calibrated_project((0..80).flat_map(build_rows), &[]);
    let compute_score_range = |reviewer| {
        score_single_finding(&project, reviewer, 0.95, json!({}))
            - score_single_finding(&project, reviewer, 0.4, json!({}))
    };
    assert!(
        compute_score_range("informative") > 0.7 && compute_score_range("uninformative") < 0.2,
        "{} {}",
        compute_score_range("informative"),
        compute_score_range("uninformative")
    );
}

#[test]
fn discounts_correlated_reviewers() {
    let build_rows = |index| {
        let true_positives = ["a", "correlated", "other"].map(|reviewer| build_row(index, reviewer, "right", "fixed"));
        let false_positives = [("a", "shared"), ("correlated", "shared"), ("other", "own")];
        true_positives
            .into_iter()
            .chain(false_positives.map(|(reviewer, file)| build_row(index, reviewer, file, "refuted")))
    };
    let project = create_calibrated_project((0..40).flat_map(build_rows), &[]);
    assert_eq!(read_calibration(&project)["correlations"][0]["reviewers"], json!(["a", "correlated"]));
    let score_pair = |second| {
        get_top_score(&run_with_calibration(
            &project,
            &["a", second].map(|reviewer| build_verdict(reviewer, 0.8, &[build_injection("MAJOR")])),
        ))
    };
    assert!(score_pair("correlated") < score_pair("other") - 0.1);
}

#[test]
fn thresholds_reach_the_requested_precision() {
    // Three reviewers agree every time, and are right six times in seven.
    let get_outcome = |index: usize| if index.is_multiple_of(7) { "refuted" } else { "fixed" };
    let build_history = || {
        (0..70).flat_map(|index| ["a", "b", "c"].map(|reviewer| build_row(index, reviewer, "x", get_outcome(index))))
    };
    let unanimous_verdicts =
        ["a", "b", "c"].map(|reviewer| build_verdict(reviewer, 0.8, &[build_finding("x.py:1", "MAJOR", "", "Wrong")]));
    run_with_calibration(&create_calibrated_project(build_history(), &[]), &unanimous_verdicts).assert_exit_code(1);
    run_with_calibration(&create_calibrated_project(build_history(), &["--precision", "0.95"]), &unanimous_verdicts)
        .assert_exit_code(3);
}

#[test]
fn calibration_is_independent_of_row_order() {
    let get_outcome = |index: usize| ["fixed", "refuted", "fixed", "declined"][index % 4];
    let rows: Vec<_> = (0..120)
        .map(|index| build_row(index / 3, ["a", "b", "c"][index % 3], ["x", "y"][index % 5 % 2], get_outcome(index)))
        .collect();
    assert_eq!(
        read_calibration(&create_calibrated_project(rows.clone(), &[])),
        read_calibration(&create_calibrated_project(rows.into_iter().rev(), &[]))
    );
}

#[test]
fn rejects_an_invalid_calibration_and_names_the_cause() {
    for (content, expected_message) in [
        (json!({"schemaVersion": 2, "future": true}), "later release"),
        (json!({"schemaVersion": 1, "thresholds": {"block": 7}}), "from 0 to 1"),
        (json!({"schemaVersion": 1, "reviewer": {}}), "unknown field `reviewer`"),
    ] {
        let project = Project::without_repository();
        project.write_file("calibration.json", content.to_string());
        run_with_calibration(&project, &[build_verdict("a", 0.8, &[])])
            .assert_exit_code(2)
            .assert_output_contains(expected_message);
    }
}

#[test]
fn replay_shows_what_would_flip_and_writes_nothing() {
    let project = create_calibrated_project((0..40).map(|index| build_row(index, "noisy", "a", "refuted")), &[]);
    project.write_file("past/1/a.json", build_verdict("noisy", 0.95, &[build_injection("MAJOR")]).to_string());
    project.write_file("past/2/a.json", build_verdict("other", 0.8, &[build_injection("MAJOR")]).to_string());
    project.write_file("strict.toml", "[consensus]\nelevate = 0.4\n");
    let list_flips = |option: &str, file: &str| {
        let replay = project
            .run_tribunal(&["replay", "past", option, file, "--format", "json"])
            .assert_exit_code(0)
            .parse_json();
        let flipped = replay["changes"].as_array().unwrap().iter().filter(|change| change["flips"] == true);
        json!(flipped.map(|change| [&change["before"], &change["after"]]).collect::<Vec<_>>())
    };
    assert_eq!(list_flips("--calibration", "calibration.json"), json!([["NEEDS_HUMAN_ELEVATION", "APPROVE"]]));
    assert_eq!(list_flips("--config", "strict.toml"), json!([["APPROVE", "NEEDS_HUMAN_ELEVATION"]]));
    project
        .run_tribunal(&["replay", "past", "--config", "strict.toml"])
        .assert_output_contains("1 of 2 changes would flip");
    assert_eq!(std::fs::read_dir(project.get_root_directory().join("past/1")).unwrap().count(), 1);
}

#[test]
fn hides_an_issue_that_the_defaults_show_only_on_strong_evidence() {
    // Both histories lower the score below the note threshold, but only the second shows that `b` is mostly wrong.
    for (row_count, expected_disposition) in [(2, "note"), (40, "quiet")] {
        let noisy_rows = (0..60).map(|index| build_row(index, &format!("a{}", index % 30), "x", "refuted"));
        let rows = (100..100 + row_count).map(|index| build_row(index, "b", "y", "refuted"));
        let project = create_calibrated_project(noisy_rows.chain(rows), &[]);
        let verdict = build_verdict("b", 0.8, &[build_finding("z.py:L1", "MAJOR", "", "The total is wrong")]);
        let issue = run_with_calibration(&project, &[verdict]).parse_json()["issues"][0].clone();
        assert!(issue["score"].as_f64().unwrap() < 0.25, "{issue}");
        assert_eq!(issue["disposition"], expected_disposition);
    }
}
