//! The results directory.

use serde_json::json;

use super::{INJECTION, SAFE, blocked_at, outside_verdict, token};
use crate::support::Project;

fn create_approved_project() -> Project {
    let project = Project::with_files(&[]);
    project.commit_files(&[("view.py", SAFE)]);
    project.run_audit(&[]).assert_exit_code(0);
    project
}

#[test]
fn consensus_repeats_the_audit_byte_for_byte_and_a_second_audit_ignores_the_first() {
    let project = Project::with_files(&[]);
    project.write_file("view.py", INJECTION);
    let first = project.run_audit(&[]).assert_exit_code(1);
    let summary = project.read_file("tribunal-results/summary.md");
    assert_eq!(project.run_tribunal(&["consensus", "--format", "json"]).assert_exit_code(1).stdout, first.stdout);
    assert_eq!(project.read_file("tribunal-results/summary.md"), summary);
    assert_eq!(project.run_audit(&["--out-dir", "second"]).stdout, first.stdout);
    assert_eq!(project.run_git(&["status", "--porcelain"]), "?? view.py\n");
}

#[test]
fn an_external_verdict_is_counted_and_preserved_by_the_next_audit() {
    let project = create_approved_project();
    let verdict = outside_verdict(json!({ "filePath": "view.py", "lineRange": "L3-L4" }));
    project.write_file("tribunal-results/security.json.json", &verdict);
    project.run_tribunal(&["consensus"]).assert_exit_code(1).assert_output_contains("def find(cursor):");
    assert!(project.read_file("tribunal-results/summary.md").contains("Security Audit Agent"));

    project.write_file("theirs/security.json", &verdict);
    project.run_audit(&["--out-dir", "theirs"]).assert_exit_code(1);
    assert_eq!(project.read_file("theirs/security.json"), verdict);
    assert!(project.read_file("theirs/security.2.json").contains("runStamp"));
}

#[test]
fn a_quote_relocates_its_finding_or_lowers_its_score() {
    let project = create_approved_project();
    let find_issue = |quote: &str| {
        project.write_file(
            "tribunal-results/agent.json",
            outside_verdict(json!({ "filePath": "view.py", "lineRange": "L1", "quote": quote, "ruleId": "mine" })),
        );
        let ruling = project.run_tribunal(&["consensus", "--format", "json"]).parse_json();
        ruling["issues"].as_array().unwrap().iter().find(|issue| issue["ruleId"] == "mine").unwrap().clone()
    };
    for quote in ["def find(cursor):", "+def  find( cursor ):", "3 | def find(cursor):\n4 | cursor.execute(...)"] {
        assert_eq!(
            (&find_issue(quote)["startLine"], &find_issue(quote)["disposition"]),
            (&json!(3), &json!("block")),
            "{quote}"
        );
    }
    assert!(find_issue("os.system(name)")["score"].as_f64().unwrap() < 0.2);
}

#[test]
fn with_a_base_findings_on_untouched_code_do_not_gate() {
    let project = Project::with_files(&[("view.py", SAFE)]);
    project.commit_files(&[("view.py", &format!("{SAFE}\nLIMIT = 3\n"))]);
    let is_untouched = |line: &str| {
        project.write_file(
            "scans/agent.json",
            outside_verdict(
                json!({ "filePath": "view.py", "lineRange": line, "severity": "MAJOR", "confidence": 0.99 }),
            ),
        );
        let ruling = project.run_tribunal(&["consensus", "scans", "--base", "main", "--format", "json"]).parse_json();
        ruling["issues"][0]["evidence"].as_array().unwrap().iter().any(|evidence| evidence["kind"] == "untouched")
    };
    assert_eq!([is_untouched("L4"), is_untouched("L6")], [true, false]);
}

#[test]
fn a_missing_verdict_or_manifest_elevates() {
    for deleted_path in ["security.json", "records/roster.json"] {
        let project = create_approved_project();
        std::fs::remove_file(project.get_root_directory().join("tribunal-results").join(deleted_path)).unwrap();
        project.run_tribunal(&["consensus"]).assert_exit_code(3);
    }
}

#[test]
fn a_failed_audit_invalidates_the_previous_approval() {
    let project = create_approved_project();
    project.run_audit(&["--base", "nowhere"]).assert_exit_code(2);
    assert!(!project.get_root_directory().join("tribunal-results/summary.md").exists());
    project.run_tribunal(&["consensus"]).assert_exit_code(3).assert_output_contains("The audit did not finish");
}

