//! `tribunal scorecard`, on ledgers small enough to verify the statistics manually.

use serde_json::{Value, json};

use crate::support::{CapturedOutput, Project};

const INJECTION: (u32, &str) = (10, "SQL injection: the name reaches the query unescaped");
const RACE: (u32, &str) = (60, "Two requests can both pass the balance check before either writes");
const NAMING: (u32, &str) = (120, "Rename the variable tmp to something clearer");

fn build_finding_row(change: &str, reviewer: &str, (line, description): (u32, &str), outcome: &str) -> Value {
    json!({
        "change": change, "agentPersona": reviewer, "outcome": outcome, "severity": "MAJOR",
        "filePath": "app.py", "lineRange": format!("L{line}"), "ruleId": format!("rule-{line}"),
        "description": description,
    })
}

fn merge_fields(mut row: Value, fields: Value) -> Value {
    row.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    row
}

fn create_ledger_project(rows: impl IntoIterator<Item = Value>) -> Project {
    let project = Project::with_files(&[]);
    project.write_file("rows.jsonl", rows.into_iter().map(|row| format!("{row}\n")).collect::<String>());
    project.run_tribunal(&["ledger", "import", "rows.jsonl"]).assert_exit_code(0);
    project
}

fn run_scorecard(project: &Project, arguments: &[&str]) -> Value {
    CapturedOutput::from_command(project.build_command(&["scorecard", "--format", "json"]).args(arguments))
        .assert_exit_code(0)
        .parse_json()
}

fn find_reviewer(scorecard: &Value, name: &str) -> Value {
    scorecard["reviewers"].as_array().unwrap().iter().find(|reviewer| reviewer["agentPersona"] == name).unwrap().clone()
}

#[test]
fn counts_outcomes_and_gives_precision_with_an_interval() {
    let outcomes = ["fixed", "fixed", "declined", "refuted", "unanswered"];
    let build_usage = |index: usize| json!({"usage": {"cost": 0.25, "milliseconds": 1000 * (index + 1)}});
    let build_row = |(index, outcome): (usize, &&str)| {
        merge_fields(build_finding_row(&index.to_string(), "solo", INJECTION, outcome), build_usage(index))
    };
    let solo =
        find_reviewer(&run_scorecard(&create_ledger_project(outcomes.iter().enumerate().map(build_row)), &[]), "solo");
    let counts = ["findings", "fixed", "declined", "refuted", "unanswered"].map(|key| solo[key].as_u64().unwrap());
    assert_eq!(counts, [5, 2, 1, 1, 1]);
    assert_eq!(solo["precision"], 0.5);
    assert_eq!(solo["depth"], Value::Null);
    let interval = [0, 1].map(|bound| (solo["precisionInterval"][bound].as_f64().unwrap() * 100.0).round());
    assert_eq!(interval, [15.0, 85.0]);
    assert_eq!((&solo["cost"], &solo["medianMilliseconds"]), (&json!(1.25), &json!(3000)));
}

#[test]
fn ranks_by_precision_and_depth_and_selects_advice() {
    let mut rows = Vec::new();
    for change in (0..12).map(|number| number.to_string()) {
        let build_row = |reviewer, defect, outcome| build_finding_row(&change, reviewer, defect, outcome);
        rows.extend([build_row("thorough", INJECTION, "fixed"), build_row("thorough", RACE, "fixed")]);
        rows.extend([build_row("fussy", INJECTION, "fixed"), build_row("fussy", NAMING, "declined")]);
        rows.extend([build_row("hasty", RACE, "unanswered"), build_row("hasty", NAMING, "refuted")]);
        rows.push(json!({"change": change, "agentPersona": "shy"}));
    }
    rows.push(build_finding_row("0", "shy", INJECTION, "fixed"));
    let scorecard = run_scorecard(&create_ledger_project(rows), &[]);
    let get_statistics =
        |name| ["precision", "depth", "advice"].map(|key| find_reviewer(&scorecard, name)[key].clone());
    assert_eq!(get_statistics("thorough"), [json!(1.0), json!(1.0), json!("carry on")]);
    assert_eq!(get_statistics("fussy"), [json!(0.5), json!(0.5), json!("drop the nits")]);
    assert_eq!(get_statistics("hasty"), [json!(0.0), json!(0.5), json!("verify before posting")]);
    assert_eq!(get_statistics("shy"), [json!(1.0), json!(1.0 / 24.0), json!("look for more")]);
    let order: Vec<_> =
        scorecard["reviewers"].as_array().unwrap().iter().map(|reviewer| &reviewer["agentPersona"]).collect();
    assert_eq!(order, ["thorough", "fussy", "shy", "hasty"]);
    let pairs = scorecard["agreement"].as_array().unwrap();
    let pair = pairs.iter().find(|pair| pair["reviewers"] == json!(["fussy", "thorough"])).unwrap();
    assert_eq!(pair["issues"], json!({"count": 12, "of": 36}));
    assert_eq!(scorecard["noisiestRules"][0]["ruleId"], "rule-120");
}

#[test]
fn groups_by_issue_id_and_then_by_description() {
    let build_row_with_issue_id =
        |reviewer, id| merge_fields(build_finding_row("7", reviewer, INJECTION, "fixed"), json!({"issueId": id}));
    let rows = [("first", "a"), ("second", "a"), ("third", "b"), ("fourth", "b"), ("someone/own", "c")];
    let scorecard =
        run_scorecard(&create_ledger_project(rows.map(|(reviewer, id)| build_row_with_issue_id(reviewer, id))), &[]);
    for (name, _) in rows {
        assert_eq!(find_reviewer(&scorecard, name)["acceptedIssues"], json!({"count": 1, "of": 2}), "{name}");
    }
}

