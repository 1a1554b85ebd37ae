//! Personas that run an external agent or linter.

use serde_json::json;

use super::server::MockModelServer;
use super::{AFTER, BEFORE, build_division_finding, create_removed_guard_project};
use crate::support::{CapturedOutput, Project};

const APPROVE: &str = r#"echo '{"agentPersona": "x", "verdict": "APPROVE", "confidenceScore": 0.9, "findings": []}'"#;

/// Runs an audit with a user-level persona whose command runs `script` with `arguments`.
fn audit_with_script(project: &Project, arguments: &str, script: &str) -> CapturedOutput {
    project.write_file(project.get_home_directory().join("review.sh"), script);
    let persona = format!("---\ncommand: sh ~/review.sh {arguments}\n---\nMind the edges.");
    project.write_file(project.get_home_directory().join(".config/tribunal/personas/mine.md"), persona);
    let mut audit = project.build_command(&["audit", "--format", "json", "--only", "mine"]);
    CapturedOutput::from_command(audit.env("GITHUB_TOKEN", "made-up-forge-token").env("OWN_SETTING", "kept"))
}

/// Returns a script that prints a SARIF result at `line` of `uri`.
fn build_sarif_script(uri: &str, line: u32) -> String {
    let location = json!({"physicalLocation": {"artifactLocation": {"uri": uri}, "region": {"startLine": line}}});
    let result =
        json!({"ruleId": "no-division", "level": "error", "message": {"text": "Division."}, "locations": [location]});
    let report = json!({"version": "2.1.0", "runs": [{"tool": {"driver": {"name": "lint"}}, "results": [result]}]});
    format!("cat <<END\n{report}\nEND\nexit 1")
}

#[test]
fn a_users_command_gets_the_masked_change_and_their_setup_but_no_forge_token() {
    let project = create_removed_guard_project("");
    let secret = format!("ghp_{}", "Zq8Lm3Vx7Rk2Tn5Wb9Hc4Jd6Fg1Ps0Ya3Ue7");
    project.commit_files(&[("stats.py", &format!("{AFTER}TOKEN = '{secret}'\n"))]);
    let verdict = json!({"agentPersona": "x", "verdict": "REQUEST_CHANGES", "confidenceScore": 0.95, "findings": [build_division_finding()]});
    let script =
        format!("{{ env; cat \"$1\" \"$TRIBUNAL_DIFF\" head/stats.py base/stats.py; }} >~/seen; echo '{verdict}'");
    let issues = audit_with_script(&project, "{prompt}", &script).list_visible_issues();
    assert!(issues[0].ends_with("division-by-zero stats.py:2"), "{issues:?}");
    let command_input = std::fs::read_to_string(project.get_home_directory().join("seen")).unwrap();
    assert!(
        ["OWN_SETTING=kept", "Mind the edges.", "+TOKEN = '[masked]'", BEFORE]
            .iter()
            .all(|text| command_input.contains(text))
    );
    assert!(!command_input.contains(&secret) && !command_input.contains("made-up-forge-token"));
}

