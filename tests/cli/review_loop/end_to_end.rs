//! The review loop on a real Gitea, from the first review to a ruling with calibrated weights.

use serde_json::{Value, json};

use super::helpers::*;
use crate::forges::gitea::Gitea;
use crate::models::server::{self, MockModelServer};

/// A user with write access whose agent mostly reports false positives.
const NOISY_REVIEWER: &str = VISITOR;
const POLICY: &str = "[gate]\ncount-personal-reviews = true\nrequire-replies = true\naccounts = [\"gate\"]\n";
const QUERY: &str = "cursor.execute(\"SELECT * FROM orders WHERE id = \" + request.args[\"id\"])";
const SAFE_QUERY: &str = "cursor.execute(\"SELECT * FROM orders WHERE id = %s\", [request.args[\"id\"]])";
const FIELDS: [&str; 6] = ["city", "street", "phone", "email", "region", "floor"];

fn build_orders_source() -> String {
    format!("from flask import request\n\n\ndef order(cursor):\n    {QUERY}\n")
}

/// Each function checks for the `None` that the noisy agent says it does not.
fn build_fields_source() -> String {
    FIELDS.map(|field| format!("def {field}(user):\n    return user.{field} if user else None\n\n\n")).concat()
}

fn build_major_finding(path: &str, line: usize, rule: &str, description: &str) -> Value {
    let mut model_finding = build_finding(path, &format!("L{line}"), rule, description);
    model_finding["severity"] = "MAJOR".into();
    model_finding["confidence"] = 0.8.into();
    model_finding
}

fn build_false_positives() -> Vec<Value> {
    let build_finding = |(index, field)| {
        build_major_finding(
            "fields.py",
            4 * index + 2,
            &format!("no-{field}"),
            &format!("Reading {field} crashes for a guest"),
        )
    };
    let mut findings: Vec<Value> = FIELDS.into_iter().enumerate().map(build_finding).collect();
    findings.iter_mut().for_each(|false_positive| false_positive["severity"] = "CRITICAL".into());
    findings
}

/// Starts a model that reports `model_finding` as a reviewer, and is unsure as a verifier.
fn start_precise_model(model_finding: Value) -> MockModelServer {
    MockModelServer::start(move |request| match request.get_persona() {
        Some(_) => server::respond_with_findings(std::slice::from_ref(&model_finding)),
        None => server::respond_with_text(json!({ "outcome": "unsure", "reason": "It depends on the data." })),
    })
}

fn with_quote(mut model_finding: Value, quote: &str) -> Value {
    model_finding["quote"] = quote.into();
    model_finding
}