#[test]
fn period_includes_whole_days_and_counts_undated_changes() {
    let build_dated_row = |change, timestamp| {
        merge_fields(build_finding_row(change, "solo", RACE, "fixed"), json!({"at": timestamp, "author": "writer"}))
    };
    let project = create_ledger_project([
        build_dated_row("1", "2026-03-01T23:00:00Z"),
        build_dated_row("2", "2026-03-02T00:00:00Z"),
        build_dated_row("3", "2026-03-08T18:00:00Z"),
        merge_fields(build_dated_row("4", "2026-03-09"), json!({"outcome": "unanswered"})),
        build_finding_row("5", "solo", RACE, "fixed"),
    ]);
    let scorecard = run_scorecard(&project, &["--since", "2026-03-02", "--until", "2026-03-08"]);
    assert_eq!((&scorecard["changes"], &scorecard["undated"]), (&json!(2), &json!(1)));
    let scorecard = run_scorecard(&project, &[]);
    let weeks: Vec<_> =
        scorecard["weeks"].as_array().unwrap().iter().map(|week| json!([week["week"], week["changes"]])).collect();
    assert_eq!(weeks, [json!(["2026-02-23", 1]), json!(["2026-03-02", 2]), json!(["2026-03-09", 1])]);
    assert_eq!(scorecard["authors"], json!([{"author": "writer", "replies": {"count": 3, "of": 4}}]));
    assert_eq!(run_scorecard(&project, &["--since", "1d"])["changes"], 0);
    project
        .run_tribunal(&["scorecard", "--since", "March"])
        .assert_exit_code(2)
        .assert_output_contains("such as 2026-03-01");
}

#[test]
fn compares_the_merge_score_with_recorded_misses() {
    let build_ruling = |change: &str, needs_human_review| json!({"change": change, "ruling": {"verdict": "APPROVE", "mergeScore": 0.85, "needsPerson": needs_human_review}});
    let build_empty_row = |reviewer| json!({"change": "1", "agentPersona": reviewer});
    let project = create_ledger_project([
        build_ruling("1", false),
        build_ruling("2", false),
        build_ruling("3", true),
        build_empty_row("security"),
        build_empty_row("perf"),
    ]);
    // 381 is the least n for which the Wilson bound of 0 in n is under 1%.
    assert_eq!(run_scorecard(&project, &[])["mergeScore"]["cleanChangesNeeded"], 381 - 2);
    project.run_tribunal(&["ledger", "miss", "1", "An open redirect", "--category", "security"]).assert_exit_code(0);
    let scorecard = run_scorecard(&project, &[]);
    assert_eq!(scorecard["mergeScore"]["defectiveCandidates"], json!({"count": 1, "of": 2}));
    assert_eq!(scorecard["mergeScore"]["keptForPeople"], 1);
    assert_eq!(["security", "perf"].map(|name| find_reviewer(&scorecard, name)["misses"].clone()), [1, 0]);
    project.run_tribunal(&["scorecard"]).assert_exit_code(0).assert_output_contains("The score merges nothing");
}

#[test]
fn a_reviewers_name_stays_text_in_every_format() {
    let name = "<script>x</script>|@all\u{1b}[2J";
    let project = create_ledger_project([
        build_finding_row("1", name, RACE, "fixed"),
        build_finding_row("1", "plain", RACE, "fixed"),
    ]);
    let render_scorecard = |format| project.run_tribunal(&["scorecard", "--format", format]).assert_exit_code(0).stdout;
    let page = render_scorecard("html");
    let markdown = render_scorecard("markdown");
    assert!(page.contains("Precision against depth") && !page.contains("<script") && !page.contains("http:"));
    assert!(markdown.contains("&lt;script&gt;x&lt;/script&gt;\\|@\u{200b}all"), "{markdown}");
    assert!(!render_scorecard("text").contains('\u{1b}'));
}

#[test]
fn resolves_a_pull_request_number_to_its_change_id() {
    let build_row_with_issue_id =
        |change| merge_fields(build_finding_row(change, "solo", RACE, "fixed"), json!({"issueId": "a1"}));
    let project =
        create_ledger_project([build_row_with_issue_id("team/shop#2"), build_row_with_issue_id("team/shop#12")]);
    project.run_tribunal(&["ledger", "mark", "2", "a1", "refuted"]).assert_exit_code(0);
    project.run_tribunal(&["ledger", "miss", "2", "A leak"]).assert_exit_code(0);
    let scorecard = run_scorecard(&project, &[]);
    assert_eq!([&scorecard["changes"], &scorecard["refuted"], &find_reviewer(&scorecard, "solo")["misses"]], [2, 1, 1]);
}

#[test]
fn recommends_the_best_five_reviewers_and_any_specialist() {
    let build_rows = |index: usize| {
        let change = index.to_string();
        let rows = ["a", "b", "c", "d", "e", "noisy"].map(|name| build_finding_row(&change, name, INJECTION, "fixed"));
        let noise = ["noisy", "specialist"].map(|name| build_finding_row(&change, name, NAMING, "refuted"));
        rows.into_iter().chain(noise).chain([build_finding_row(&change, "specialist", RACE, "fixed")])
    };
    let project = create_ledger_project((0..10).flat_map(build_rows));
    let recommendations = run_scorecard(&project, &[])["recommendations"].as_array().unwrap().clone();
    let dropped: Vec<_> =
        recommendations.iter().filter(|entry| entry["keep"] == false).map(|entry| &entry["agentPersona"]).collect();
    assert_eq!((recommendations.len(), dropped), (7, vec![&json!("noisy")]));
    project.run_tribunal(&["scorecard"]).assert_output_contains("Recommended panel");
}
