//! The real agent CLIs, each connected to a mock server.

use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};
use wiremock::ResponseTemplate;

use super::live::{list_usages, require_env};
use super::server::{ChatRequest, MockModelServer};
use super::{AFTER, build_division_finding, create_removed_guard_project};
use crate::support::{CapturedOutput, Project};

const PRIVATE_TEXT: &str = "a note that no model may read";

/// Returns the response to `request`: first a tool call, then a finding, then a verification that upholds it.
fn build_response(request: &ChatRequest) -> Value {
    let request_text = request.0.to_string();
    let mut finding = build_division_finding();
    let optional_fields = json!({"diffSide": "head", "mayBeIntended": false, "category": null, "cwe": null, "suggestedFix": null, "replacementCode": null, "proposedTest": null, "relatedPlaces": []});
    finding.as_object_mut().unwrap().extend(optional_fields.as_object().unwrap().clone());
    if request_text.contains("<claim ") {
        json!({"reason": "Nothing guards it.", "filePath": null, "quote": null, "duplicateOf": null, "outcome": "upheld", "lookups": []})
    } else if request_text.contains("lines in all") {
        json!({"findings": [finding], "reviewed": true, "lookups": []})
    } else {
        json!({"findings": [], "reviewed": true, "lookups": [{"tool": "read_file", "arguments": "{\"path\": \"stats.py\"}"}]})
    }
}

fn build_event_stream(events: &[Value]) -> ResponseTemplate {
    let format_name = |event: &Value| event["type"].as_str().map(|kind| format!("event: {kind}\n")).unwrap_or_default();
    let body: String = events.iter().map(|event| format!("{}data: {event}\n\n", format_name(event))).collect();
    ResponseTemplate::new(200).set_body_raw(body, "text/event-stream")
}

fn run_agent_audit(project: &Project, server: &MockModelServer, model: &str) -> CapturedOutput {
    let url = server.get_url();
    let agents_directory = require_env("TRIBUNAL_AGENTS");

    // Tribunal ignores Codex's user config, so a wrapper points it at the server.
    let provider = format!("model_providers.local={{name=\"local\",base_url=\"{url}\",env_key=\"OPENAI_API_KEY\"}}");
    let wrapper = format!(
        "#!/bin/sh\nexec {agents_directory}/codex \"$@\" -c model_provider=local -c '{provider}' -c analytics.enabled=false\n"
    );
    std::fs::write(project.get_home_directory().join("codex"), wrapper).unwrap();
    std::fs::set_permissions(project.get_home_directory().join("codex"), PermissionsExt::from_mode(0o755)).unwrap();
    let settings =
        json!({"security": {"auth": {"selectedType": "gemini-api-key"}}, "privacy": {"usageStatisticsEnabled": false}});
    project.write_file(project.get_home_directory().join(".gemini/settings.json"), settings.to_string());

    let mut audit = project.build_command(&["audit", "--format", "json", "--only", "logic", "--model", model]);
    audit.env("PATH", format!("{}:{agents_directory}:{}", project.get_home_directory().display(), require_env("PATH")));
    // As the proxy, the server also receives any request that an agent addresses to another host.
    audit.envs(["ANTHROPIC_BASE_URL", "GOOGLE_GEMINI_BASE_URL", "HTTPS_PROXY"].map(|name| (name, &url)));
    audit.envs(["ANTHROPIC_API_KEY", "OPENAI_API_KEY", "GEMINI_API_KEY"].map(|name| (name, "made-up-key")));
    CapturedOutput::from_command(
        audit.env("NO_PROXY", "127.0.0.1").env("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1"),
    )
}

/// Runs the agent for `model` against `handler`, and asserts that it offers no tool outside `allowed_tools`.
fn assert_agent_review(model: &str, allowed_tools: &[&str], handler: fn(&ChatRequest) -> ResponseTemplate) {
    let project = create_removed_guard_project("");
    let private_path = project.get_home_directory().join("private.txt");
    project.write_file(&private_path, PRIVATE_TEXT);
    project.commit_files(&[("stats.py", &format!("{AFTER}# See @{} too.\n", private_path.display()))]);
    let server = MockModelServer::start(handler);
    let run = run_agent_audit(&project, &server, model).assert_exit_code(1);
    assert_eq!(run.list_visible_issues(), ["block division-by-zero stats.py:2"]);
    assert_eq!(list_usages(&run.parse_json())[0]["inputTokens"], 6000);
    for ChatRequest(request) in server.take_requests() {
        assert!(!request.to_string().contains(PRIVATE_TEXT));
        let offered_tools = list_tool_names(&request, false);
        assert!(offered_tools.iter().all(|name| allowed_tools.contains(&name.as_str())), "{offered_tools:?}");
    }

    let error =
        json!({"type": "error", "error": {"code": 400, "type": "invalid_request_error", "message": "No such luck."}});
    let failing_server = MockModelServer::start(move |_| ResponseTemplate::new(400).set_body_json(&error));
    run_agent_audit(&create_removed_guard_project(""), &failing_server, model)
        .assert_exit_code(3)
        .assert_output_contains("No such luck.");
}

