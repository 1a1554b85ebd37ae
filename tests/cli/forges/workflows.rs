//! The CI files that `init` writes, from a push to the status.

use serde_json::{Value, json};

use super::fixture::*;
use super::gitea::Gitea;
use super::mock::{GitHub, GitLab};
use super::runner::CiPipeline;
use crate::support::{CapturedOutput, Project};

const TESTS_WORKFLOW: &str = ".github/workflows/tribunal-tests.yml";
const TRUSTED_WORKFLOW: &str = ".github/workflows/tribunal-gate.yml";
const GITEA_WORKFLOW: &str = ".gitea/workflows/tribunal.yml";

const FILES_WITH_TESTS: Files = &[
    ("app.py", BASE),
    (".tribunal/config.toml", "[tests]\ncommand = \"sh check.sh\"\n"),
    ("check.sh", "grep -q order.sum app.py\n"),
];
const BREAKING_CHANGE: Files =
    &[("app.py", "def total(order):\n    return 0\n\n\ndef name(user):\n    return user.name\n")];
const SQL_INJECTION: &str = "from flask import request\n\n\ndef find(db):\n    return db.execute(\"SELECT * FROM t WHERE a = '\" + request.args[\"a\"] + \"'\")\n";

/// Creates a pipeline for a pull request from a fork.
fn create_github_pipeline(init: &[&str], base: Files, change: Files) -> CiPipeline<GitHub> {
    let mut pipeline = CiPipeline::<GitHub>::new(init, base, change);
    pipeline.fixture.forge.lock_state().is_fork = true;
    pipeline.variables = pipeline.fixture.forge.get_env_vars(GATE)[..1].to_vec();
    pipeline.variables.extend([("GITHUB_ACTIONS", "true".into()), ("GITHUB_REPOSITORY", "acme/shop".into())]);
    pipeline
}

impl<H: ForgeDriver> CiPipeline<H> {
    fn get_head(&self) -> String {
        self.fixture.project.run_git(&["rev-parse", "change"]).trim().to_owned()
    }

    fn build_pull_event(&self) -> Value {
        json!({ "pull_request": { "number": 1, "head": { "sha": self.get_head() } } })
    }

    fn run_tests(&self) {
        self.run_job(TESTS_WORKFLOW, "tests", &self.build_pull_event(), 0);
    }

    fn run_trusted_job(&self, job: &str, shard: usize) -> Project {
        let run = json!({ "head_branch": "change", "head_sha": self.get_head(), "head_repository": { "full_name": "visitor/shop" } });
        self.run_job(TRUSTED_WORKFLOW, job, &json!({ "workflow_run": run }), shard)
    }
}

#[test]
fn a_clean_fork_is_approved_and_only_the_test_job_runs_its_code() {
    let log_directory = Project::without_repository();
    let check = format!("echo ran >> '{}/log'\n", log_directory.get_root_directory().display());
    let pipeline =
        create_github_pipeline(&[], &[FILES_WITH_TESTS, &[("check.sh", &check)]].concat(), &[("app.py", CHANGED)]);
    pipeline.run_trusted_job("gate", 0);
    pipeline.fixture.assert_state("pending");
    pipeline.run_tests();
    let runs = log_directory.read_file("log");
    let runner = pipeline.run_trusted_job("audit", 0);
    pipeline.fixture.assert_state("success approved");
    assert_eq!(log_directory.read_file("log"), runs);
    assert!(runner.read_file("../home/outputs").contains("verdict=APPROVE"));
    assert!(!pipeline.artifacts.read_file("tribunal-results/summary.md").contains("through the API"));
}

#[test]
fn a_dependency_bump_is_approved_under_the_generated_policy() {
    let files = |version: &str| {
        let manifest = json!({ "name": "shop", "dependencies": { "ms": format!("^{version}") } });
        let lock =
            json!({ "lockfileVersion": 3, "packages": { "": manifest, "node_modules/ms": { "version": version } } });
        [format!("{manifest:#}\n"), format!("{lock:#}\n")]
    };
    let [manifest, lock] = files("2.1.2");
    let [new_manifest, new_lock] = files("2.1.3");
    let base = [("package.json", &*manifest), ("package-lock.json", &*lock)];
    let bump = [("package.json", &*new_manifest), ("package-lock.json", &*new_lock)];
    for tests in [&[][..], FILES_WITH_TESTS] {
        let pipeline = create_github_pipeline(&[], &[&base, tests].concat(), &bump);
        pipeline.run_tests();
        pipeline.run_trusted_job("audit", 0);
        pipeline.fixture.assert_state("success approved");
    }
}

