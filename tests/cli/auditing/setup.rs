//! `init`, `doctor`, and the manuals.

use crate::support::{CapturedOutput, Project};

fn create_node_project() -> Project {
    let manifest = r#"{ "scripts": { "test": "node --test" } }"#;
    Project::with_files(&[("package.json", manifest), ("package-lock.json", "{}"), ("vendor/lib.js", "")])
}

fn list_written_paths(run: &CapturedOutput) -> Vec<&str> {
    run.stdout.lines().filter_map(|line| line.strip_prefix("Wrote ")).collect()
}

#[test]
fn init_detects_project_settings_starts_in_observe_and_overwrites_nothing() {
    let project = create_node_project();
    project.run_git(&["remote", "add", "origin", "../elsewhere"]);
    let run = project
        .run_tribunal(&["init", "--advisories"])
        .assert_exit_code(0)
        .assert_output_contains("set TRIBUNAL_MODE to `enforce`");
    let [policy, tests, gate] =
        <[_; 3]>::try_from(list_written_paths(&run)).unwrap().map(|path| project.read_file(path));
    assert!(
        ["\ncommand = \"npm test\"", "\nexclude = [\"/vendor/\"]", "\nadvisories = true"]
            .iter()
            .all(|line| policy.contains(line))
    );
    assert!(tests.contains("npm ci") && gate.contains("TRIBUNAL_MODE: observe"));
    project.run_tribunal(&["personas", "--config", ".tribunal"]).assert_exit_code(0);

    project.write_file(".tribunal/config.toml", "# ours\n");
    assert_eq!(list_written_paths(&project.run_tribunal(&["init"]).assert_exit_code(0)), [""; 0]);
    assert_eq!(project.read_file(".tribunal/config.toml"), "# ours\n");
}

#[test]
fn the_workflow_that_runs_the_change_holds_no_secret_and_the_other_never_checks_it_out() {
    let project = create_node_project();
    project.run_tribunal(&["init"]).assert_exit_code(0);
    let [tests, gate] =
        ["tests", "gate"].map(|name| project.read_file(&format!(".github/workflows/tribunal-{name}.yml")));
    assert!(!["secrets.", "github.token", ": write"].iter().any(|grant| tests.contains(grant)), "{tests}");
    assert!(
        gate.contains("--test-results")
            && !["ref:", "npm ci"].iter().any(|forbidden_text| gate.contains(forbidden_text)),
        "{gate}"
    );
}

#[test]
fn on_the_other_forges_the_test_job_gets_no_secret_either() {
    for (forge, path, [test_job, next_job], grant) in [
        ("gitea", ".gitea/workflows/tribunal.yml", ["\n  tests:", "\n  audit:"], "secrets."),
        ("gitlab", ".gitlab/tribunal.yml", ["\ntribunal-tests:", "\n.tribunal-trusted:"], "environment:"),
    ] {
        let project = create_node_project();
        project.run_tribunal(&["init", "--forge", forge]).assert_exit_code(0);
        let file = project.read_file(path);
        let (untrusted_part, trusted_part) = file.split_once(next_job).unwrap();
        assert!(
            untrusted_part.contains(test_job) && !untrusted_part.contains(grant) && trusted_part.contains(grant),
            "{file}"
        );
        assert!(!untrusted_part.split_once(test_job).unwrap().1.contains("extends: .tribunal-trusted"));
    }
}

#[test]
fn init_detects_forge_from_remote_and_preserves_existing_pipeline() {
    let project = Project::with_files(&[(".gitlab-ci.yml", "build: {}\n")]);
    project.run_git(&["remote", "add", "origin", "https://gitlab.com/team/app.git"]);
    let run = project
        .run_tribunal(&["init"])
        .assert_exit_code(0)
        .assert_output_contains("Add `- local: .gitlab/tribunal.yml`");
    assert_eq!(list_written_paths(&run), [".tribunal/config.toml", ".gitlab/tribunal.yml"]);
    project.run_tribunal(&["init", "--matrix"]).assert_exit_code(2).assert_output_contains("GitHub workflows only");
}

#[test]
fn existing_gitlab_jobs_still_gate_merges() {
    let pipeline = "stages: [test]\nunit: {script: [make]}\nlint: {only: [branches]}\n\
        smoke: {rules: [{if: $CI_COMMIT_BRANCH}]}\nreview: {rules: [{if: $CI_MERGE_REQUEST_IID}]}\n";
    let project = Project::with_files(&[(".gitlab-ci.yml", pipeline)]);
    project
        .run_tribunal(&["init", "--forge", "gitlab"])
        .assert_exit_code(0)
        .assert_output_contains("`merge_request_event`: lint, smoke.");
    let included: serde_json::Value = serde_saphyr::from_str(&project.read_file(".gitlab/tribunal.yml")).unwrap();
    let expected_rules = r#"[{"if":"$CI_PIPELINE_SOURCE == \"merge_request_event\""},{"when":"always"}]"#;
    assert_eq!(included["workflow"]["rules"].to_string(), expected_rules);
}

/// Returns the arguments of each `tribunal` line in `ci_file`, with a dummy value for each shell variable.
fn extract_commands(ci_file: &str) -> Vec<Vec<String>> {
    let joined =
        ci_file.replace("\\\n", " ").lines().map(str::trim).collect::<Vec<_>>().join("\n").replace("\n--", " --");
    let lines = joined.lines().map(|line| line.trim_start_matches("run: ").trim_start_matches("- "));
    let substitute_variable = |word: &str| if word.contains('$') { "1/2".to_owned() } else { word.to_owned() };
    let split_arguments =
        |line: &str| line.split(['|', '>']).next().unwrap().split_whitespace().map(substitute_variable).collect();
    lines.filter(|line| line.starts_with("tribunal ")).map(split_arguments).collect()
}