#[cfg(unix)]
#[test]
fn an_interrupted_audit_leaves_nothing_to_approve() {
    use std::process::Stdio;
    for signal in ["-INT", "-KILL"] {
        let project = create_approved_project();
        let mut child = project
            .build_command(&["audit", "--diff", "-"])
            .stdin(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let _stdin = child.stdin.take();
        while !project.get_root_directory().join("tribunal-results/records/unfinished").exists() {
            assert!(child.try_wait().unwrap().is_none());
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        project.build_program_command("sh").args(["-c", &format!("kill {signal} {}", child.id())]).status().unwrap();
        assert!(!child.wait().unwrap().success());
        project.run_tribunal(&["consensus"]).assert_exit_code(3);
    }
}

#[test]
fn concurrent_audits_of_one_directory_are_serialized() {
    let project = Project::with_files(&[]);
    let safe_commit = project.commit_files(&[("view.py", SAFE)]);
    let unsafe_commit = project.commit_files(&[("view.py", INJECTION)]);
    std::thread::scope(|scope| {
        for (head, status) in [(&safe_commit, 0), (&unsafe_commit, 1), (&safe_commit, 0), (&unsafe_commit, 1)] {
            let project = &project;
            scope.spawn(move || project.run_audit(&["--head", head]).assert_exit_code(status));
        }
    });
}

#[cfg(unix)]
#[test]
fn a_tracked_or_linked_folder_is_refused() {
    let project = Project::with_files(&[]);
    project.commit_files(&[("tribunal-results/forged.json", "{}")]);
    project.run_tribunal(&["audit"]).assert_exit_code(2).assert_output_contains("git tracks");
    project.run_tribunal(&["consensus"]).assert_exit_code(2).assert_output_contains("git tracks");
    std::os::unix::fs::symlink(project.get_home_directory(), project.get_root_directory().join("link")).unwrap();
    for directory in ["link", "link/", "link/inner"] {
        project
            .run_tribunal(&["audit", "--out-dir", directory])
            .assert_exit_code(2)
            .assert_output_contains("symbolic link");
    }
    assert_eq!(std::fs::read_dir(project.get_home_directory()).unwrap().count(), 0);
}

#[test]
fn secrets_on_either_side_reach_no_file_or_output() {
    let removed = token();
    let added = token().replace("k3V", "z8R");
    let project = Project::with_files(&[("settings.py", &format!("TOKEN = '{removed}'\n"))]);
    project.commit_files(&[("settings.py", &format!("TOKEN = '{added}'\n"))]);
    for arguments in
        [&["audit"][..], &["audit", "--format", "sarif"], &["audit", "--only", "performance", "--out-dir", "part"]]
    {
        let run = project.run_tribunal(arguments);
        let mut all_output = run.stdout + &run.stderr;
        for directory in ["tribunal-results", "tribunal-results/records", "part", "part/records"] {
            let files = std::fs::read_dir(project.get_root_directory().join(directory)).into_iter().flatten();
            all_output.extend(files.filter_map(|file| std::fs::read_to_string(file.unwrap().path()).ok()));
        }
        assert!(
            all_output.contains("[masked]") && !all_output.contains(&removed) && !all_output.contains(&added),
            "{all_output}"
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_closed_pipe_keeps_the_exit_status_and_a_full_output_is_an_error() {
    let project = Project::with_files(&[]);
    project.commit_files(&[("view.py", INJECTION)]);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    crate::support::CapturedOutput::from_command(project.build_command(&["audit"]).stdout(writer)).assert_exit_code(1);
    let full_device = std::fs::File::options().write(true).open("/dev/full").unwrap();
    crate::support::CapturedOutput::from_command(project.build_command(&["audit"]).stdout(full_device))
        .assert_exit_code(2)
        .assert_output_contains("Free some disk space");
}

#[test]
fn a_non_empty_output_directory_is_reviewed_and_preserved() {
    let project = Project::with_files(&[]);
    project.write_file("reports/view.py", INJECTION);
    project.write_file("reports/summary.md", "My notes\n");
    for _ in 0..2 {
        project.run_audit(&["--out-dir", "reports"]).assert_exit_code(1);
    }
    assert_eq!(project.read_file("reports/summary.2.md"), "My notes\n");
    assert!(!project.get_root_directory().join("reports/summary.3.md").exists());
}

fn list_untracked_files(project: &Project) -> Vec<String> {
    project.run_git(&["ls-files", "--others", "--exclude-standard"]).lines().map(str::to_owned).collect()
}

#[test]
fn consensus_and_a_later_audit_preserve_a_foreign_summary() {
    for notes in ["My notes\n", "# Trying Tribunal: notes\n", "## On Tribunal: notes\n", ""] {
        let project = Project::with_files(&[]);
        project.write_file("scans/agent.json", outside_verdict(json!({})));
        for (arguments, renamed_path) in [
            (&["consensus", "scans"][..], "scans/summary.2.md"),
            (&["audit", "--out-dir", "scans"], "scans/summary.3.md"),
        ] {
            project.write_file("scans/summary.md", notes);
            project.run_tribunal(arguments).assert_exit_code(1);
            project.run_tribunal(arguments).assert_exit_code(1);
            assert_eq!(project.read_file(renamed_path), notes);
        }
        assert!(project.read_file("scans/summary.md").contains("Security Audit Agent"));
        assert!(!project.get_root_directory().join("scans/summary.4.md").exists());
    }
}

#[test]
fn user_files_in_the_output_directory_stay_visible_to_git_and_to_audits() {
    for directory in ["reports", "tribunal-results"] {
        let project = Project::with_files(&[]);
        let paths = ["notes.md", "records/2026.csv", "view.py"].map(|name| format!("{directory}/{name}"));
        project.write_file(&paths[0], "Notes\n");
        project.write_file(&paths[1], "a,b\n");
        project.run_audit(&["--out-dir", directory]).assert_exit_code(0);
        project.write_file(&paths[2], INJECTION);
        assert_eq!(list_untracked_files(&project), paths);
        for output_directory in [directory, "other"] {
            assert_eq!(
                project.run_audit(&["--out-dir", output_directory]).list_blocking_issues(),
                blocked_at(&paths[2], 4)
            );
        }
    }
}

#[test]
fn a_wildcard_gitignore_from_the_previous_release_stops_hiding_user_files() {
    for arguments in [&["audit", "--out-dir", "reports"][..], &["consensus", "reports"]] {
        let project = Project::with_files(&[]);
        project.run_audit(&["--out-dir", "reports"]).assert_exit_code(0);
        std::fs::remove_file(project.get_root_directory().join("reports/records/.gitignore")).unwrap();
        project.write_file("reports/.gitignore", "*\n");
        project.write_file("reports/notes.md", "Notes\n");
        project.run_tribunal(arguments).assert_exit_code(0);
        assert_eq!(list_untracked_files(&project), ["reports/notes.md"]);
    }
}

#[test]
fn user_lines_in_a_gitignore_are_preserved() {
    let project = Project::with_files(&[]);
    project.write_file("private/.gitignore", "*\n");
    project.run_audit(&["--out-dir", "reports"]).assert_exit_code(0);
    project.write_file("reports/.gitignore", project.read_file("reports/.gitignore") + "*.tmp\n");
    project.write_file("view.py", SAFE);
    for directory in ["private", "private", "reports"] {
        project.run_audit(&["--out-dir", directory]).assert_exit_code(0);
    }
    assert_eq!(project.read_file("private/.gitignore"), "*\n");
    assert!(project.read_file("reports/.gitignore").ends_with("*.tmp\n"));
    assert_eq!(list_untracked_files(&project), ["view.py"]);
}

#[test]
fn a_user_file_with_the_name_of_a_record_is_not_overwritten() {
    for name in ["roster.json", "ruling.json", "change.diff", "evidence-all.json", "tests-head.log"] {
        let project = Project::with_files(&[]);
        let path = format!("team/records/{name}");
        project.write_file(&path, "{}");
        project.write_file("team/agent.json", outside_verdict(json!({})));
        project.run_tribunal(&["consensus", "team"]);
        project.run_audit(&["--out-dir", "team"]).assert_exit_code(2).assert_output_contains("refusing to overwrite");
        assert_eq!(project.read_file(&path), "{}");
    }
}

#[test]
fn a_line_that_the_file_does_not_have_is_not_untouched_code() {
    let project = Project::with_files(&[("old.py", "x = 1\n")]);
    project.commit_files(&[("new.py", "y = 2\n")]);
    for (path, line, status) in [("new.py", "L3", 1), ("old.py", "L1", 0)] {
        project.write_file("../home/scans/agent.json", outside_verdict(json!({ "filePath": path, "lineRange": line })));
        project.run_tribunal(&["consensus", "../home/scans", "--base", "main"]).assert_exit_code(status);
    }
}
