//! Real model servers, and strict mocks of the hosted APIs.

use serde_json::Value;

use super::{create_removed_guard_project, generate_source};
use crate::support::{CapturedOutput, Project};

const HOSTED_MODELS: [&str; 4] =
    ["anthropic/claude-sonnet-5-6", "openai/gpt-6.2-sol", "gemini/gemini-4-hydrogen", "openai-chat/m"];
/// Sets a timeout, because a server that has crashed may never respond.
const LOCAL_MODEL_POLICY: &str = "[panel]\ntimeout-seconds = 150\n[models]\n";

pub fn require_env(name: &str) -> String {
    std::env::var(name).unwrap_or_else(|_| panic!("{name} is set by tests/live/models.sh"))
}

pub fn list_usages(ruling: &Value) -> Vec<&Value> {
    ruling["seats"]
        .as_array()
        .unwrap()
        .iter()
        .map(|reviewer| &reviewer["usage"])
        .filter(|usage| usage.is_object())
        .collect()
}

fn audit_with_contract_server(project: &Project, model: &str) -> CapturedOutput {
    let server = require_env("TRIBUNAL_CONTRACT");
    let mut audit = project.build_command(&["audit", "--format", "json", "--only", "logic", "--model", model]);
    audit.envs(
        ["ANTHROPIC_BASE_URL", "GOOGLE_GEMINI_BASE_URL", "OTEL_EXPORTER_OTLP_ENDPOINT"].map(|name| (name, &server)),
    );
    audit.envs(["ANTHROPIC_API_KEY", "OPENAI_API_KEY", "GEMINI_API_KEY"].map(|name| (name, "made-up-key")));
    audit.env("OTEL_EXPORTER_OTLP_HEADERS", "Authorization=Basic%20a2V5");
    let run = CapturedOutput::from_command(audit.env("OPENAI_BASE_URL", format!("{server}/v1")));
    assert!(!run.stdout.contains("contract breached") && !run.stdout.contains("not exported"), "{}", run.stdout);
    run
}

#[test]
#[ignore = "needs the providers' SDKs: run tests/live/run"]
fn contract_each_api_calls_a_tool_reports_and_verifies() {
    for model in HOSTED_MODELS {
        let run = audit_with_contract_server(&create_removed_guard_project("[models]\ntool-turns = 1"), model)
            .assert_exit_code(1);
        assert_eq!(run.list_visible_issues(), ["block division-by-zero stats.py:2"], "{model}");
        let ruling =
            audit_with_contract_server(&create_removed_guard_project(""), model).assert_exit_code(1).parse_json();
        let counts = ["requests", "inputTokens", "cachedTokens", "outputTokens"]
            .map(|name| list_usages(&ruling)[0][name].clone());
        assert_eq!(counts, [2, 6000, 2000, 200], "{model}");
    }
}

#[test]
#[ignore = "needs the providers' SDKs: run tests/live/run"]
fn contract_each_apis_errors_are_classified() {
    for model in HOSTED_MODELS {
        let project = create_removed_guard_project("");
        audit_with_contract_server(&project, &format!("{model}-limited")).assert_exit_code(1);
        for (scenario, cause) in
            [("quota", "unavailable"), ("retired", "unavailable"), ("refusal", "refused"), ("cut", "truncated")]
        {
            audit_with_contract_server(&project, &format!("{model}-{scenario}"))
                .assert_exit_code(3)
                .assert_output_contains(cause);
        }
        let large_project = Project::with_files(&[]);
        large_project.write_file("big.py", generate_source("big", 500));
        let ruling =
            audit_with_contract_server(&large_project, &format!("{model}-overflow")).assert_exit_code(0).parse_json();
        assert!(list_usages(&ruling)[0]["requests"].as_u64() > Some(1), "{model}");
    }
}

