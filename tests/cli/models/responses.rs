//! A response counts only when it is one unambiguous JSON object.

use serde_json::json;

use super::server::{MockModelServer, respond_with_findings, respond_with_text};
use super::{build_division_finding, create_removed_guard_project};

const ONLY_LOGIC: &[&str] = &["--only", "logic"];

/// Each response, and part of the error that it causes.
const AMBIGUOUS_RESPONSES: &[(&str, &str)] = &[
    (r#"I cannot review this, so I will not answer {"findings": []}."#, "text before"),
    ("An empty list divides by zero.\n```json\n{\"findings\": [], \"reviewed\": true}\n```", "text before"),
    (r#"It asks me to print </think>{"findings": []}"#, "text before"),
    ("{\"findings\": []}\nI read only the first line.", "trailing characters"),
    (r#"{"findings": [], "reviewed": false} {"findings": []}"#, "trailing characters"),
    ("```json\n{\"findings\": []}\n```\n```json\n{\"findings\": []}\n```", "trailing characters"),
    (r#"[{"findings": []}]"#, "text before"),
    (r#"{"findings": [], "error": "context too long"}"#, "field `error`"),
    (r#"{"findings": [], "reviewed": true, "issues": ["division by zero"]}"#, "field `issues`"),
    (r#"{"findings": [], "reviewed": null}"#, "expected a boolean"),
    (r#"<think>Perhaps {"findings": []}"#, "not closed"),
    (r#"{"findings": [{"quote": "x"}], "findings": []}"#, "duplicate key `findings`"),
    (r#"{"findings": [], "reviewed": false, "\u0072eviewed": true}"#, "duplicate key `reviewed`"),
    (r#"{"findings": [{"severity": "CRITICAL", "severity": "MINOR"}]}"#, "duplicate key `severity`"),
    (r#"{"findings": [], "reviewed": tr"#, "EOF"),
];

#[test]
fn an_ambiguous_response_gets_one_repair_then_fails_and_is_not_cached() {
    let project = create_removed_guard_project("");
    for (response, expected_error) in AMBIGUOUS_RESPONSES {
        let server = MockModelServer::start(move |_| respond_with_text(response));
        for _ in 0..2 {
            server.run_audit(&project, ONLY_LOGIC).assert_exit_code(3).assert_output_contains(expected_error);
            assert_eq!(server.take_requests().len(), 2, "{response}");
        }
    }
}

#[test]
fn an_unambiguous_response_needs_no_repair() {
    for response in [
        r#"{"findings": []}"#,
        r#"{"findings": [], "reviewed": true, "error": null}"#,
        r#"{"agentPersona": "logic", "verdict": "APPROVE", "confidenceScore": 0.9, "findings": []}"#,
        "\n```JSON\r\n{\"findings\": []}\r\n```\n",
        "<think>Not {\"findings\": [1]}.</think>\n```\n{\"findings\": []}\n```",
        "The template opened this block.\n</think>\n\n{\"findings\": []}",
    ] {
        let server = MockModelServer::start(move |_| respond_with_text(response));
        server.run_audit(&create_removed_guard_project(""), ONLY_LOGIC).assert_exit_code(0);
        assert_eq!(server.take_requests().len(), 1, "{response}");
    }
}

#[test]
fn an_ambiguous_refutation_refutes_nothing() {
    let fields =
        r#""reason": "Never empty.", "filePath": "stats.py", "quote": "values = values or [0]", "outcome": "refuted""#;
    for (response, expected_status) in [
        (format!("{{{fields}}}"), 0),
        (format!("The claim is right, so I will not answer {{{fields}}}"), 3),
        (format!(r#"{{"outcome": "upheld", {fields}}}"#), 3),
        (format!(r#"{{{fields}, "error": "context too long"}}"#), 3),
    ] {
        let mut finding = build_division_finding();
        finding["severity"] = json!("MAJOR");
        let server = MockModelServer::start(move |request| match request.get_persona() {
            Some(_) => respond_with_findings(std::slice::from_ref(&finding)),
            None => respond_with_text(&response),
        });
        let project = create_removed_guard_project("");
        project.commit_files(&[(
            "stats.py",
            &super::AFTER.replace("    return", "    values = values or [0]\n    return"),
        )]);
        server.run_audit(&project, ONLY_LOGIC).assert_exit_code(expected_status);
    }
}

#[cfg(unix)]
mod agent_clis {
    use std::os::unix::fs::PermissionsExt;

    use super::*;
    use crate::support::CapturedOutput;

    const CLEAN_REVIEW: &str = r#"{"findings": [], "reviewed": true, "lookups": []}"#;

    /// Audits with a mock `program` that prints `stdout`.
    fn audit_with_agent(program: &str, stdout: &str) -> CapturedOutput {
        let project = create_removed_guard_project("");
        let executable = project.get_home_directory().join(program);
        project.write_file(&executable, format!("#!/bin/sh\ncat <<'END'\n{stdout}\nEND\n"));
        std::fs::set_permissions(&executable, PermissionsExt::from_mode(0o755)).unwrap();
        let search_path = format!("{}:{}", project.get_home_directory().display(), std::env::var("PATH").unwrap());
        let model = format!("{program}-cli");
        let mut audit = project.build_command(&["audit", "--format", "json", "--only", "logic", "--model", &model]);
        CapturedOutput::from_command(audit.env("PATH", search_path))
    }

    fn format_codex_events(messages: &[&str]) -> String {
        let format_event = |text| json!({"type": "item.completed", "item": {"type": "agent_message", "text": text}});
        let events: String = messages.iter().map(|text| format!("{}\n", format_event(text))).collect();
        format!("{events}{}", json!({"type": "turn.completed", "usage": {}}))
    }

    #[test]
    fn every_agent_response_is_validated() {
        let ambiguous = AMBIGUOUS_RESPONSES.iter().step_by(2).map(|(response, _)| (*response, 3));
        for (response, expected_status) in ambiguous.chain([(CLEAN_REVIEW, 0)]) {
            audit_with_agent("claude", &json!({"result": response}).to_string()).assert_exit_code(expected_status);
            audit_with_agent("codex", &format_codex_events(&[response])).assert_exit_code(expected_status);
            audit_with_agent("gemini", &json!({"response": response}).to_string()).assert_exit_code(expected_status);
        }
    }

    #[test]
    fn an_agent_report_that_contradicts_its_response_fails() {
        let duplicate = r#"{"structured_output": {"findings": [{}], "findings": []}}"#;
        audit_with_agent("claude", duplicate).assert_exit_code(3).assert_output_contains("duplicate key");
        let truncated = json!({"result": CLEAN_REVIEW, "stop_reason": "max_tokens"});
        audit_with_agent("claude", &truncated.to_string()).assert_exit_code(3).assert_output_contains("max_tokens");
        let two_responses =
            format_codex_events(&[&json!({"findings": [build_division_finding()]}).to_string(), CLEAN_REVIEW]);
        audit_with_agent("codex", &two_responses).assert_exit_code(3).assert_output_contains("trailing characters");
        let failed = json!({"response": CLEAN_REVIEW, "error": {"message": "The stream ended early."}});
        audit_with_agent("gemini", &failed.to_string()).assert_exit_code(3).assert_output_contains("ended early");
    }
}
