use serde_json::{Value, json};

use super::{
    INJECTION_DESCRIPTION, build_finding, build_injection, build_verdict, create_results_project, get_top_score,
    merge_fields, run_consensus, run_on_reports, to_json_lines,
};
use crate::support::Project;

fn build_sarif(rules: &[Value], results: &[Value]) -> Value {
    json!({"version": "2.1.0", "runs": [{"tool": {"driver": {"name": "scanner", "rules": rules}}, "results": results}]})
}

fn build_rule(id: &str, cwe: u32) -> Value {
    json!({"id": id, "properties": {"tags": ["security", format!("external/cwe/cwe-{cwe:03}")]}})
}

fn build_result(rule: &str, uri: &str, line: u32) -> Value {
    let location = json!({"artifactLocation": {"uri": uri}, "region": {"startLine": line}});
    let message = json!({"text": "Query built from a string"});
    json!({"ruleId": rule, "level": "error", "message": message, "locations": [{"physicalLocation": location}]})
}

fn build_diagnostic(path: &str, line: u32, severity: &str, message: &str) -> Value {
    json!({"message": message, "severity": severity, "location": {"path": path, "range": {"start": {"line": line}}}})
}

#[test]
fn four_formats_agree_on_one_issue() {
    let agent_finding = json!({"file": "src/user.ts", "line": 44, "severity": "warning", "category": "Security",
        "message": "SQL injection through the id", "suggestion": "Bind the id"});
    let project = create_results_project(&[build_verdict("a", 0.8, &[build_injection("MAJOR")])]);
    let diagnostic = build_diagnostic("/builds/app/src/user.ts", 43, "ERROR", INJECTION_DESCRIPTION);
    for (name, content) in [
        (
            "scan.sarif",
            build_sarif(&[build_rule("S1", 89)], &[build_result("S1", "file:///src/src/user.ts", 42)]).to_string(),
        ),
        ("lint.rdjson", json!({"source": {"name": "linter"}, "diagnostics": [diagnostic]}).to_string()),
        ("vet.rdjsonl", to_json_lines([diagnostic.clone(), diagnostic])),
        ("agent.json", json!({"findings": [agent_finding]}).to_string()),
    ] {
        project.write_file(format!("tribunal-results/{name}"), content);
    }
    let ruling = run_consensus(&project, &[]).assert_exit_code(1).parse_json();
    let [issue] = ruling["issues"].as_array().unwrap().as_slice() else { panic!("{ruling:#}") };
    let mut voters: Vec<_> =
        issue["findings"].as_array().unwrap().iter().map(|vote| vote["agentPersona"].as_str()).collect();
    voters.sort_unstable();
    assert_eq!(voters, ["a", "agent", "linter", "scanner", "vet", "vet"].map(Some));
    assert_eq!([&issue["filePath"], &issue["cwe"], &issue["suggestedFix"]], ["src/user.ts", "CWE-89", "Bind the id"]);
}

#[test]
fn maps_tool_levels_to_severities() {
    for (level, severity) in
        [("critical", "CRITICAL"), ("BLOCK", "CRITICAL"), ("High", "MAJOR"), ("warning", "MAJOR"), ("info", "MINOR")]
    {
        let report = json!({"findings": [{"file": "a.py", "line": "3-4", "severity": level, "message": "Wrong"}]});
        assert_eq!(run_on_reports(&[report]).parse_json()["issues"][0]["severity"], severity, "{level}");
    }
    for (security_score, severity, expected_status) in
        [("9.8", "CRITICAL", 1), ("7.5", "MAJOR", 3), ("5", "MAJOR", 0), ("2", "MINOR", 0)]
    {
        let scored_rule = json!({"id": "R", "properties": {"security-severity": security_score}});
        let run = run_on_reports(&[build_sarif(&[scored_rule], &[build_result("R", "a.py", 1)])])
            .assert_exit_code(expected_status);
        assert_eq!(run.parse_json()["issues"][0]["severity"], severity);
    }
}