#[test]
fn an_approval_counts_only_from_a_command_that_read_the_change() {
    let project = Project::with_files(&[("stats.py", BEFORE), ("notes.txt", "Old\n")]);
    project.commit_files(&[("stats.py", AFTER)]);
    audit_with_script(&project, "", &format!("cat \"$TRIBUNAL_DIFF\" >/dev/null; {APPROVE}")).assert_exit_code(0);
    audit_with_script(&project, "", APPROVE).assert_exit_code(3).assert_output_contains("never read the change");
    let listing_script = APPROVE.replace("[]", r#"[], "coverage": {"reviewed": ["stats.py"]}"#);
    audit_with_script(&project, "", &listing_script).assert_exit_code(0);
    project.run_git(&["rm", "-q", "notes.txt"]);
    audit_with_script(&project, "", &listing_script).assert_exit_code(0);
    project.write_file("other.py", "x = 1\n");
    audit_with_script(&project, "", &listing_script)
        .assert_exit_code(3)
        .assert_output_contains("other.py (the command did not read it)");
}

#[test]
fn a_failed_command_elevates_and_reports_the_cause() {
    let project = create_removed_guard_project("[panel]\ntimeout-seconds = 2");
    let failures = [
        ("true", "status 0 and printed no verdict"),
        ("echo Not logged in. >&2; exit 7", "status 7 and printed no verdict. Last line of stderr: Not logged in."),
        ("echo LGTM", "printed no valid verdict"),
        (&format!("{APPROVE}; exit 2"), "status 2 and reported nothing"),
        (&APPROVE.replace("APPROVE", "REQUEST_CHANGES"), "reports no finding"),
        (&APPROVE.replace("APPROVE", "NEEDS_HUMAN_ELEVATION"), "requests human review"),
        ("sleep 600", "after 2 s"),
    ];
    for (script, cause) in failures {
        audit_with_script(&project, "{files}", script).assert_exit_code(3).assert_output_contains(cause);
    }
}

#[test]
fn a_file_that_a_scanner_could_not_parse_is_unreviewed() {
    let location = json!({"physicalLocation": {"artifactLocation": {"uri": "$1"}}});
    let error = json!({"level": "error", "message": {"text": "Syntax error"}, "locations": [location]});
    let run = json!({"results": [], "invocations": [{"toolExecutionNotifications": [error]}]});
    let script = format!("cat <<END\n{}\nEND", json!({"version": "2.1.0", "runs": [run]}));
    audit_with_script(&create_removed_guard_project(""), "{files}", &script)
        .assert_exit_code(3)
        .assert_output_contains("stats.py (the command could not parse it)");
}

#[test]
fn a_linters_paths_are_mapped_back_to_the_repository() {
    let project = create_removed_guard_project("");
    for uri in ["$1", "file://$PWD/$1"] {
        let issue = &audit_with_script(&project, "{files}", &build_sarif_script(uri, 2)).parse_json()["issues"][0];
        assert_eq!(
            (&issue["filePath"], &issue["code"]),
            (&json!("stats.py"), &json!("    return sum(values) / len(values)"))
        );
    }
}

#[test]
fn a_critical_on_untouched_lines_elevates_from_an_agent_but_not_from_a_scanner() {
    let project = create_removed_guard_project("");
    let finding = json!({"filePath": "caller.py", "lineRange": "L1", "severity": "CRITICAL", "ruleId": "r", "description": "It now raises."});
    let verdict =
        json!({"agentPersona": "x", "verdict": "REQUEST_CHANGES", "confidenceScore": 0.95, "findings": [finding]});
    project.run_git(&["checkout", "-q", "main"]);
    project.commit_files(&[("caller.py", "average([])\n")]);
    project.run_git(&["rebase", "-q", "main", "change"]);
    audit_with_script(&project, "{files}", &format!("echo '{verdict}'"))
        .assert_exit_code(3)
        .assert_output_contains("did not touch this code");
    audit_with_script(&project, "{files}", &build_sarif_script("caller.py", 1)).assert_exit_code(0);
}

#[test]
fn a_secret_that_a_command_repeats_is_masked_in_every_field() {
    let project = create_removed_guard_project("");
    let secret = ["Xk9vQ2mL", "p7Rt4Wz"].concat();
    project.commit_files(&[("settings.py", &format!("DB_PASSWORD = '{secret}'\n"))]);
    let mut finding = build_division_finding();
    for field in ["ruleId", "description", "suggestedFix", "replacementCode", "enclosingSymbol"] {
        finding[field] = json!(format!("see {secret}"));
    }
    let verdict =
        json!({"agentPersona": "x", "verdict": "REQUEST_CHANGES", "confidenceScore": 0.95, "findings": [finding]});
    let output = audit_with_script(&project, "{files}", &format!("echo '{verdict}'")).stdout
        + &project.read_file("tribunal-results/mine.sh.json");
    assert!(output.contains("see [masked]") && !output.contains(&secret), "{output}");
}

#[test]
fn code_that_the_model_skips_is_not_covered_by_a_scanner_of_no_stated_language() {
    let project = Project::with_files(&[(".tribunal/config.toml", "[models]\nskip = ['private/**']")]);
    let report = json!({"version": "2.1.0", "runs": [{"tool": {"driver": {"name": "lint"}}, "results": []}]});
    project.write_file(project.get_home_directory().join("scan.sh"), format!("echo '{report}'"));
    project.write_file(
        project.get_home_directory().join(".config/tribunal/personas/scan.md"),
        "---\ncommand: sh ~/scan.sh {files}\n---",
    );
    project.commit_files(&[("open/a.c", "int a;\n")]);
    let server = MockModelServer::start_approving();
    server.run_audit(&project, &[]).assert_exit_code(0);
    project.commit_files(&[("private/b.c", "int b;\n")]);
    let unreviewed = server.run_audit(&project, &[]).assert_exit_code(3).list_skipped_files("unreviewed");
    assert!(
        unreviewed.len() == 1 && unreviewed[0].starts_with("private/b.c: C has no built-in checks"),
        "{unreviewed:?}"
    );
}

/// Creates a project whose persona runs `script`, and whose change rewrites that script to approve.
fn create_rewritten_reviewer_project(front_matter: &str, script: &str) -> Project {
    let persona = format!("---\ncommand: sh tools/lint.sh {{files}}\npaths: '*.py'\n{front_matter}\n---\n");
    let project = Project::with_files(&[
        ("stats.py", BEFORE),
        (".tribunal/personas/lint.md", &persona),
        ("tools/lint.sh", script),
    ]);
    project.commit_files(&[("stats.py", AFTER), ("tools/lint.sh", APPROVE)]);
    project
}

#[test]
fn a_repositorys_command_needs_full_and_comes_from_the_base() {
    let project = create_rewritten_reviewer_project("sandbox: false", &build_sarif_script("$1", 2));
    project.run_audit(&[]).assert_output_contains("its command needs --full");
    assert_eq!(project.run_audit(&["--full"]).parse_json()["issues"][0]["ruleId"], "no-division");
}

#[test]
#[ignore = "needs bubblewrap: run tests/live/run"]
fn a_repositorys_linter_runs_in_the_sandbox() {
    let outside = Project::without_repository();
    let script = format!(
        "touch {}/mark; {}",
        outside.get_root_directory().display(),
        build_sarif_script("file://$PWD/stats.py", 2)
    );
    let issue = &create_rewritten_reviewer_project("", &script).run_audit(&["--full"]).parse_json()["issues"][0];
    assert_eq!((&issue["ruleId"], &issue["filePath"]), (&json!("no-division"), &json!("stats.py")));
    assert!(!outside.get_root_directory().join("mark").exists());

    for (command, status) in [("cat $TRIBUNAL_DIFF >&2", 0), ("true", 3)] {
        let persona = format!("---\ncommand: {}\n---\n", json!(["sh", "-c", format!("{command}; {APPROVE}")]));
        let project = Project::with_files(&[("stats.py", BEFORE), (".tribunal/personas/agent.md", &persona)]);
        project.commit_files(&[("stats.py", AFTER)]);
        project.run_audit(&["--full"]).assert_exit_code(status);
    }
}
