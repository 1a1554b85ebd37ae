//! `consensus --model`, which verifies the verdicts of other tools.

use serde_json::{Value, json};

use super::server::{MockModelServer, build_refutation, build_verification, respond_with_error, start_panel_server};
use super::{create_paging_project, with_fields};
use crate::support::{CapturedOutput, Project};

/// Writes the verdict of a tool with one finding at line 7 of `paging.py`, and those of two silent tools.
fn write_verdicts(project: &Project, finding_fields: Value, verdict_fields: Value) {
    let finding = json!({"filePath": "paging.py", "lineRange": "L7", "severity": "MAJOR", "ruleId": "slice", "description": "Too long."});
    let build_verdict = |name: &str, findings: &[Value]| json!({"agentPersona": name, "verdict": "APPROVE", "confidenceScore": 0.8, "findings": findings});
    let verdict = with_fields(build_verdict("noisy", &[with_fields(finding, finding_fields)]), verdict_fields);
    project.write_file("tribunal-results/noisy.json", verdict.to_string());
    for name in ["first", "second"] {
        project.write_file(format!("tribunal-results/{name}.json"), build_verdict(name, &[]).to_string());
    }
}

fn run_consensus(server: &MockModelServer, project: &Project, arguments: &[&str]) -> CapturedOutput {
    let mut command = project.build_command(&["consensus", "--format", "json", "--model", "openai-chat/m"]);
    CapturedOutput::from_command(command.args(arguments).env("OPENAI_BASE_URL", server.get_url()))
}

#[test]
fn an_upheld_finding_gates_and_a_refuted_one_is_listed() {
    let project = create_paging_project("");
    write_verdicts(&project, json!({}), json!({}));
    project.run_tribunal(&["consensus"]).assert_exit_code(0);

    for arguments in [&[][..], &["--base", "main"]] {
        let server = start_panel_server(Vec::new(), |_| build_verification("upheld"));
        let run = run_consensus(&server, &project, arguments).assert_exit_code(3);
        assert_eq!(run.list_visible_issues(), ["elevate slice paging.py:7"]);
        assert_eq!(server.take_verifier_prompts()[0].contains("neither introduced"), !arguments.is_empty());

        let server = start_panel_server(Vec::new(), |_| build_refutation("limits.py", "min(size, 50) - 1"));
        let run = run_consensus(&server, &project, arguments).assert_exit_code(0);
        assert_eq!(run.list_visible_issues(), ["note slice paging.py:7"]);
    }
}

#[test]
fn a_failed_verification_elevates() {
    let project = create_paging_project("");
    write_verdicts(&project, json!({}), json!({}));
    let server = MockModelServer::start(|_| respond_with_error(401, "invalid_api_key", "Invalid key."));
    run_consensus(&server, &project, &[]).assert_exit_code(3).assert_output_contains("Could not verify 1 issue");
}

#[test]
fn credentials_hidden_files_and_untouched_code_are_not_sent() {
    let server = start_panel_server(Vec::new(), |_| build_verification("upheld"));
    for (policy, finding_fields, verdict_fields) in [
        ("", json!({"cwe": "CWE-798"}), json!({"mandate": {"kinds": ["CWE-798"]}})),
        ("[models]\nskip = ['paging.py']", json!({}), json!({})),
        ("", json!({"filePath": "limits.py", "lineRange": "L3"}), json!({})),
    ] {
        let project = create_paging_project(policy);
        write_verdicts(&project, finding_fields, verdict_fields);
        assert_eq!(run_consensus(&server, &project, &["--base", "main"]).parse_json()["issues"][0]["ruleId"], "slice");
        assert!(server.take_requests().is_empty());
    }
}

#[test]
fn an_audits_directory_keeps_the_evidence() {
    let project = create_paging_project("");
    project.run_audit(&[]).assert_exit_code(0);
    write_verdicts(&project, json!({}), json!({}));
    let server = start_panel_server(Vec::new(), |_| build_verification("upheld"));
    for _ in 0..2 {
        run_consensus(&server, &project, &[]).assert_exit_code(1);
        project.run_tribunal(&["consensus"]).assert_exit_code(1);
    }
}