#[test]
fn resolves_sarif_references() {
    let location = json!({"artifactLocation": {"index": 0}, "region": {"startLine": 3.0, "endLine": 5}});
    let rules = [json!({"id": "R7", "defaultConfiguration": {"level": "note"},
        "messageStrings": {"m": {"text": "{0} reaches {1} in {braces}"}},
        "relationships": [{"target": {"id": "78", "toolComponent": {"name": "CWE"}}}]})];
    let run = json!({
        "tool": {"driver": {"name": "scanner"}, "extensions": [{"rules": rules}]},
        "originalUriBaseIds": {"ROOT": {"uri": "file:///C:/work/"}, "SRC": {"uri": "src/", "uriBaseId": "ROOT"}},
        "artifacts": [{"location": {"uri": "my%20app.py", "uriBaseId": "SRC"}}],
        "results": [{"rule": {"index": 0, "toolComponent": {"index": 0}}, "locations": [{"physicalLocation": location}],
            "message": {"id": "m", "arguments": ["input", "system"]}}]});
    let project = create_results_project(&[json!({"version": "2.1.0", "runs": [run]})]);
    project.write_file("src/my app.py", "");
    let ruling = run_consensus(&project, &[]).assert_exit_code(0).parse_json();
    let fields =
        ["ruleId", "severity", "cwe", "filePath", "endLine", "description"].map(|key| &ruling["issues"][0][key]);
    assert_eq!(json!(fields), json!(["R7", "MINOR", "CWE-78", "src/my app.py", 5, "input reaches system in {braces}"]));
}

#[test]
fn ignores_suppressed_passing_and_absent_results() {
    let states = [
        json!({"suppressions": [{"kind": "inSource"}]}),
        json!({"kind": "pass"}),
        json!({"baselineState": "absent"}),
        json!({"suppressions": [{"kind": "external", "status": "rejected"}]}),
    ];
    let results: Vec<_> = states
        .into_iter()
        .zip(1..)
        .map(|(state, line)| merge_fields(build_result("S1", "a.py", line), state))
        .collect();
    assert_eq!(
        run_on_reports(&[build_sarif(&[build_rule("S1", 89)], &results)]).list_visible_issues(),
        ["elevate S1 a.py:4"]
    );
}

#[test]
fn failed_tool_does_not_approve() {
    run_on_reports(&[build_sarif(&[], &[])]).assert_exit_code(0);
    run_on_reports(&[json!({"findings": []})]).assert_exit_code(0);
    run_on_reports(&[json!({"findings": [], "error": "rate limited"})])
        .assert_exit_code(3)
        .assert_output_contains("rate limited");
    let mut crashed = build_sarif(&[], &[]);
    let error = json!({"level": "error", "message": {"text": "out of memory"}});
    crashed["runs"][0]["invocations"] = json!([{"executionSuccessful": false, "toolExecutionNotifications": [error]}]);
    run_on_reports(&[crashed]).assert_exit_code(3).assert_output_contains("scanner failed: out of memory");
    run_on_reports(&[json!({"version": "2.1.0", "runs": [{"tool": {"driver": {"name": "scanner"}}}]})])
        .assert_exit_code(3);
}

#[test]
fn an_empty_rdjsonl_file_neither_gates_nor_approves() {
    let project = create_results_project(&[]);
    project.write_file("tribunal-results/vet.rdjsonl", "");
    run_consensus(&project, &[]).assert_exit_code(3).assert_output_contains("No reviewer reviewed the change");
    project.write_file("tribunal-results/a.json", build_verdict("a", 0.9, &[]).to_string());
    run_consensus(&project, &[]).assert_exit_code(0).assert_output_contains("vet wrote an empty file");
}

#[test]
fn scanner_silence_counts_only_for_its_rules_and_languages() {
    let score_with_scanner = |scanner: &[Value]| {
        let run = run_on_reports(&[&[build_verdict("a", 0.8, &[build_injection("CRITICAL")])], scanner].concat());
        get_top_score(&run)
    };
    let baseline_score = score_with_scanner(&[]);
    assert!(score_with_scanner(&[build_sarif(&[build_rule("S1", 89)], &[])]) < baseline_score);
    assert_eq!(score_with_scanner(&[build_sarif(&[build_rule("S2", 79)], &[])]), baseline_score);
    assert_eq!(
        score_with_scanner(&[build_sarif(&[build_rule("S1", 89)], &[build_result("S1", "only/python.py", 1)])]),
        baseline_score
    );
}

