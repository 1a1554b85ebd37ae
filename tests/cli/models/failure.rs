//! A model that fails never approves, and does not affect other reviewers.

use std::io::{Read, Write};
use std::net::TcpListener;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use serde_json::json;
use wiremock::ResponseTemplate;

use super::server::{
    MockModelServer, respond_with_error, respond_with_findings, respond_with_message, respond_with_text,
    respond_with_tool_call,
};
use super::{build_division_finding, create_removed_guard_project};
use crate::support::CapturedOutput;

#[test]
fn each_kind_of_failure_elevates_names_its_cause_and_is_not_cached() {
    let empty = json!({"role": "assistant", "content": "{\"findings\": []}"});
    let mut unquoted = build_division_finding();
    unquoted["quote"] = json!(" ");
    let failures = [
        (respond_with_text("Looks good to me!"), 2, "holds no JSON object"),
        (respond_with_text("{}"), 2, "missing field `findings`"),
        (respond_with_findings(&[unquoted]), 2, "needs a quote"),
        (respond_with_tool_call("search", json!({"text": "average"})), 6, "called a tool when it had to answer"),
        (respond_with_message(empty.clone(), "length"), 1, "truncated"),
        (respond_with_message(empty.clone(), "abort"), 1, "stopped with abort"),
        (respond_with_message(empty, "content_filter"), 1, "content filter"),
        (respond_with_message(json!({"content": null, "refusal": "I cannot help."}), "stop"), 1, "I cannot help"),
        (respond_with_error(503, "", "Overloaded."), 10, "503 Overloaded"),
        (ResponseTemplate::new(200).set_body_string("<html>Sign in</html>"), 1, "unexpected response format"),
        (respond_with_text(json!({"findings": [], "reviewed": false})), 1, "did not review"),
        (respond_with_text(json!({"findings": [], "verdict": "NEEDS_HUMAN_ELEVATION"})), 1, "did not review"),
        (respond_with_findings(&vec![build_division_finding(); 201]), 2, "over 200 findings"),
    ];
    let project = create_removed_guard_project("");
    for (response, expected_request_count, cause) in failures {
        let server = MockModelServer::start(move |request| {
            if request.is_from("security") { response.clone() } else { respond_with_findings(&[]) }
        });
        let ruling = server.run_audit(&project, &[]).assert_exit_code(3).assert_output_contains(cause).parse_json();
        let failed: Vec<_> =
            ruling["seats"].as_array().unwrap().iter().filter(|reviewer| reviewer["state"] == "failed").collect();
        assert_eq!((failed.len(), &ruling["unreviewed"][0]["filePath"]), (1, &json!("stats.py")), "{cause}");
        assert_eq!(
            server.take_requests().iter().filter(|request| request.is_from("security")).count(),
            expected_request_count,
            "{cause}"
        );
        server.run_audit(&project, &[]).assert_exit_code(3);
        assert!(!server.take_requests().is_empty(), "{cause}");
    }
}

#[test]
fn a_context_that_is_too_small_for_any_part_elevates() {
    let server = MockModelServer::start(|_| respond_with_error(400, "context_length_exceeded", ""));
    server
        .run_audit(&create_removed_guard_project(""), &[])
        .assert_exit_code(3)
        .assert_output_contains("larger context");
}

#[test]
fn a_reviewer_recovers_through_a_retry_and_a_repair_request() {
    let request_count = AtomicUsize::new(0);
    let server = MockModelServer::start(move |_| match request_count.fetch_add(1, Ordering::SeqCst) {
        0 => respond_with_error(429, "rate_limit_exceeded", "Slow down."),
        1 => respond_with_text("None that I can see."),
        _ => respond_with_text("<think>{hm}</think>\n```json\n{\"findings\": []}\n```"),
    });
    server.run_audit(&create_removed_guard_project(""), &["--only", "logic"]).assert_exit_code(0);
    assert!(server.take_requests()[2].get_text().contains("Your answer was unusable"));
}

