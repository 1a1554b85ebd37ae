//! The cache, the budget, the estimate and the trace.

use serde_json::{Value, json};

use super::server::{ChatRequest, MockModelServer, respond_with_findings, respond_with_text, respond_with_tool_call};
use super::{AFTER, BEFORE, build_division_finding, create_removed_guard_project, generate_source};
use crate::support::{CapturedOutput, Project};

/// Creates a project whose change has three chunks. `policy` is appended to its `[models]` table.
fn create_three_chunk_project(policy: &str) -> Project {
    let policy = format!("[panel]\npersonas = ['logic']\n[models]\nchunk-tokens = 1000\n{policy}");
    let project = Project::with_files(&[(".tribunal/config.toml", &policy)]);
    ["a", "b", "c"].iter().for_each(|name| project.write_file(format!("{name}/main.c"), generate_source(name, 120)));
    project
}

#[test]
fn a_rerun_sends_no_request_and_gives_the_same_ruling() {
    let server = MockModelServer::start(|request| match request.get_persona() {
        Some(_) => respond_with_findings(&[build_division_finding()]),
        None => respond_with_text(json!({"reason": "Nothing guards it.", "outcome": "upheld"})),
    });
    let project = create_removed_guard_project("");
    let first_ruling = server.run_audit(&project, &[]).assert_exit_code(1).parse_json();
    server.take_requests();
    project.commit_files(&[]);
    assert_eq!(server.run_audit(&project, &[]).assert_exit_code(1).parse_json()["issues"], first_ruling["issues"]);
    assert!(server.take_requests().is_empty());
}

#[test]
fn a_new_push_sends_only_the_changed_chunk() {
    let server = MockModelServer::start_approving();
    let project = create_three_chunk_project("");
    server.run_audit(&project, &[]).assert_exit_code(0);
    assert_eq!(server.take_requests().len(), 3);
    project.write_file("b/main.c", generate_source("b", 121));
    server.run_audit(&project, &[]).assert_exit_code(0);
    assert_eq!(server.take_requests().len(), 1);
}

#[test]
fn a_new_push_reuses_the_findings_of_unrelated_files() {
    let server = MockModelServer::start(|request| match request.get_persona() {
        Some(_) if request.get_text().contains("first draft") => respond_with_findings(&[build_division_finding()]),
        Some(_) => respond_with_findings(&[]),
        None => respond_with_text(json!({"reason": "Nothing guards it.", "outcome": "upheld"})),
    });
    let project = create_removed_guard_project("[panel]\npersonas = ['logic']");
    project.commit_files(&[("notes.md", "The first draft.\n"), ("report.py", "print(average([]))\n")]);
    let push_and_list_sent_files = |path, text, status| {
        project.commit_files(&[(path, text)]);
        server.run_audit(&project, &[]).assert_exit_code(status);
        let prompts: String = server.take_requests().iter().map(ChatRequest::get_text).collect();
        server.run_audit(&project, &[]).assert_exit_code(status);
        assert!(server.take_requests().is_empty());
        ["notes.md", "report.py", "stats.py"].map(|path| prompts.contains(&format!("<file path={path:?}")))
    };
    assert_eq!(push_and_list_sent_files("notes.md", "The first draft.\n", 1), [true, true, true]);
    assert_eq!(push_and_list_sent_files("notes.md", "The second draft.\n", 1), [true, false, false]);
    assert_eq!(push_and_list_sent_files("report.py", "print(average([1]))\n", 0), [false, true, true]);
}

#[test]
fn a_finding_is_reviewed_again_when_a_file_that_it_mentions_changes() {
    let mut finding = build_division_finding();
    finding["description"] = json!("The list in sizes.json is empty.");
    finding["severity"] = json!("MINOR");
    let server = MockModelServer::start(move |request| {
        if request.get_text().contains("1+ []") {
            respond_with_findings(std::slice::from_ref(&finding))
        } else {
            respond_with_findings(&[])
        }
    });
    let project = create_removed_guard_project("[panel]\npersonas = ['logic']");
    let mut requests_and_issues = Vec::new();
    for sizes in ["[]", "[]", "[1]"] {
        project.commit_files(&[("sizes.json", sizes)]);
        let issue_count = server.run_audit(&project, &[]).parse_json()["issues"].as_array().unwrap().len();
        requests_and_issues.push((server.take_requests().len(), issue_count));
    }
    assert_eq!(requests_and_issues, [(1, 1), (0, 1), (1, 0)]);
}