#[test]
fn one_tool_in_two_formats_is_one_reviewer() {
    let build_report =
        |name| json!({"source": {"name": name}, "diagnostics": [build_diagnostic("a.js", 1, "ERROR", "Unused x")]});
    assert_eq!(
        get_top_score(&run_on_reports(&[build_report("ESLint"), build_report("eslint")])),
        get_top_score(&run_on_reports(&[build_report("eslint")]))
    );
}

#[test]
fn linter_error_level_alone_does_not_gate() {
    let lint =
        json!({"source": {"name": "linter"}, "diagnostics": [build_diagnostic("a.py", 1, "ERROR", "Use of assert")]});
    run_on_reports(std::slice::from_ref(&lint)).assert_exit_code(0);
    run_on_reports(&[lint, build_verdict("b", 0.9, &[build_finding("a.py:1", "MINOR", "", "Use of assert")])])
        .assert_exit_code(0);
}

#[test]
fn a_ruling_saved_as_sarif_does_not_vote() {
    let project = create_results_project(&[build_verdict("a", 0.8, &[build_injection("MAJOR")])]);
    let before = run_consensus(&project, &[]).stdout;
    project.write_file("tribunal-results/own.sarif", project.run_tribunal(&["consensus", "--format", "sarif"]).stdout);
    assert_eq!(run_consensus(&project, &[]).stdout, before);
}

#[test]
fn findings_on_unchanged_code_do_not_gate_with_a_base() {
    let build_source = |last_line: &str| format!("run(old)\n{}{last_line}\n", "pass\n".repeat(40));
    let project = Project::with_files(&[("app.py", &build_source("pass")), ("lib/other.py", "run(old)\n")]);
    project.commit_files(&[("app.py", &build_source("run(new)"))]);
    let write_scan = |locations: &[(&str, u32)]| {
        let results: Vec<_> =
            locations.iter().map(|(path, line)| build_result("R", &format!("file:///ci/{path}"), *line)).collect();
        let critical = json!({"id": "R", "properties": {"security-severity": "9.5"}});
        project.write_file("tribunal-results/scan.sarif", build_sarif(&[critical], &results).to_string());
    };
    write_scan(&[("app.py", 1), ("lib/other.py", 1)]);
    run_consensus(&project, &[]).assert_exit_code(1);
    run_consensus(&project, &["--base", "main"])
        .assert_exit_code(0)
        .assert_output_contains("the change did not touch this code");
    write_scan(&[("app.py", 1), ("app.py", 42)]);
    assert_eq!(
        run_consensus(&project, &["--base", "main"]).assert_exit_code(1).list_visible_issues(),
        ["block R app.py:42", "note R app.py:1"]
    );
    run_consensus(&project, &["--base", "no-such-branch"]).assert_exit_code(2).assert_output_contains("no-such-branch");
}

#[test]
fn failure_in_a_nonstandard_field_does_not_approve() {
    let build_with_coverage = |coverage| merge_fields(build_verdict("a", 0.9, &[]), json!({ "coverage": coverage }));
    let build_agent_report = |fields| merge_fields(json!({"agent": "a", "findings": []}), fields);
    for (report, expected_status) in [
        (build_with_coverage(json!({"reviewed": ["a.py"], "unreviewed": ["b.py"]})), 3),
        (build_with_coverage(json!({"failed": true, "concerns": "rate limit"})), 3),
        (build_with_coverage(json!(0.85)), 0),
        (build_agent_report(json!({"error": true})), 3),
        (build_agent_report(json!({"error": {"code": 429}})), 3),
        (build_agent_report(json!({"error": null})), 0),
        (build_agent_report(json!({"verdict": "Approve"})), 0),
        (build_agent_report(json!({"verdict": "REQUEST_CHANGES"})), 3),
    ] {
        assert_eq!(run_on_reports(std::slice::from_ref(&report)).exit_code, expected_status, "{report}");
    }
}