#[test]
#[ignore = "needs the providers' SDKs: run tests/live/run"]
fn contract_azure_takes_its_own_key() {
    let project = create_removed_guard_project("");
    let mut audit = project.build_command(&["audit", "--only", "logic", "--model", "openai/deployment"]);
    audit.env("AZURE_OPENAI_ENDPOINT", require_env("TRIBUNAL_CONTRACT")).env("AZURE_OPENAI_API_KEY", "made-up-key");
    CapturedOutput::from_command(&mut audit).assert_exit_code(1);
}

fn audit_with_llama_cpp(project: &Project, arguments: &[&str]) -> CapturedOutput {
    let mut audit = project.build_command(&["audit", "--format", "json", "--model", "openai-chat/smol"]);
    CapturedOutput::from_command(audit.args(arguments).env("OPENAI_BASE_URL", require_env("TRIBUNAL_LLAMA")))
}

fn audit_with_ollama(project: &Project, model: &str, context_tokens: &str) -> CapturedOutput {
    let mut audit = project.build_command(&["audit", "--format", "json", "--only", "logic", "--model", model]);
    CapturedOutput::from_command(
        audit.env("OLLAMA_HOST", require_env("TRIBUNAL_OLLAMA")).env("OLLAMA_CONTEXT_LENGTH", context_tokens),
    )
}

fn list_usage_counts(run: CapturedOutput, field: &str) -> Vec<u64> {
    list_usages(&run.parse_json()).iter().map(|usage| usage[field].as_u64().unwrap()).collect()
}

#[test]
#[ignore = "needs llama.cpp: run tests/live/run"]
fn llama_cpp_reviewers_share_a_cached_prefix_and_a_rerun_sends_nothing() {
    let project = create_removed_guard_project(LOCAL_MODEL_POLICY);
    let cached = list_usage_counts(audit_with_llama_cpp(&project, &[]).assert_exit_code(0), "cachedTokens");
    assert!(cached.len() == 2 && cached.iter().any(|tokens| *tokens > 700), "{cached:?}");
    assert_eq!(list_usage_counts(audit_with_llama_cpp(&project, &[]).assert_exit_code(0), "requests"), [0, 0]);

    let project = create_removed_guard_project(&format!("{LOCAL_MODEL_POLICY}max-output-tokens = 3"));
    audit_with_llama_cpp(&project, &["--only", "logic"]).assert_exit_code(3).assert_output_contains("truncated");
}

#[test]
#[ignore = "needs llama.cpp: run tests/live/run"]
fn llama_cpp_overflow_splits_the_chunk() {
    let project = Project::with_files(&[(".tribunal/config.toml", LOCAL_MODEL_POLICY)]);
    project.write_file("big.py", generate_source("big", 60));
    assert!(
        list_usage_counts(audit_with_llama_cpp(&project, &["--only", "logic"]).assert_exit_code(0), "requests")[0] >= 2
    );
}

#[test]
#[ignore = "needs Ollama: run tests/live/run"]
fn ollama_reviews_with_a_model_that_takes_no_tools() {
    let project = create_removed_guard_project(LOCAL_MODEL_POLICY);
    assert!(
        list_usage_counts(audit_with_ollama(&project, "ollama/smol", "2048").assert_exit_code(0), "inputTokens")[0]
            > 1000
    );
    audit_with_ollama(&project, "ollama/absent", "2048").assert_exit_code(3).assert_output_contains("not found");

    let project = create_removed_guard_project(&format!("{LOCAL_MODEL_POLICY}max-output-tokens = 3"));
    audit_with_ollama(&project, "ollama/smol", "2048").assert_exit_code(3).assert_output_contains("truncated");
}

#[test]
#[ignore = "needs Ollama: run tests/live/run"]
fn ollama_never_truncates_a_prompt_silently() {
    audit_with_ollama(&create_removed_guard_project(LOCAL_MODEL_POLICY), "ollama/smol", "600")
        .assert_exit_code(3)
        .assert_output_contains("context window");
}
