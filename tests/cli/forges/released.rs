//! The files, comment markers and statuses that version 0.1.0 wrote are still read without loss.
//!
//! `tests/fixtures/released/README.md` describes the fixtures.

use std::path::{Path, PathBuf};

use serde_json::Value;
use tribunal::discussion::GateRecord;
use tribunal::discussion::marker::{self, FindingMarker};
use tribunal::discussion::review_markers::{OutcomesMarker, PersonalReviews, encode_miss, parse_miss};
use tribunal::record::Calibration;

use super::fixture::*;
use super::mock::{GitHub, InlinePosition, Note};
use crate::support::{CapturedOutput, Project};

fn get_fixture_path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/released").join(name)
}

fn read_fixture(name: &str) -> String {
    std::fs::read_to_string(get_fixture_path(name)).unwrap()
}

fn read_json<T: serde::de::DeserializeOwned>(name: &str) -> T {
    serde_json::from_str(&read_fixture(name)).unwrap()
}

fn get_text<'a>(object: &'a Value, key: &str) -> &'a str {
    object[key].as_str().unwrap()
}

/// Copies a fixture file or directory to `destination` in `project`.
fn copy_fixture(project: &Project, name: &str, destination: &str) {
    CapturedOutput::from_command(
        project.build_program_command("cp").arg("-R").arg(get_fixture_path(name)).arg(destination),
    )
    .assert_exit_code(0);
}

/// Asserts that `actual` has every field of `expected`. It may have more.
#[track_caller]
fn assert_includes(actual: &Value, expected: &Value) {
    match (actual, expected) {
        (_, Value::Object(fields)) => fields.iter().for_each(|(key, field)| assert_includes(&actual[key], field)),
        (Value::Array(actual_items), Value::Array(expected_items)) => {
            assert_eq!(actual_items.len(), expected_items.len(), "{actual} != {expected}");
            actual_items.iter().zip(expected_items).for_each(|(actual, expected)| assert_includes(actual, expected));
        }
        _ => assert_eq!(actual, expected),
    }
}

/// Asserts that two rulings agree on everything except derived display text.
#[track_caller]
fn assert_same_ruling(actual: &Value, expected: &Value) {
    let mut expected = expected.clone();
    expected.as_object_mut().unwrap().remove("reasons");
    for issue in expected["issues"].as_array_mut().unwrap() {
        issue.as_object_mut().unwrap().remove("factors");
    }
    assert_includes(actual, &expected);
}

/// Recreates the fixtures' commits, whose ids are deterministic, and restores their comments.
fn restore_pull_request() -> ForgeFixture<GitHub> {
    let fixture = ForgeFixture::<GitHub>::with_policy("[gate]\nallow-skip = true\n");
    fixture.push_files(&[("app.py", &FIXED.replace("user.name", "user.login"))]);
    let mut forge_state = fixture.forge.lock_state();
    for comment in read_json::<Vec<Value>>("comments.json") {
        let place = comment.get("anchor").filter(|anchor| anchor.is_object()).map(|anchor| InlinePosition {
            path: get_text(anchor, "path").into(),
            line: anchor["line"].as_u64().unwrap(),
            is_on_base: false,
            commit: get_text(anchor, "commit").into(),
        });
        let updated = comment["updated"].as_u64().unwrap();
        forge_state.clock = forge_state.clock.max(updated);
        forge_state.notes.push(Note {
            id: comment["id"].as_u64().unwrap(),
            author: get_text(&comment, "author").into(),
            body: get_text(&comment, "body").into(),
            updated,
            position: place,
            reply_to: None,
            resolved: comment["resolved"] == true,
        });
    }
    drop(forge_state);
    fixture
}

fn assert_ledger_matches_export(export: &str) {
    let parse_lines = |text: &str| text.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()).collect();
    assert_includes(&parse_lines(export), &parse_lines(&read_fixture("ledger-export.jsonl")));
}

#[test]
fn every_kind_of_marker_survives_a_round_trip() {
    let mut kinds = std::collections::BTreeSet::new();
    for comment in read_json::<Vec<Value>>("comments.json") {
        let body = get_text(&comment, "body");
        let Some((kind, _)) = body.strip_prefix("<!-- tribunal:").and_then(|rest| rest.split_once(' ')) else {
            continue;
        };
        let encoded = match kind {
            "summary" => GateRecord::parse(body).unwrap().to_marker(),
            "finding" => FindingMarker::parse(body).unwrap().0.prepend_to(""),
            "review" => PersonalReviews::parse(body).unwrap().into_marker(),
            "outcomes" => OutcomesMarker::parse(body).unwrap().to_marker(),
            _ => encode_miss(&parse_miss(body).unwrap()),
        };
        let decode = |text: &str| match marker::decode(text, kind).unwrap().0 {
            Value::String(compressed) => {
                let bytes = base64::Engine::decode(&base64::prelude::BASE64_STANDARD, compressed).unwrap();
                serde_json::from_reader(flate2::read::ZlibDecoder::new(bytes.as_slice())).unwrap()
            }
            json => json,
        };
        assert_includes(&decode(&encoded), &decode(body));
        kinds.insert(kind.to_owned());
    }
    assert_eq!(Vec::from_iter(kinds), ["finding", "miss", "outcomes", "review", "summary"]);
}