#[test]
fn a_cached_response_is_invalidated_when_a_tool_result_changes() {
    let server = MockModelServer::start(|request| match request.get_messages().len() {
        2 => respond_with_tool_call("read_file", json!({"path": "caller.py"})),
        _ => respond_with_findings(&[]),
    });
    let count_requests = |caller: &str, cache: &Project| {
        let project = Project::with_files(&[("stats.py", BEFORE), ("caller.py", caller)]);
        project.commit_files(&[("stats.py", AFTER)]);
        let mut audit = server.build_audit_command(&project, &["--model", "openai-chat/m", "--only", "logic"]);
        CapturedOutput::from_command(audit.env("TRIBUNAL_CACHE_DIR", cache.get_root_directory())).assert_exit_code(0);
        server.take_requests().len()
    };
    let cache = Project::without_repository();
    assert_eq!(["average([1])", "average([1])", "average([])"].map(|caller| count_requests(caller, &cache)), [2, 0, 2]);
}

#[test]
fn a_cache_that_the_change_commits_is_not_believed() {
    let server = MockModelServer::start_approving();
    let project = create_removed_guard_project("");
    let run_audit = || {
        let mut audit = server.build_audit_command(&project, &["--model", "openai-chat/m", "--only", "logic"]);
        (CapturedOutput::from_command(audit.env("TRIBUNAL_CACHE_DIR", ".cache")), server.take_requests().len())
    };
    assert_eq!([run_audit().1, run_audit().1], [1, 0]);
    project.run_git(&["add", "--force", ".cache"]);
    project.commit_files(&[]);
    let (run, request_count) = run_audit();
    run.assert_output_contains("the repository tracks files on its path");
    assert!(request_count > 0);
}

#[test]
fn an_exhausted_budget_elevates_and_lists_the_unreviewed_files() {
    let prices = "budget-dollars = 0.5\nprices = { 'openai-chat/m' = { input = 100, output = 0 } }";
    for (budget, limit) in [("budget-tokens = 5000", "5000 tokens"), (prices, "$0.5")] {
        let server = MockModelServer::start_approving();
        let project = create_three_chunk_project(&format!("concurrency = 1\n{budget}"));
        let ruling = server
            .run_audit(&project, &[])
            .assert_exit_code(3)
            .assert_output_contains(&format!("the budget of {limit} is exhausted"))
            .parse_json();
        assert_eq!((server.take_requests().len(), ruling["unreviewed"].as_array().unwrap().len()), (1, 2), "{budget}");
    }
}

#[test]
fn a_dry_run_estimates_requests_and_cost_and_sends_nothing() {
    let server = MockModelServer::start_approving();
    let project = create_three_chunk_project("prices = { 'openai-chat/m' = { input = 2, output = 10 } }");
    let estimate = server.run_audit(&project, &["--dry-run"]).assert_exit_code(0).parse_json()["estimate"].clone();
    assert!(server.take_requests().is_empty() && estimate["cost"].as_f64().unwrap() > 0.0);
    server.run_audit(&project, &[]).assert_exit_code(0);
    assert_eq!(estimate["requests"], server.take_requests().len());
    assert_eq!(server.run_audit(&project, &["--dry-run"]).parse_json()["estimate"]["requests"], 0);
}

#[test]
fn usage_reaches_the_summary_and_the_collector_and_the_code_does_not() {
    let server = MockModelServer::start_approving();
    let collector = MockModelServer::start(|_| wiremock::ResponseTemplate::new(200));
    let project = create_removed_guard_project("");
    let mut audit = server.build_audit_command(&project, &["--model", "openai-chat/gpt-6.2-sol", "--only", "logic"]);
    CapturedOutput::from_command(audit.env("OTEL_EXPORTER_OTLP_ENDPOINT", collector.get_url())).assert_exit_code(0);
    assert!(project.read_file("tribunal-results/summary.md").contains("$0.0051"));

    let trace = collector.take_requests().remove(0).0;
    let spans = trace["resourceSpans"][0]["scopeSpans"][0]["spans"].as_array().unwrap();
    let find_span = |name: &str| -> &Value { spans.iter().find(|span| span["name"] == name).unwrap() };
    let [request, reviewer, root] = ["chat gpt-6.2-sol", "invoke_agent logic", "tribunal"].map(find_span);
    assert_eq!([&request["parentSpanId"], &reviewer["parentSpanId"]], [&reviewer["spanId"], &root["spanId"]]);
    let tokens = json!({"key": "gen_ai.usage.input_tokens", "value": {"intValue": "3000"}});
    assert!(request["attributes"].as_array().unwrap().contains(&tokens) && !trace.to_string().contains("average"));
}
