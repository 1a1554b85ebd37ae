//! Sends requests through an agent CLI, for users who have a subscription and no API key.
//!
//! An agent's own tools would read the disk unmasked, and it follows instruction files in its working directory. It
//! therefore runs in an empty directory with its tools disabled, and calls Tribunal's tools through a response field.

use std::fmt::Write;
use std::path::Path;

use serde_json::{Value, json};

use super::errors;
use super::json::{read_array, read_string, read_tool_call};
use super::protocol::{Completion, CompletionRequest, HistoryEntry};
use crate::engines::model::budget::TokenUsage;
use crate::engines::model::{ModelError, response_parser};
use crate::sandbox::{self, Job, ProcessOutput, Termination};

/// The response field in which an agent lists its tool calls.
const TOOL_CALLS_FIELD: &str = "lookups";

/// The command line and output format of one agent CLI.
pub struct AgentCli {
    pub(super) build_job: fn(AgentInput<'_>) -> std::io::Result<Job>,
    /// True if the command line passes the schema, so that the prompt need not.
    pub(super) accepts_schema: bool,
    /// Returns the response text and its usage, or the agent's error message.
    pub(super) parse_output: fn(&ProcessOutput) -> Result<(String, TokenUsage), String>,
}

/// The values from which an agent's command line is built.
pub struct AgentInput<'a> {
    pub model: &'a str,
    pub prompt: String,
    pub schema: &'a Value,
    /// The directory for files that are passed as arguments.
    pub temp_directory: &'a Path,
}

impl AgentCli {
    pub async fn send_request(&self, request: &CompletionRequest<'_>) -> Result<Completion, ModelError> {
        let process = self.run_process(request).await.map_err(|error| ModelError::Unavailable(error.to_string()))?;

        let error_output = match (self.parse_output)(&process) {
            Ok((text, usage)) if process.termination == Termination::Exited(0) => {
                return Ok(build_completion(text, usage));
            }
            Err(message) if !message.is_empty() => message,
            _ => process.stderr,
        };

        // Agents retry internally, so an error that they report is final.
        let message = format!("the agent {}: {}", process.termination, errors::summarize_message(&error_output));
        Err(errors::classify_message(&error_output, &message).unwrap_or(ModelError::Rejected(message)))
    }

    async fn run_process(&self, request: &CompletionRequest<'_>) -> Result<ProcessOutput, Box<dyn std::error::Error>> {
        let temp_directory = tempfile::tempdir()?;
        let working_directory = temp_directory.path().join("empty");
        std::fs::create_dir(&working_directory)?;

        let schema = build_agent_schema(request);
        let job = (self.build_job)(AgentInput {
            model: request.model,
            prompt: format_prompt(request, &schema, self.accepts_schema),
            schema: &schema,
            temp_directory: temp_directory.path(),
        })?;
        Ok(sandbox::run_as_user(&job, &working_directory).await?)
    }
}

fn build_completion(text: String, usage: TokenUsage) -> Completion {
    let response = response_parser::parse_object(&text).unwrap_or_default();
    let tool_calls = read_array(&response[TOOL_CALLS_FIELD])
        .map(|call| read_tool_call(&Value::Null, &call["tool"], &call["arguments"]))
        .collect();
    Completion { message: json!(text), text, tool_calls, usage, error: None }
}

/// Returns the schema of `request`, extended with `TOOL_CALLS_FIELD` if tool calls are allowed.
fn build_agent_schema(request: &CompletionRequest<'_>) -> Value {
    let mut schema = request.schema.clone();
    if request.can_call_tools() {
        let tool_names: Vec<&str> = request.tools.iter().map(|tool| tool.name).collect();
        let call_schema = json!({
            "type": "object",
            "properties": {"tool": {"type": "string", "enum": tool_names}, "arguments": {"type": "string"}},
            "required": ["tool", "arguments"],
            "additionalProperties": false,
        });
        schema["properties"][TOOL_CALLS_FIELD] = json!({"type": "array", "items": call_schema});
        schema["required"] =
            read_array(&request.schema["required"]).cloned().chain([json!(TOOL_CALLS_FIELD)]).collect();
    }
    schema
}

/// Formats the whole conversation, because each turn starts a new process.
fn format_prompt(request: &CompletionRequest<'_>, schema: &Value, accepts_schema: bool) -> String {
    let mut prompt = format!("{}\n\n", request.system);
    if !accepts_schema {
        let _ = writeln!(prompt, "Answer with one JSON object in this schema:\n{schema}");
    }

    if schema["properties"].get(TOOL_CALLS_FIELD).is_some() {
        prompt += "To call these tools, list the calls in `lookups`, with the arguments as JSON text. The rest of that \
                   answer is ignored, and you are asked again with the results. Leave it empty in your final answer.\n";
        for tool in request.tools {
            let _ = writeln!(prompt, "- {}: {} {}", tool.name, tool.description, tool.parameters);
        }
    }

    let _ = writeln!(prompt, "\n{}", request.format_first_message());
    prompt.extend(request.history.iter().map(format_history_entry));
    prompt
}

fn format_history_entry(entry: &HistoryEntry) -> String {
    match entry {
        HistoryEntry::Assistant(message) => format!("<your-answer>\n{}\n</your-answer>\n", read_string(message)),
        HistoryEntry::ToolResults(results) => results
            .iter()
            .map(|(call, result)| {
                format!("<result tool={:?} arguments={}>\n{result}\n</result>\n", call.tool, call.arguments)
            })
            .collect(),
        HistoryEntry::User(text) => format!("{text}\n"),
    }
}