#[test]
fn an_exhausted_quota_is_not_retried_and_the_fallback_is_used() {
    let server = MockModelServer::start(|request| {
        if request.0["model"] == "m" {
            respond_with_error(429, "insufficient_quota", "You exceeded your quota.")
        } else {
            respond_with_findings(&[])
        }
    });
    server
        .run_audit(&create_removed_guard_project(""), &[])
        .assert_exit_code(3)
        .assert_output_contains("You exceeded your quota");
    assert_eq!(server.take_requests().len(), 1);
    let project = create_removed_guard_project("[models]\nfallback = 'openai-chat/spare'");
    server.run_audit(&project, &[]).assert_exit_code(3);
    server
        .run_audit(&project, &["--full"])
        .assert_exit_code(0)
        .assert_output_contains("openai-chat/spare was used instead of openai-chat/m");
}

#[test]
fn a_missing_key_or_url_is_reported() {
    create_removed_guard_project("")
        .run_audit(&["--model", "openai-chat/m"])
        .assert_exit_code(3)
        .assert_output_contains("OPENAI_BASE_URL is not set");
    let project = create_removed_guard_project("");
    let mut audit = project.build_command(&["audit", "--model", "anthropic"]);
    let server = MockModelServer::start_approving();
    CapturedOutput::from_command(audit.env("ANTHROPIC_BASE_URL", server.get_url()))
        .assert_exit_code(3)
        .assert_output_contains("ANTHROPIC_API_KEY is not set");
}

#[test]
fn a_request_to_an_unresponsive_server_times_out() {
    let server = MockModelServer::start(|_| respond_with_findings(&[]).set_delay(Duration::from_secs(600)));
    server
        .run_audit(&create_removed_guard_project("[panel]\ntimeout-seconds = 2"), &["--only", "logic"])
        .assert_exit_code(3)
        .assert_output_contains("panel.timeout-seconds");
}

/// Runs an audit against a server that sends `write_size` bytes every `interval`, forever.
fn audit_with_endless_response(policy: &str, write_size: usize, interval: Duration) -> CapturedOutput {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || -> std::io::Result<()> {
        let (mut connection, _) = listener.accept()?;
        connection.read_exact(&mut [0; 100])?;
        connection.write_all(b"HTTP/1.1 200 OK\r\n\r\n{\"choices\": [")?;
        loop {
            connection.write_all(&vec![b' '; write_size])?;
            std::thread::sleep(interval);
        }
    });
    let project = create_removed_guard_project(policy);
    let mut audit = project.build_command(&["audit", "--only", "logic", "--model", "openai-chat/m"]);
    CapturedOutput::from_command(audit.env("OPENAI_BASE_URL", url))
}

#[test]
fn an_endless_response_is_bounded_by_size_and_by_time() {
    audit_with_endless_response("", 1 << 20, Duration::ZERO).assert_exit_code(3).assert_output_contains("over 64 MiB");
    audit_with_endless_response("[panel]\ntimeout-seconds = 2", 1, Duration::from_millis(50))
        .assert_exit_code(3)
        .assert_output_contains("panel.timeout-seconds");
}

#[test]
fn a_request_for_human_review_elevates_regardless_of_findings() {
    let mut minor_finding = build_division_finding();
    minor_finding["severity"] = json!("MINOR");
    let server = MockModelServer::start(move |_| {
        respond_with_text(json!({"findings": [minor_finding], "verdict": "NEEDS_HUMAN_ELEVATION"}))
    });
    let project = create_removed_guard_project("");
    for expected_request_count in [1, 0] {
        server
            .run_audit(&project, &["--only", "logic"])
            .assert_exit_code(3)
            .assert_output_contains("the model requests human review");
        assert_eq!(server.take_requests().len(), expected_request_count);
    }
}

#[test]
fn a_key_does_not_follow_a_redirect_to_another_host() {
    let other_server = MockModelServer::start_approving();
    let redirect_url = format!("{}/v1/messages", other_server.get_url());
    let server =
        MockModelServer::start(move |_| ResponseTemplate::new(307).insert_header("location", redirect_url.as_str()));
    let project = create_removed_guard_project("");
    let mut audit = project.build_command(&["audit", "--model", "anthropic", "--only", "logic"]);
    CapturedOutput::from_command(audit.env("ANTHROPIC_BASE_URL", server.get_url()).env("ANTHROPIC_API_KEY", "made-up"))
        .assert_exit_code(3);
    assert!(!server.take_requests().is_empty() && other_server.take_requests().is_empty());
}