#[test]
fn the_ruling_its_issue_ids_and_its_waiver_survive_a_new_audit() {
    let fixture = restore_pull_request();
    let expected: Value = read_json("gate.json");
    let report = fixture.run_gate(&["--format", "json"]).assert_exit_code(0).parse_json();
    assert_same_ruling(&report["ruling"], &expected["ruling"]);
    assert_eq!(report["unanswered"], expected["unanswered"]);
    assert!(expected.as_object().unwrap().keys().all(|key| report.get(key).is_some()), "{report}");

    let inline_comments = fixture.forge.observe_state().inline;
    fixture.push_files(&[("notes.txt", "More\n")]);
    fixture.publish_verdict(&read_json("results/agent.json"));
    let observed = fixture.assert_state("success approved");
    assert_eq!(observed.inline, inline_comments);
    for expected_text in ["amounts are whole cents", "reviewer overrode the gate", "author skipped the gate"] {
        assert!(observed.get_summary().contains(expected_text), "{expected_text}");
    }
    assert_eq!(fixture.get_first_issue_id(), expected["ruling"]["issues"][0]["id"]);
}

#[test]
fn a_released_status_still_marks_or_clears_a_lost_ruling() {
    let fixture = restore_pull_request();
    let statuses: Vec<Value> = read_json("statuses.json");
    let descriptions =
        std::collections::BTreeSet::from_iter(statuses.iter().map(|status| get_text(status, "description")));
    let lost = descriptions.iter().find(|description| description.contains("could not be published")).unwrap();
    for description in &descriptions {
        let mut forge_state = fixture.forge.lock_state();
        let head = forge_state.head.clone();
        forge_state.set_status(&head, "failure", lost, "");
        forge_state.set_status(&head, "failure", description, "");
        drop(forge_state);
        let proves_ruling = ["Approved", "Blocked", "Cleared", "Needs", "A person"]
            .iter()
            .any(|prefix| description.starts_with(prefix));
        assert_eq!(fixture.run_gate(&[]).exit_code, if proves_ruling { 0 } else { 3 }, "{description}");
    }
}

#[test]
fn the_ledger_opens_and_the_comments_rebuild_it() {
    let fixture = restore_pull_request();
    copy_fixture(&fixture.project, "ledger.db", "../home/ledger.db");
    let export = |arguments: &[&str]| {
        fixture.project.run_tribunal(&[&["ledger", "export"], arguments].concat()).assert_exit_code(0).stdout
    };
    assert_ledger_matches_export(&export(&["--ledger", "../home/ledger.db"]));
    fixture.run_on_pull(&["ledger", "sync"]).assert_exit_code(0);
    let list_findings = |export: &str| {
        let rows = export.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        let summaries =
            rows.map(|row| ["id", "issueId", "outcome", "miss", "override"].map(|key| row[key].to_string()));
        std::collections::BTreeSet::from_iter(summaries)
    };
    // The comments show that a push removed this finding, which the stored ledger does not record.
    let expected_export = read_fixture("ledger-export.jsonl");
    let mark_fixed =
        |line: &str| if line.contains("2afb2b371ac8") { line.replace("unanswered", "fixed") } else { line.into() };
    let expected_rows: Vec<String> = expected_export.lines().map(mark_fixed).collect();
    assert_eq!(list_findings(&export(&[])), list_findings(&expected_rows.join("\n")));
}

#[test]
fn the_results_directory_gives_the_same_ruling_and_can_be_published() {
    let fixture = restore_pull_request();
    copy_fixture(&fixture.project, "results", "tribunal-results");
    std::fs::rename(
        fixture.project.get_root_directory().join("tribunal-results/gitignore"),
        fixture.project.get_root_directory().join("tribunal-results/.gitignore"),
    )
    .unwrap();
    let ruling = fixture.project.run_tribunal(&["consensus", "--format", "json"]).assert_exit_code(1).parse_json();
    assert_same_ruling(&ruling, &read_json("consensus.json"));
    fixture.run_on_pull(&["publish"]).assert_exit_code(0).assert_output_contains("1 issue waived by reviewer");
    fixture.run_on_pull(&["audit"]).assert_exit_code(1);
}

#[test]
fn the_calibration_survives_a_round_trip() {
    let calibration: Calibration = read_json("calibration.json");
    assert_includes(&serde_json::to_value(calibration).unwrap(), &read_json("calibration.json"));
}