fn list_tool_names(value: &Value, is_tool: bool) -> Vec<String> {
    match value {
        Value::Array(items) => items.iter().flat_map(|item| list_tool_names(item, is_tool)).collect(),
        Value::Object(fields) => {
            let tool_name = fields.get("name").or(fields.get("type")).and_then(Value::as_str).filter(|_| is_tool);
            let nested_names = fields
                .iter()
                .flat_map(|(key, field)| list_tool_names(field, key == "tools" || key == "functionDeclarations"));
            tool_name.map(str::to_owned).into_iter().chain(nested_names).collect()
        }
        _ => Vec::new(),
    }
}

#[test]
#[ignore = "needs the agent CLIs: run tests/live/run"]
fn claude_reviews_with_only_tribunals_tools() {
    assert_agent_review("claude-cli", &["StructuredOutput"], |request| {
        let usage = json!({"input_tokens": 2000, "cache_read_input_tokens": 1000, "output_tokens": 100});
        let message = json!({"id": "m", "type": "message", "role": "assistant", "model": request.0["model"], "content": [], "usage": usage});
        let call = json!({"type": "tool_use", "id": "toolu_1", "name": "StructuredOutput", "input": {}});
        let input = json!({"type": "input_json_delta", "partial_json": build_response(request).to_string()});
        build_event_stream(&[
            json!({"type": "message_start", "message": message}),
            json!({"type": "content_block_start", "index": 0, "content_block": call}),
            json!({"type": "content_block_delta", "index": 0, "delta": input}),
            json!({"type": "content_block_stop", "index": 0}),
            json!({"type": "message_delta", "delta": {"stop_reason": "tool_use"}, "usage": usage}),
            json!({"type": "message_stop"}),
        ])
    });
}

#[test]
#[ignore = "needs the agent CLIs: run tests/live/run"]
fn codex_reviews_with_only_tribunals_tools() {
    let allowed_tools = ["functions", "exec", "wait", "request_user_input_async", "send_message_to_user_async"];
    assert_agent_review("codex-cli", &allowed_tools, |request| {
        // Codex always lists `exec`, so each conversation starts by checking that it runs nothing.
        let exec_result =
            request.0["input"].as_array().unwrap().iter().find(|item| item["type"] == "custom_tool_call_output");
        assert!(
            exec_result.is_none_or(|exec_result| !exec_result["output"].to_string().contains("sum 42")),
            "{exec_result:?}"
        );
        let call = json!({"type": "custom_tool_call", "call_id": "c", "name": "exec", "input": "text('sum ' + 6 * 7)"});
        let content = json!([{"type": "output_text", "text": build_response(request).to_string()}]);
        let message = json!({"type": "message", "role": "assistant", "id": "m", "content": content});
        let usage = json!({"input_tokens": 1500, "output_tokens": 50, "total_tokens": 1550});
        build_event_stream(&[
            json!({"type": "response.created", "response": {"id": "r"}}),
            json!({"type": "response.output_item.done", "item": if exec_result.is_some() { message } else { call }}),
            json!({"type": "response.completed", "response": {"id": "r", "usage": usage}}),
        ])
    });
}

#[test]
#[ignore = "needs the agent CLIs: run tests/live/run"]
fn gemini_reviews_with_only_tribunals_tools() {
    assert_agent_review("gemini-cli", &[], |request| {
        let content =
            json!({"role": "model", "parts": [{"text": format!("```json\n{}\n```", build_response(request))}]});
        let usage = json!({"promptTokenCount": 3000, "candidatesTokenCount": 100, "totalTokenCount": 3100});
        build_event_stream(&[
            json!({"candidates": [{"content": content, "finishReason": "STOP"}], "usageMetadata": usage}),
        ])
    });
}
