//! A mock chat completions server whose responses each test defines.

use std::process::Command;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};
use wiremock::{Mock, MockServer, ResponseTemplate, matchers};

use crate::support::{CapturedOutput, Project};

pub struct MockModelServer {
    server: MockServer,
    requests: Arc<Mutex<Vec<ChatRequest>>>,
}

/// The body of one request.
#[derive(Clone)]
pub struct ChatRequest(pub Value);

impl MockModelServer {
    /// Starts a server that records each request and responds with the result of `handler`.
    pub fn start(handler: impl Fn(&ChatRequest) -> ResponseTemplate + Send + Sync + 'static) -> Self {
        let requests = Arc::new(Mutex::new(Vec::new()));
        let request_log = Arc::clone(&requests);
        let handle_request = move |request: &wiremock::Request| {
            let request = ChatRequest(request.body_json().unwrap());
            request_log.lock().unwrap().push(request.clone());
            handler(&request)
        };

        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let server = runtime.block_on(async {
            let server = MockServer::builder().start().await;
            Mock::given(matchers::method("POST")).respond_with(handle_request).mount(&server).await;
            server
        });
        Self { server, requests }
    }

    /// Starts a server that reports no findings.
    pub fn start_approving() -> Self {
        Self::start(|_| respond_with_findings(&[]))
    }

    pub fn get_url(&self) -> String {
        self.server.uri()
    }

    /// Builds `tribunal audit --format json` with `arguments`, and with this server as `openai-chat`.
    pub fn build_audit_command(&self, project: &Project, arguments: &[&str]) -> Command {
        let mut command = project.build_command(&["audit", "--format", "json"]);
        command.args(arguments).env("OPENAI_BASE_URL", self.get_url());
        command
    }

    /// Runs an audit with the model `openai-chat/m`.
    pub fn run_audit(&self, project: &Project, arguments: &[&str]) -> CapturedOutput {
        CapturedOutput::from_command(self.build_audit_command(project, arguments).args(["--model", "openai-chat/m"]))
    }

    /// Returns the requests that were received since the previous call.
    pub fn take_requests(&self) -> Vec<ChatRequest> {
        std::mem::take(&mut self.requests.lock().unwrap())
    }

    /// Like `take_requests`, but returns only the text of the verifier's requests.
    pub fn take_verifier_prompts(&self) -> Vec<String> {
        self.take_requests()
            .iter()
            .filter(|request| request.get_persona().is_none())
            .map(ChatRequest::get_text)
            .collect()
    }
}

impl ChatRequest {
    /// Returns the concatenated text of all messages.
    pub fn get_text(&self) -> String {
        self.get_messages().iter().filter_map(|message| message["content"].as_str()).collect()
    }

    pub fn get_messages(&self) -> &[Value] {
        self.0["messages"].as_array().unwrap()
    }

    /// Returns the name of the requesting persona, or `None` for a standalone request.
    pub fn get_persona(&self) -> Option<String> {
        Some(self.get_text().rsplit_once("<mandate seat=\"")?.1.split('"').next()?.to_owned())
    }

    pub fn is_from(&self, persona: &str) -> bool {
        self.get_persona().as_deref() == Some(persona)
    }
}

pub fn respond_with_findings(findings: &[Value]) -> ResponseTemplate {
    respond_with_text(json!({"findings": findings, "reviewed": true}))
}

pub fn respond_with_text(content: impl ToString) -> ResponseTemplate {
    respond_with_message(json!({"role": "assistant", "content": content.to_string()}), "stop")
}

pub fn respond_with_tool_call(tool: &str, arguments: Value) -> ResponseTemplate {
    let call =
        json!({"id": "call-1", "type": "function", "function": {"name": tool, "arguments": arguments.to_string()}});
    respond_with_message(json!({"role": "assistant", "content": null, "tool_calls": [call]}), "tool_calls")
}

pub fn respond_with_message(message: Value, finish_reason: &str) -> ResponseTemplate {
    let usage =
        json!({"prompt_tokens": 3000, "completion_tokens": 100, "prompt_tokens_details": {"cached_tokens": 1000}});
    ResponseTemplate::new(200)
        .set_body_json(json!({"choices": [{"message": message, "finish_reason": finish_reason}], "usage": usage}))
}

pub fn respond_with_error(status: u16, code: &str, message: &str) -> ResponseTemplate {
    let body = json!({"error": {"code": code, "message": message}});
    ResponseTemplate::new(status).insert_header("retry-after", "0").set_body_json(body)
}

/// Starts a server that gives each persona its entries of `findings`, and the verifier the result of `verify`.
pub fn start_panel_server(
    findings: Vec<(&'static str, Value)>,
    verify: impl Fn(&str) -> Value + Send + Sync + 'static,
) -> MockModelServer {
    MockModelServer::start(move |request| match request.get_persona() {
        Some(persona) => {
            let entries = findings.iter().filter(|(name, _)| *name == persona);
            respond_with_findings(&entries.map(|(_, finding)| finding.clone()).collect::<Vec<_>>())
        }
        None => respond_with_text(verify(&request.get_text())),
    })
}

pub fn build_verification(outcome: &str) -> Value {
    json!({"reason": "Scripted.", "outcome": outcome})
}

pub fn build_refutation(path: &str, quote: &str) -> Value {
    json!({"reason": "A guard rules it out.", "filePath": path, "quote": quote, "outcome": "refuted"})
}

/// Returns a MAJOR finding with confidence 0.7. The quote check finds its lines.
pub fn build_model_finding(path: &str, quote: &str, rule_id: &str, description: &str) -> Value {
    json!({
        "filePath": path, "lineRange": "", "quote": quote, "ruleId": rule_id, "description": description,
        "severity": "MAJOR", "confidence": 0.7,
    })
}
