//! The command lines and output formats of Claude Code, Codex and Gemini CLI.

use std::io;

use serde_json::Value;

use super::agent::{AgentCli, AgentInput};
use super::anthropic;
use super::json::{read_count, read_string};
use super::protocol::REQUEST_TIMEOUT;
use crate::engines::model::budget::TokenUsage;
use crate::engines::model::response_parser;
use crate::sandbox::{Job, ProcessOutput};

pub static CLAUDE: AgentCli =
    AgentCli { build_job: build_claude_job, accepts_schema: true, parse_output: parse_claude_output };
pub static CODEX: AgentCli =
    AgentCli { build_job: build_codex_job, accepts_schema: true, parse_output: parse_codex_output };
pub static GEMINI: AgentCli =
    AgentCli { build_job: build_gemini_job, accepts_schema: false, parse_output: parse_gemini_output };

const DISABLED_CODEX_FEATURES: &str = "shell_tool unified_exec view_image apps plugins hooks goals multi_agent \
                                       browser_use computer_use image_generation sleep_tool tool_suggest \
                                       code_mode_host unbounded_connection_retries";

/// Splits `command` at whitespace and appends `arguments`. `prompt` goes to stdin, as it may exceed argument limits.
fn build_job(command: &str, arguments: &[&str], prompt: String) -> Job {
    let argv = command.split_whitespace().chain(arguments.iter().copied()).map(str::to_owned).collect();
    Job { stdin: prompt.into_bytes(), ..Job::new(argv, REQUEST_TIMEOUT) }
}

fn build_claude_job(input: AgentInput<'_>) -> io::Result<Job> {
    let command = "claude -p --output-format json --restricted --safe-mode --strict-mcp-config \
                   --permission-mode dontAsk --no-session-persistence";
    let arguments = ["--model", input.model, "--json-schema", &input.schema.to_string(), "--tools", ""];
    let mut job = build_job(command, &arguments, input.prompt);

    // Without these variables, `@path` in a diff attaches that file.
    for variable in ["CLAUDE_CODE_DISABLE_ATTACHMENTS", "CLAUDE_CODE_DISABLE_FILE_MENTIONS"] {
        job.env.insert(variable.into(), "1".into());
    }
    Ok(job)
}

fn parse_claude_output(process: &ProcessOutput) -> Result<(String, TokenUsage), String> {
    let report: Value = serde_json::from_str(&process.stdout).map_err(|_| process.stdout.clone())?;
    if report["is_error"] == true {
        return Err(report["result"].as_str().map_or_else(|| read_string(&report["subtype"]), str::to_owned));
    }
    if let Some(reason @ ("max_tokens" | "refusal")) = report["stop_reason"].as_str() {
        return Err(format!("the response stopped with {reason}"));
    }

    let usage =
        TokenUsage { billed_cost: report["total_cost_usd"].as_f64(), ..anthropic::decode_usage(&report["usage"]) };
    if response_parser::parse_object(&process.stdout).is_err() {
        // `report` has lost a duplicate key. The raw text fails validation, which triggers a repair request.
        return Ok((process.stdout.clone(), usage));
    }

    let structured_output = report.get("structured_output").filter(|output| output.is_object());
    let text = structured_output.map_or_else(|| read_string(&report["result"]), Value::to_string);
    Ok((text, usage))
}

fn build_codex_job(input: AgentInput<'_>) -> io::Result<Job> {
    let schema_path = input.temp_directory.join("schema.json");
    std::fs::write(&schema_path, input.schema.to_string())?;

    let feature_flags: String =
        DISABLED_CODEX_FEATURES.split_whitespace().map(|feature| format!(" -c features.{feature}=false")).collect();
    let command = format!(
        "codex exec --json --sandbox read-only --ephemeral --skip-git-repo-check --ignore-user-config --ignore-rules \
         -c project_doc_max_bytes=0 -c web_search=disabled -c agents.enabled=false{feature_flags}"
    );
    let arguments = ["--model", input.model, "--output-schema", &schema_path.to_string_lossy(), "-"];
    Ok(build_job(&command, &arguments, input.prompt))
}