const INIT_COMMANDS: &[&[&str]] = &[
    &["init", "--scorecard"],
    &["init", "--matrix", "3", "--source", "https://git.example/tribunal.git"],
    &["init", "--forge", "gitea"],
    &["init", "--forge", "gitlab", "--source", "https://git.example/tribunal.git"],
];

#[test]
fn every_command_in_generated_files_parses() {
    use clap::Parser;
    for init_command in INIT_COMMANDS {
        let project = create_node_project();
        let run = project.run_tribunal(init_command).assert_exit_code(0);
        let files: String = list_written_paths(&run).into_iter().map(|path| project.read_file(path)).collect();
        assert!(extract_commands(&files).len() >= 3 && !files.contains("# insert:"), "{files}");
        for command in extract_commands(&files) {
            tribunal::cli::Cli::try_parse_from(&command).unwrap_or_else(|error| panic!("{command:?}: {error}"));
        }
    }
}

#[test]
#[ignore = "needs actionlint and check-jsonschema: run tests/live/run"]
fn ci_files_pass_actionlint_and_the_published_schemas() {
    let run_validator = |project: &Project, program, arguments: &[&str]| {
        CapturedOutput::from_command(project.build_program_command(program).args(arguments)).assert_exit_code(0)
    };
    let get_repository_path = |path| format!("{}/{path}", env!("CARGO_MANIFEST_DIR"));
    for init_command in INIT_COMMANDS {
        let project = create_node_project();
        let run = project.run_tribunal(init_command).assert_exit_code(0);
        for path in list_written_paths(&run).into_iter().filter(|path| path.ends_with(".yml")) {
            let schema = if path.contains("gitlab") { "vendor.gitlab-ci" } else { "vendor.github-workflows" };
            run_validator(&project, "check-jsonschema", &["--builtin-schema", schema, path]);
            match path.split('/').next() {
                Some(".github") => drop(run_validator(&project, "actionlint", &[path])),
                // Gitea takes only the older artifact actions, which GitHub has retired.
                Some(".gitea") => {
                    drop(run_validator(&project, "actionlint", &["-ignore", "artifact@v3.* is too old", path]))
                }
                _ => {}
            }
        }
    }
    let project = create_node_project();
    run_validator(
        &project,
        "check-jsonschema",
        &["--builtin-schema", "vendor.github-actions", &get_repository_path("action.yml")],
    );
    run_validator(&project, "actionlint", &[&get_repository_path(".github/workflows/release.yml")]);
    run_validator(&project, "pre-commit", &["validate-manifest", &get_repository_path(".pre-commit-hooks.yaml")]);
}

#[test]
#[ignore = "needs the SARIF schema: run tests/live/run"]
fn sarif_passes_the_published_schema() {
    let schema = serde_json::from_slice(&std::fs::read(std::env::var("SARIF_SCHEMA").unwrap()).unwrap()).unwrap();
    let project = Project::with_files(&[]);
    project.commit_files(&[("a view.py", super::INJECTION), ("main.c", "int x;\n")]);
    project.write_file("tribunal-results/no-location.json", super::outside_verdict(serde_json::json!({})));
    let sarif = project.run_tribunal(&["audit", "--format", "sarif"]).parse_json();
    assert!(sarif["runs"][0]["results"].as_array().unwrap().len() >= 2);
    jsonschema::validate(&schema, &sarif).unwrap();
}

#[test]
fn doctor_gives_a_hint_for_each_problem() {
    let get_health = |run: CapturedOutput, subject: &str| {
        let diagnosis = run
            .parse_json()
            .as_array()
            .unwrap()
            .iter()
            .find(|diagnosis| diagnosis["subject"] == subject)
            .unwrap()
            .clone();
        assert_eq!(diagnosis["remedy"].is_null(), diagnosis["health"] == "ok");
        (run.exit_code, diagnosis["health"].as_str().unwrap().to_owned())
    };
    let run_doctor = |project: &Project| project.run_tribunal(&["doctor", "--format", "json"]);
    assert_eq!(get_health(run_doctor(&Project::without_repository()), "git"), (1, "problem".into()));
    let project = Project::with_files(&[]);
    assert_eq!(get_health(run_doctor(&project), "policy"), (0, "ok".into()));
    assert_eq!(get_health(run_doctor(&project), "models"), (0, "off".into()));
    project.write_file(".tribunal/config.toml", "[pannel]\n");
    assert_eq!(get_health(run_doctor(&project), "policy"), (1, "problem".into()));

    let project = Project::with_files(&[]);
    let mut invalid_model_command =
        project.build_command(&["doctor", "--format", "json", "--model", "no-such-provider/x"]);
    assert_eq!(get_health(CapturedOutput::from_command(&mut invalid_model_command), "models"), (1, "problem".into()));
}

#[test]
fn completions_and_the_manual_cover_the_commands() {
    let project = Project::without_repository();
    project.run_tribunal(&["completions", "bash"]).assert_exit_code(0).assert_output_contains("--out-dir");
    project
        .run_tribunal(&["man"])
        .assert_exit_code(0)
        .assert_output_contains(".SH \"TRIBUNAL LEDGER IMPORT\"")
        .assert_output_contains("out\\-dir");
}