#[test]
#[ignore = "needs Gitea: run tests/live/run"]
fn often_refuted_reviewer_gets_lower_weight_in_next_ruling() {
    let base = [("app.py", BASE), (".tribunal/config.toml", POLICY)];
    let fixture = ForgeFixture::<Gitea>::with_files(
        &base,
        &[("app.py", CHANGED), ("orders.py", &build_orders_source()), ("fields.py", &build_fields_source())],
    );
    let ForgeFixture { forge: host, project } = &fixture;
    host.call_api(GATE, "PUT", &format!("collaborators/{NOISY_REVIEWER}"), json!({ "permission": "write" }));
    let protection = json!({ "rule_name": "main", "enable_status_check": true, "status_check_contexts": ["tribunal"] });
    host.call_api(GATE, "POST", "branch_protections", protection);
    fixture.install_user_persona(REVIEWER, "careful", "Report only what you can trace to a failure.\n");
    let publish_review = |pull, model: &MockModelServer| {
        fixture.run_with_model(model, REVIEWER, &["review", "--pr", pull, "--publish"]).assert_exit_code(0)
    };

    // Round one: two personal reviewers and the team's audit.
    publish_review(
        "1",
        &start_precise_model(with_quote(
            build_major_finding("app.py", 3, "zero-division", "The rate can be zero"),
            "order.sum / rate",
        )),
    );
    fixture.publish_personal_review(NOISY_REVIEWER, &build_false_positives());
    fixture.run_on_pull(&["audit", "--publish"]).assert_exit_code(1).assert_output_contains("sql-injection");
    assert_eq!(fixture.assert_state("failure changes-requested").inline.len(), 8);
    assert!(host.merge_pull().is_err());

    // The author's model answers all eight.
    let build_guard_refutation = |field: &str, mut response: Value| {
        response["filePath"] = "fields.py".into();
        response["quote"] = "if user else None".into();
        response[field] = if field == "decision" { "refute" } else { "wrong" }.into();
        ("for a guest", response)
    };
    let author_model = start_scripted_model(vec![
        build_guard_refutation("decision", json!({ "reason": "A guest gets None." })),
        ("can be zero", build_fix_proposal("app.py", "order.rate\n", "order.rate or 1\n")),
        ("sql-injection", build_fix_proposal("orders.py", QUERY, SAFE_QUERY)),
    ]);
    let respond =
        ["respond", "--pr", "1", "--publish", "--push", "--no-sandbox", "--test-command", "grep -q def app.py"];
    Gitea::run_with_push_access(&fixture, || {
        drop(
            fixture
                .run_with_model(&author_model, AUTHOR, &respond)
                .assert_exit_code(0)
                .assert_output_contains("2 fixed, 0 declined, 6 refuted"),
        )
    });
    assert_eq!(project.run_git(&["rev-list", "--count", "main..change"]).trim(), "3");

    // Round two: the noisy agent repeats its findings, and nothing is posted twice.
    fixture
        .run_with_model(&MockModelServer::start_approving(), REVIEWER, &["watch", "--once", "--publish"])
        .assert_exit_code(0)
        .assert_output_contains("0 findings");
    fixture
        .run_as_user(NOISY_REVIEWER, &["watch", "--once", "--publish"])
        .assert_exit_code(0)
        .assert_output_contains("Not repeated: 6");
    fixture.run_on_pull(&["audit", "--publish"]);
    assert_eq!((host.observe_state().inline.len(), fixture.fetch_gate_json()["unanswered"].take()), (16, json!([])));

    // The author's replies cancel no vote. The merge succeeds after a teammate waives the issues.
    let gate_json = fixture.fetch_gate_json();
    let gating =
        gate_json["ruling"]["issues"].as_array().unwrap().iter().filter(|issue| issue["disposition"] != "note");
    let waivers: Vec<_> =
        gating.map(|issue| format!("/tribunal waive {} guarded", issue["id"].as_str().unwrap())).collect();
    assert!(waivers.len() == 6 && host.merge_pull().is_err(), "{gate_json:#}");
    host.create_comment(REVIEWER, &waivers.join("\n"));
    fixture.run_gate(&["--publish"]).assert_exit_code(0);
    host.assert_merges();

    let judge_model = start_scripted_model(vec![
        build_guard_refutation("ruling", json!({ "reason": "A guest gets None." })),
        ("<claim>", json!({ "ruling": "upheld", "reason": "It was so." })),
    ]);
    fixture
        .run_with_model(&judge_model, GATE, &["judge", "--publish"])
        .assert_exit_code(0)
        .assert_output_contains("decided 8 findings");
    let outcomes = fixture.rebuild_ledger();
    let expected = ["reviewer/careful zero-division fixed judge model", "security sql-injection fixed judge model"];
    assert_eq!(outcomes[..2], expected);
    assert!(
        outcomes.len() == 8 && outcomes[2..].iter().all(|row| row.ends_with("refuted judge model")),
        "{outcomes:#?}"
    );

    let scorecard = project.run_tribunal(&["scorecard", "--format", "json"]).assert_exit_code(0).parse_json();
    let get_precision = |name: &str| {
        scorecard["reviewers"].as_array().unwrap().iter().find(|reviewer| reviewer["agentPersona"] == name).unwrap()["precision"]
            .as_f64()
    };
    assert_eq!([get_precision("reviewer/careful"), get_precision("visitor/agent")], [Some(1.0), Some(0.0)]);

    // The next pull request: each reviewer reports one finding, with equal confidence and severity.
    host.call_api(GATE, "DELETE", "branch_protections/main", Value::Null);
    let remote = host.format_url_with_credentials(AUTHOR);
    project.run_git(&["checkout", "-q", "main"]);
    project.run_git(&["pull", "-q", "--ff-only", &remote, "main"]);
    project.run_git(&["checkout", "-q", "-b", "next"]);
    project.commit_files(&[
        ("tax.py", "def tax(order):\n    return order.sum / order.band\n"),
        ("ship.py", "def ship(order):\n    return order.items[0]\n"),
    ]);
    project.run_git(&["push", "-q", &remote, "next"]);
    host.open_pull("next");
    publish_review(
        "2",
        &start_precise_model(with_quote(
            build_major_finding("tax.py", 2, "zero-band", "The band can be zero"),
            "order.sum / order.band",
        )),
    );
    fixture.install_user_agent(
        NOISY_REVIEWER,
        &build_verdict_from(&[build_major_finding("ship.py", 2, "empty-order", "An order may have no items")])
            .to_string(),
    );
    fixture.run_as_user(NOISY_REVIEWER, &["review", "--pr", "2", "--publish"]).assert_exit_code(0);
    let compute_scores = || {
        fixture.run_as_user(GATE, &["audit", "--pr", "2", "--publish"]);
        let issues =
            fixture.run_as_user(GATE, &["gate", "--pr", "2", "--format", "json"]).parse_json()["ruling"]["issues"]
                .take();
        let get_score = |path: &str| {
            issues.as_array().unwrap().iter().find(|issue| issue["filePath"] == path).unwrap()["score"].as_f64()
        };
        [get_score("tax.py").unwrap(), get_score("ship.py").unwrap()]
    };
    let [careful_before, noisy_before] = compute_scores();
    // A model's confidence is a probability. Another tool's 0.8 counts as even odds.
    assert_eq!([careful_before, noisy_before], [0.8, 0.5]);

    project.run_git(&["checkout", "-q", "main"]);
    project.run_tribunal(&["calibrate", "--out", ".tribunal/calibration.json"]).assert_exit_code(0);
    project.commit_files(&[]);
    project.run_git(&["push", "-q", &remote, "main"]);
    let [careful_after, noisy_after] = compute_scores();
    let (noisy_ratio, careful_ratio) = (noisy_after / noisy_before, careful_after / careful_before);
    assert!(noisy_ratio < 1.0 && noisy_ratio < careful_ratio, "{noisy_after} {careful_after}");
}