#[test]
fn a_clean_change_without_tests_is_approved_and_any_account_can_query_the_gate() {
    let pipeline = create_github_pipeline(&[], &[("app.py", BASE)], &[("app.py", CHANGED)]);
    pipeline.run_tests();
    pipeline.run_trusted_job("audit", 0);
    let fixture = &pipeline.fixture;
    fixture.assert_state("success approved");
    CapturedOutput::from_command(&mut fixture.build_command_as(AUTHOR, &fixture.project, &["gate", "--pr", "1"]))
        .assert_exit_code(0);
}

#[test]
fn broken_tests_block_and_an_override_reaches_the_merge_queue() {
    let pipeline = create_github_pipeline(&[], FILES_WITH_TESTS, BREAKING_CHANGE);
    pipeline.run_trusted_job("audit", 0);
    assert!(pipeline.fixture.assert_state("pending needs-human").get_summary().contains("Run the test job again"));
    pipeline.run_tests();
    pipeline.run_trusted_job("audit", 0);
    pipeline.fixture.assert_state("failure changes-requested");

    pipeline.fixture.forge.add_label(REVIEWER, "tribunal/override");
    pipeline.run_trusted_job("gate", 0);
    pipeline.fixture.assert_state("success approved override");
    let group = json!({ "head_sha": "c".repeat(40), "head_ref": "refs/heads/gh-readonly-queue/main/pr-1-0a1b" });
    pipeline.run_job(TRUSTED_WORKFLOW, "gate", &json!({ "merge_group": group }), 0);
    let last = pipeline.fixture.forge.lock_state().statuses.pop().unwrap();
    assert_eq!((last.commit, last.state), ("c".repeat(40), "success".into()));
}

#[test]
fn an_upload_cannot_loosen_the_ruling() {
    let pipeline = create_github_pipeline(&[], FILES_WITH_TESTS, &[("find.py", SQL_INJECTION)]);
    pipeline.run_tests();
    for name in ["security", "agent"] {
        pipeline.artifacts.write_file(format!("tribunal-tests/{name}.json"), build_approving_verdict().to_string());
    }
    pipeline.run_trusted_job("audit", 0);
    let observed = pipeline.fixture.assert_state("failure changes-requested");
    assert!(!observed.get_summary().contains("correctness agent"));
    assert!(observed.inline[0].body.contains("security (built-in checks)"), "{observed:#?}");

    let comment = format!("/tribunal waive {} the table is public", pipeline.fixture.get_first_issue_id());
    pipeline.fixture.forge.create_comment(REVIEWER, &comment);
    pipeline.run_job(TRUSTED_WORKFLOW, "gate", &json!({ "issue": { "number": 1, "pull_request": {} } }), 0);
    pipeline.fixture.assert_state("success approved");
}

#[test]
fn a_matrix_elevates_until_every_shard_completes() {
    let change = [("app.py", CHANGED), ("one.py", "a = 1\n"), ("two.py", "b = 2\n")];
    let pipeline = create_github_pipeline(&["--matrix", "2"], FILES_WITH_TESTS, &change);
    pipeline.run_tests();
    pipeline.run_trusted_job("shard", 1);
    assert_eq!(pipeline.fixture.forge.observe_state(), ObservedState::default());
    pipeline.run_trusted_job("publish", 0);
    pipeline.fixture.assert_state("pending needs-human");
    pipeline.run_trusted_job("shard", 2);
    let runner = pipeline.run_trusted_job("publish", 0);
    pipeline.fixture.assert_state("success approved");
    assert!(runner.read_file("../home/step.md").contains("Tribunal"));
}

#[test]
fn the_gitlab_pipeline_fails_on_a_block_and_passes_once_overridden() {
    for (change, exit, state) in
        [(&[("app.py", CHANGED)][..], 0, "success approved"), (BREAKING_CHANGE, 1, "failure changes-requested")]
    {
        let mut pipeline = CiPipeline::<GitLab>::new(&["--forge", "gitlab"], FILES_WITH_TESTS, change);
        let api = format!("{}/api/v4", pipeline.fixture.forge.lock_state().origin);
        pipeline.variables = vec![
            ("CI_API_V4_URL", api),
            ("CI_COMMIT_SHA", pipeline.get_head()),
            ("CI_MERGE_REQUEST_IID", "1".into()),
            ("CI_MERGE_REQUEST_PROJECT_PATH", "acme/shop".into()),
            ("CI_MERGE_REQUEST_TARGET_BRANCH_NAME", "main".into()),
        ];
        pipeline.run_gitlab_job("tribunal-tests").0.assert_exit_code(0);
        let (audit, runner) = pipeline.run_gitlab_job("tribunal-audit");
        audit.assert_exit_code(0);
        assert!(!runner.get_root_directory().join("app.py").exists());
        assert!(serde_json::from_str::<Value>(&runner.read_file("tribunal-code-quality.json")).unwrap().is_array());
        pipeline.run_gitlab_job("tribunal-gate").0.assert_exit_code(exit);
        pipeline.fixture.assert_state(state);

        pipeline.fixture.forge.add_label(REVIEWER, "tribunal/override");
        pipeline.run_gitlab_job("tribunal-gate").0.assert_exit_code(0);
        pipeline.fixture.assert_state("success approved override");
    }
}