fn parse_codex_output(process: &ProcessOutput) -> Result<(String, TokenUsage), String> {
    let events: Vec<Value> = process.stdout.lines().filter_map(|line| serde_json::from_str(line).ok()).collect();
    let find_last_event = |event_type: &str| events.iter().rfind(|event| event["type"] == event_type);

    let Some(completed_event) = find_last_event("turn.completed") else {
        let message = find_last_event("turn.failed").map(|event| read_string(&event["error"]["message"]));
        return Err(message.unwrap_or_default());
    };
    let counts = &completed_event["usage"];
    let usage = TokenUsage {
        input: read_count(&counts["input_tokens"]),
        cache_read: read_count(&counts["cached_input_tokens"]),
        output: read_count(&counts["output_tokens"]),
        ..TokenUsage::default()
    };
    Ok((join_final_messages(&events), usage))
}

/// Joins the messages after Codex's last tool call, so that a later response cannot silently replace an earlier one.
fn join_final_messages(events: &[Value]) -> String {
    let mut messages = Vec::new();
    for event in events.iter().filter(|event| event["type"] == "item.completed") {
        match event["item"]["type"].as_str() {
            Some("agent_message") => messages.push(read_string(&event["item"]["text"])),
            Some("reasoning" | "error") => {}
            _ => messages.clear(),
        }
    }
    messages.dedup();
    messages.join("\n")
}

fn build_gemini_job(input: AgentInput<'_>) -> io::Result<Job> {
    let policy_path = input.temp_directory.join("deny.toml");
    std::fs::write(&policy_path, "[[rule]]\ntoolName = \"*\"\ndecision = \"deny\"\npriority = 999\n")?;

    let instruction = "Answer now, with only the JSON object.";
    let arguments = ["-m", input.model, "--policy", &policy_path.to_string_lossy(), "-p", instruction];
    // An unescaped `@name` attaches a file or calls an agent.
    let escaped_prompt = input.prompt.replace('@', "\\@");
    Ok(build_job("gemini -o json --skip-trust -e none", &arguments, escaped_prompt))
}

fn parse_gemini_output(process: &ProcessOutput) -> Result<(String, TokenUsage), String> {
    let report = parse_gemini_report(&process.stdout).ok_or_else(|| parse_gemini_error(&process.stderr))?;
    let Some(text) = report["response"].as_str().filter(|_| report["error"].is_null()) else {
        return Err(read_string(&report["error"]["message"]));
    };

    let sum_tokens = |field: &str| -> u64 {
        let models = report["stats"]["models"].as_object().into_iter().flat_map(|models| models.values());
        models.map(|model| read_count(&model["tokens"][field])).sum()
    };
    let usage = TokenUsage {
        input: sum_tokens("prompt"),
        cache_read: sum_tokens("cached"),
        output: sum_tokens("candidates") + sum_tokens("thoughts"),
        ..TokenUsage::default()
    };
    let unescaped_text = text.replace("\\\\@", "@").replace("\\@", "@");
    Ok((unescaped_text, usage))
}

/// Parses the JSON report of Gemini CLI, which prints log lines on the same stream.
fn parse_gemini_report(output: &str) -> Option<Value> {
    let json = output.get(output.find('{')?..=output.rfind('}')?)?;
    serde_json::from_str(json).ok()
}

/// Returns the error message of the last JSON report in `stderr`, or an empty string.
fn parse_gemini_error(stderr: &str) -> String {
    let last_report = stderr.rfind("\n{\n").map_or(stderr, |offset| &stderr[offset..]);
    read_string(&parse_gemini_report(last_report).unwrap_or_default()["error"]["message"])
}
