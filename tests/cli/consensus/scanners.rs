//! Security scanners' reports, in the format that each tool writes.

use serde_json::{Value, json};

use super::{
    build_finding, build_verdict, create_results_project, merge_fields, run_consensus, run_on_reports, to_json_lines,
};
use crate::support::Project;

pub fn build_report(tool_name: &str, rules: &[Value], results: &[Value]) -> Value {
    json!({"version": "2.1.0", "runs": [{"tool": {"driver": {"name": tool_name, "rules": rules}}, "results": results}]})
}

pub fn build_result(rule_id: &str, level: Option<&str>, message: &str, path: &str, region: Value) -> Value {
    let location = json!({"physicalLocation": {"artifactLocation": {"uri": path}, "region": region}});
    json!({"ruleId": rule_id, "level": level, "message": {"text": message}, "locations": [location]})
}

fn build_error(rule_id: &str, message: &str) -> Value {
    build_result(rule_id, Some("error"), message, "app.txt", json!({"startLine": 4}))
}

fn list_issues(reports: &[Value]) -> Vec<Value> {
    run_on_reports(reports).parse_json()["issues"].as_array().unwrap().clone()
}

#[test]
fn different_advisories_at_one_location_stay_separate() {
    let advisory_ids = ["CVE-2031-1001", "CVE-2031-1002", "GHSA-2c3f-4g5h-6j7m", "RUSTSEC-2031-0003"];
    let message = "The parser package allows a denial of service";
    let results = advisory_ids.map(|id| build_error(id, message));
    let one_tool = vec![build_report("scanner", &[], &results)];
    let separate_tools = advisory_ids.map(|id| build_report(&id.replace('-', ""), &[], &[build_error(id, message)]));
    let findings =
        advisory_ids.map(|id| build_finding("app.txt:L4", "MAJOR", "outdated-package", &format!("{message}: {id}")));
    let ids_in_descriptions = vec![build_verdict("agent", 0.9, &findings)];
    for reports in [one_tool, separate_tools.to_vec(), ids_in_descriptions] {
        let issues = list_issues(&reports);
        assert_eq!(issues.len(), advisory_ids.len());
        assert!(advisory_ids.iter().all(|id| json!(issues).to_string().contains(id)));
    }
}

#[test]
fn different_rules_of_one_scanner_stay_separate() {
    let results = ["sqli-concat", "sqli-format"].map(|rule_id| build_error(rule_id, "SQL injection in the query"));
    assert_eq!(list_issues(&[build_report("scanner", &[], &results)]).len(), 2);
}

#[test]
fn one_advisory_from_several_tools_is_one_issue() {
    let aliases = [("CVE-2031-1001", "GHSA-2c3f-4g5h-6j7m"), ("CVE-2031-1002", "GHSA-9p8q-7r6v-5w4x")];
    let osv_results = aliases.map(|(cve, ghsa)| {
        let message = format!("Package 'parser@1.0' is vulnerable to '{cve}' (also known as '{ghsa}').");
        build_result(cve, Some("warning"), &message, "app.txt", Value::Null)
    });
    let grype_results = aliases.map(|(_, ghsa)| {
        build_result(
            &format!("{ghsa}-parser"),
            Some("error"),
            "A high vulnerability",
            "app.txt",
            json!({"startLine": 1}),
        )
    });
    let reports = [build_report("osv-scanner", &[], &osv_results), build_report("Grype", &[], &grype_results)];
    let issues = list_issues(&reports);
    assert_eq!(issues.len(), 2);
    for (cve, ghsa) in aliases {
        let issue = issues.iter().find(|issue| issue.to_string().contains(cve)).unwrap();
        assert!(issue.to_string().contains(ghsa), "{issue}");
        assert_eq!(issue["findings"].as_array().unwrap().len(), 2);
    }
}

#[test]
fn an_untagged_security_error_elevates_and_a_style_error_does_not() {
    for (tool_name, rule_id, message, expected_status) in [
        ("scanner", "CVE-2031-1001", "parser 1.0 is affected", 3),
        ("scanner", "R1", "Upgrade parser to fix GHSA-2c3f-4g5h-6j7m", 3),
        ("scanner", "R2", "LDAP injection through the filter", 3),
        ("scanner", "R3", "Remote code execution through eval", 3),
        ("ruff", "S605", "Starting a process with a shell, possible injection detected", 3),
        ("Brakeman", "BRAKE0070", "Specify exact keys allowed for mass assignment.", 3),
        ("Checkov", "CKV_AWS_20", "The bucket allows public read access", 3),
        ("ruff", "S307", "Use of possibly insecure function", 3),
        ("ruff", "S101", "Use of `assert` detected", 0),
        ("ruff", "E501", "Line too long (130 > 120)", 0),
        ("ESLint", "no-unused-vars", "'injectionCount' is assigned a value but never used.", 0),
        ("PMD", "S6813", "Replace field injection with constructor injection", 0),
    ] {
        let sarif = build_report(tool_name, &[], &[build_error(rule_id, message)]);
        let diagnostic = json!({"message": message, "severity": "ERROR", "code": {"value": rule_id}, "location": {"path": "app.txt"}});
        let rdjson = json!({"source": {"name": tool_name}, "diagnostics": [diagnostic]});
        for report in [sarif, rdjson] {
            assert_eq!(run_on_reports(std::slice::from_ref(&report)).exit_code, expected_status, "{report}");
        }
    }
}