#[test]
#[ignore = "needs Gitea: run tests/live/run"]
fn the_gitea_workflow_allows_a_clean_change_and_blocks_a_broken_one() {
    for (change, can_merge) in [(&[("app.py", CHANGED)][..], true), (BREAKING_CHANGE, false)] {
        let mut pipeline = CiPipeline::<Gitea>::new(&["--forge", "gitea"], FILES_WITH_TESTS, change);
        let origin = pipeline.fixture.forge.get_env_vars(GATE).remove(0).1;
        let url = pipeline.fixture.forge.get_repository_url();
        let repository = url[origin.len() + 1..].to_owned();
        pipeline.variables =
            vec![("GITEA_ACTIONS", "true".into()), ("GITHUB_SERVER_URL", origin), ("GITHUB_REPOSITORY", repository)];
        pipeline.fixture.forge.protect_main();
        for job in ["gate", "tests", "audit"] {
            pipeline.run_job(GITEA_WORKFLOW, job, &pipeline.build_pull_event(), 0);
        }
        pipeline.fixture.assert_state(if can_merge { "success approved" } else { "failure changes-requested" });
        assert_eq!(pipeline.fixture.forge.merge_pull().is_ok(), can_merge);
    }
}

/// Returns the jobs of `workflow` whose conditions are true, and its `run-name`, using GitHub's evaluator.
fn evaluate_conditions(workflow: &Value, name: &str, event: Value) -> (String, String) {
    let input = json!({ "workflow": workflow, "github": { "event_name": name, "event": event } });
    let script = std::env::var("TRIBUNAL_TEST_CONDITIONS").expect("tests/live/github.sh sets it");
    let output = CapturedOutput::from_command(
        Project::without_repository().build_program_command("node").args([script, input.to_string()]),
    )
    .assert_exit_code(0)
    .parse_json();
    serde_json::from_value(output).unwrap()
}

#[test]
#[ignore = "needs GitHub's expression evaluator: run tests/live/run"]
fn each_event_starts_the_right_jobs() {
    for (init, audit) in [(&[][..], "audit"), (&["--matrix"], "shard")] {
        let pipeline = create_github_pipeline(init, &[], &[]);
        let tests = pipeline.read_workflow(TESTS_WORKFLOW);
        let trusted = pipeline.read_workflow(TRUSTED_WORKFLOW);
        for (name, event, is_audited) in [
            ("pull_request", json!({ "action": "synchronize" }), true),
            ("pull_request", json!({ "action": "edited", "changes": { "base": {} } }), true),
            ("pull_request", json!({ "action": "edited", "changes": { "title": {} } }), false),
            ("pull_request", json!({ "action": "unlabeled" }), false),
            ("pull_request", json!({ "action": "closed" }), false),
            ("pull_request_review", json!({ "action": "submitted" }), false),
            ("pull_request_review_comment", json!({ "action": "created" }), false),
        ] {
            let (jobs, title) = evaluate_conditions(&tests, name, event);
            let evaluate_trusted_jobs = |action, conclusion: &str| {
                let run = json!({ "display_title": title, "conclusion": conclusion });
                evaluate_conditions(&trusted, "workflow_run", json!({ "action": action, "workflow_run": run })).0
            };
            let jobs = [jobs, evaluate_trusted_jobs("requested", ""), evaluate_trusted_jobs("completed", "failure")];
            assert_eq!(jobs, if is_audited { ["tests", "gate", audit] } else { ["", "gate", ""] }, "{name}");
            assert_eq!(evaluate_trusted_jobs("completed", "cancelled"), "");
        }
        let comment = |issue, sender| json!({ "action": "created", "issue": issue, "sender": { "type": sender } });
        for (name, event, jobs) in [
            ("merge_group", json!({ "action": "checks_requested" }), "gate"),
            ("issue_comment", comment(json!({ "pull_request": {} }), "User"), "gate"),
            ("issue_comment", comment(json!({ "pull_request": {} }), "Bot"), ""),
            ("issue_comment", comment(json!({}), "User"), ""),
        ] {
            assert_eq!(evaluate_conditions(&trusted, name, event).0, jobs, "{name}");
        }
    }
}