#[test]
fn rule_title_and_confidence_decide_whether_an_error_elevates() {
    for (confidence_tag, expected_status) in [("MEDIUM CONFIDENCE", 3), ("LOW CONFIDENCE", 0)] {
        let rule = json!({"id": "R1", "name": "XPathInjection", "properties": {"tags": [confidence_tag]}});
        run_on_reports(&[build_report("scanner", &[rule], &[build_error("R1", "Tainted value")])])
            .assert_exit_code(expected_status);
    }
}

#[test]
fn an_advisory_elevates_despite_a_silent_reviewer_unless_it_is_rated_low() {
    let result = build_result("CVE-2031-1001", Some("warning"), "parser is affected", "app.txt", Value::Null);
    let low_rule = json!({"id": "CVE-2031-1001", "properties": {"security-severity": "3.1"}});
    for (rules, expected_status) in [(vec![], 3), (vec![low_rule], 0)] {
        let report = build_report("osv-scanner", &rules, std::slice::from_ref(&result));
        run_on_reports(&[report, build_verdict("agent", 0.9, &[])]).assert_exit_code(expected_status);
    }
}

#[test]
fn an_advisory_at_a_placeholder_line_gates_when_its_file_changed() {
    let project = Project::with_files(&[("deps.lock", "header\nother 1.0\n"), ("unchanged.lock", "header\n")]);
    project.commit_files(&[("deps.lock", "header\nother 1.0\nparser 1.0\n")]);
    for (path, expected_status) in [("deps.lock", 3), ("unchanged.lock", 0)] {
        let result = build_result("CVE-2031-1001-parser", Some("error"), "Affected", path, json!({"startLine": 1}));
        project.write_file("tribunal-results/scan.sarif", build_report("Grype", &[], &[result]).to_string());
        run_consensus(&project, &["--base", "main"]).assert_exit_code(expected_status);
    }
}

#[test]
fn secret_scanner_finding_gates_and_does_not_leak_the_secret() {
    let secret = ["plum", "Orbit", "7", "walnut"].concat();
    let project = Project::with_files(&[("app.txt", "first\n")]);
    project.commit_files(&[("app.txt", &format!("first\nconnect {secret}\n"))]);
    let message = format!("Found {secret} in app.txt");
    let build_sarif = |tool_name: &str, rule_id: &str, region: Value| {
        build_report(tool_name, &[], &[build_result(rule_id, None, &message, "app.txt", region)]).to_string()
    };
    let source_metadata = json!({"Data": {"Git": {"file": "app.txt", "line": 2}}});
    let trufflehog =
        json!({"SourceMetadata": source_metadata, "DetectorName": "URI", "Verified": false, "Raw": secret});
    let detect_secrets =
        json!({"plugins_used": [], "results": {"app.txt": [{"type": "Secret Keyword", "line_number": 2}]}});
    // Another tool's finding on the same line shows that line too.
    let style_finding = build_finding("app.txt:L1-L2", "MINOR", "line-length", "The line is too long");
    project.write_file("tribunal-results/style.json", build_verdict("agent", 0.9, &[style_finding]).to_string());
    for (report, expected_status) in [
        (build_sarif("gitleaks", "generic-api-key", json!({"startLine": 2, "snippet": {"text": secret}})), 3),
        (build_sarif("Checkov", "CKV_SECRET_6", json!({"startLine": 2})), 3),
        (build_sarif("Semgrep OSS", "generic.secrets.security.detected-key", json!({"startLine": 2})), 3),
        (detect_secrets.to_string(), 3),
        (to_json_lines([trufflehog.clone(), trufflehog.clone()]), 3),
        (merge_fields(trufflehog, json!({"Verified": true})).to_string(), 1),
    ] {
        project.write_file("tribunal-results/scan.json", &report);
        let run = run_consensus(&project, &["--base", "main"]).assert_exit_code(expected_status);
        assert_eq!(run.parse_json()["issues"][0]["cwe"], "CWE-798", "{report}");
        let output = run.stdout + &project.read_file("tribunal-results/summary.md");
        assert!(!output.contains(&secret), "{output}");
    }
}

#[test]
fn a_clean_secret_scan_approves() {
    let audited_result = json!({"type": "Secret Keyword", "line_number": 2, "is_secret": false});
    let detect_secrets = json!({"plugins_used": [], "results": {"app.txt": [audited_result]}});
    run_consensus(&create_results_project(&[detect_secrets, build_report("gitleaks", &[], &[])]), &[])
        .assert_exit_code(0);
}
