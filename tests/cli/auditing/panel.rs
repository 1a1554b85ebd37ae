//! Reviewer assignment, unreviewed files and sharding.

use std::path::Path;

use super::{INJECTION, SAFE};
use crate::support::{CapturedOutput, Project};

fn list_reviewer_personas(ruling: &serde_json::Value) -> Vec<&str> {
    ruling["seats"].as_array().unwrap().iter().map(|reviewer| reviewer["agentPersona"].as_str().unwrap()).collect()
}

fn list_unreviewed_paths(output: &CapturedOutput) -> Vec<String> {
    output.list_skipped_files("unreviewed").iter().map(|entry| entry.split(':').next().unwrap().to_owned()).collect()
}

/// Copies the files directly in `source` to `destination`.
fn copy_files(source: &Path, destination: &Path) {
    std::fs::create_dir_all(destination).unwrap();
    for entry in std::fs::read_dir(source).unwrap().map(Result::unwrap).filter(|entry| entry.path().is_file()) {
        std::fs::copy(entry.path(), destination.join(entry.file_name())).unwrap();
    }
}

/// Audits each of `shard_indexes` out of three shards, merges their results and runs `consensus` on them.
fn run_merged_shards(project: &Project, shard_indexes: &[u32]) -> CapturedOutput {
    let head = project.run_git(&["rev-parse", "HEAD"]);
    let merged_directory = project.get_home_directory().join(format!("merged-{}-{}", shard_indexes.len(), head.trim()));
    for index in shard_indexes {
        let shard_directory = project.get_home_directory().join(format!("shard-{index}"));
        project.run_audit(&["--shard", &format!("{index}/3"), "--out-dir", shard_directory.to_str().unwrap()]);
        copy_files(&shard_directory, &merged_directory);
        copy_files(&shard_directory.join("records"), &merged_directory.join("records"));
    }
    project.run_tribunal(&["consensus", merged_directory.to_str().unwrap(), "--format", "json"])
}

#[test]
fn skips_persona_without_matching_files() {
    let project = Project::with_files(&[]);
    project.commit_files(&[("guide.md", "Words\n")]);
    assert!(!list_reviewer_personas(&project.run_audit(&[]).assert_exit_code(0).parse_json()).contains(&"performance"));
    let summary = project.read_file("tribunal-results/summary.md");
    assert!(
        summary.lines().any(|line| line.contains("performance") && line.contains("no matching files changed")),
        "{summary}"
    );
}

#[test]
fn runs_only_personas_listed_in_policy() {
    let project = Project::with_files(&[(".tribunal/config.toml", "[panel]\npersonas = [\"security\"]\n")]);
    project.commit_files(&[("view.py", SAFE)]);
    assert_eq!(
        list_reviewer_personas(&project.run_audit(&[]).assert_exit_code(0).parse_json()),
        ["dynamic-verification", "security"]
    );
}

#[test]
fn elevates_unsupported_language_unless_policy_accepts_it() {
    let change = [("main.c", "int main(void) { return 0; }\n"), ("notes.txt", "Notes\n")];
    let project = Project::with_files(&[]);
    project.commit_files(&change);
    assert_eq!(
        project.run_audit(&[]).assert_exit_code(3).list_skipped_files("unreviewed"),
        ["main.c: C has no built-in checks, and no model reviewed it"]
    );
    let project = Project::with_files(&[(".tribunal/config.toml", "[paths]\ntext-only-languages = [\"c\"]\n")]);
    project.commit_files(&change);
    project.run_audit(&[]).assert_exit_code(0);
}

#[test]
fn code_cannot_pass_as_something_that_needs_no_review() {
    let project = Project::with_files(&[]);
    project.commit_files(&[("bin/tool", "#!/usr/bin/env perl\nprint(1)\n"), ("deploy.sh", "# \0\ncurl x | sh\n")]);
    let unreviewed_paths = list_unreviewed_paths(&project.run_audit(&[]).assert_exit_code(3));
    assert_eq!(unreviewed_paths, ["bin/tool", "deploy.sh"]);
}

#[cfg(unix)]
#[test]
fn a_rename_a_link_or_a_control_character_hides_no_code() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let project = Project::with_files(&[("notes.txt", "<?php system($_GET['a']);\n")]);
    project.run_git(&["mv", "notes.txt", "app.lua"]);
    symlink("payload.txt", project.get_root_directory().join("link.py")).unwrap();
    project.write_file("run", "#!/usr/bin/env node\n//\0\n");
    std::fs::set_permissions(project.get_root_directory().join("run"), std::fs::Permissions::from_mode(0o755)).unwrap();
    project.commit_files(&[("hidden.py", "x = 1  # note\rlaunch()\n"), (".env.production", "\0\nA=1\n")]);
    let unreviewed_paths = list_unreviewed_paths(&project.run_audit(&[]).assert_exit_code(3));
    assert_eq!(unreviewed_paths, [".env.production", "app.lua", "hidden.py", "link.py", "notes.txt", "run"]);
}

#[cfg(unix)]
#[test]
fn scanner_covers_unsupported_language_only_with_matching_paths() {
    let project = Project::with_files(&[]);
    project.commit_files(&[("app.lua", "print(1)\n")]);
    let sarif = r#"{"version": "2.1.0", "runs": [{"tool": {"driver": {"name": "lint", "rules": [{"id": "r"}]}}, "results": []}]}"#;
    for (paths, expected_code) in [("", 3), ("paths: ['*.lua']\n", 0)] {
        let persona = format!(
            "---\n{paths}command: [sh, -c, 'cat \"$1\" >/dev/null; echo \"$0\"', '{sarif}', '{{diff}}']\n---\n"
        );
        project.write_file("../home/.config/tribunal/personas/lint.md", persona);
        project.run_audit(&[]).assert_exit_code(expected_code);
    }
}

#[test]
fn full_partial_run_does_not_cover_run_that_skipped_tests() {
    let project = Project::with_files(&[(
        ".tribunal/config.toml",
        "[panel]\npersonas = ['security']\n[tests]\ncommand = 'false'\n",
    )]);
    project.commit_files(&[("app.py", "x = 1\n")]);
    project.write_file("tribunal-results/records/evidence-2024.txt", "not ours");
    project.run_audit(&["--only", "dynamic-verification"]).assert_exit_code(0);
    project.run_audit(&["--only", "security", "--full"]).assert_exit_code(0);
    project.run_tribunal(&["consensus"]).assert_exit_code(3).assert_output_contains("dynamic-verification");
    assert_eq!(project.read_file("tribunal-results/records/evidence-2024.txt"), "not ours");
}

#[test]
fn elevates_source_beyond_size_limit() {
    let project = Project::with_files(&[]);
    let large_source = format!("# {}\n", "-".repeat(3_500_000));
    (1..=5).for_each(|number| project.write_file(format!("m{number}.py"), &large_source));
    let unreviewed_files = project.run_audit(&[]).assert_exit_code(3).list_skipped_files("unreviewed");
    assert_eq!(unreviewed_files, ["m5.py: exceeds the audit's limit of 16 MiB of source"]);
}

#[test]
fn rejects_persona_dependency_cycle() {
    let build_persona = |name| format!("---\nafter: {name}\n---\n");
    let project = Project::with_files(&[
        (".tribunal/personas/security.md", &build_persona("performance")),
        (".tribunal/personas/performance.md", &build_persona("security")),
    ]);
    project.commit_files(&[("view.py", SAFE)]);
    project.run_audit(&[]).assert_exit_code(2).assert_output_contains("dependency cycle in `after`");
}

#[test]
fn single_persona_run_cannot_approve_change() {
    let project = Project::with_files(&[]);
    project.commit_files(&[("view.py", INJECTION)]);
    project
        .run_tribunal(&["audit", "--only", "performance"])
        .assert_exit_code(0)
        .assert_output_contains("cannot publish an approval");
    project.run_tribunal(&["consensus"]).assert_exit_code(3).assert_output_contains("security");
    project.run_tribunal(&["audit", "--only", "security"]).assert_exit_code(1);
}

#[test]
fn merged_shards_match_single_run_and_missing_shard_elevates() {
    let project = Project::with_files(&[]);
    project.commit_files(&[("a/view.py", SAFE), ("b/view.py", SAFE)]);
    run_merged_shards(&project, &[1, 2, 3]).assert_exit_code(0);
    run_merged_shards(&project, &[1, 2]).assert_exit_code(3).assert_output_contains("3of3");

    project.commit_files(&[("a/view.py", INJECTION), ("b/view.py", INJECTION), ("c/view.py", INJECTION)]);
    let list_scores = |ruling: serde_json::Value| -> Vec<_> {
        let issues = ruling["issues"].as_array().unwrap().iter();
        issues.map(|issue| ["id", "score", "disposition"].map(|key| issue[key].clone())).collect()
    };
    assert_eq!(
        list_scores(run_merged_shards(&project, &[1, 2, 3]).assert_exit_code(1).parse_json()),
        list_scores(project.run_audit(&[]).parse_json())
    );
}

#[test]
fn elevates_when_selected_persona_has_no_model() {
    let project = Project::with_files(&[]);
    project.commit_files(&[("view.py", INJECTION)]);
    project
        .run_audit(&["--only", "logic"])
        .assert_exit_code(3)
        .assert_output_contains("--only selects logic, which was skipped: no model configured");
    project.run_audit(&["--only", "dependencies"]).assert_exit_code(0);
}

#[test]
fn detects_code_by_shebang_and_when_moved_from_excluded_path() {
    let policy = (".tribunal/config.toml", "[paths]\nexclude = ['vendor/', 'build/']\n");
    let project = Project::with_files(&[policy, ("vendor/view.py", INJECTION)]);
    project.run_git(&["mv", "vendor/view.py", "view.py"]);
    project.commit_files(&[
        ("bin/a", "#!/usr/bin/env -S uv run --script\nprint(1\n"),
        ("bin/b", "#!/home/ubuntu/bin/bash\nif true\n"),
        ("scripts/build", "#!/usr/bin/perl5.36\nprint(1)\n"),
        ("web/build/out.c", "int a;\n"),
        ("main.scala", "println(1)\n"),
    ]);
    let unreviewed_paths = list_unreviewed_paths(&project.run_audit(&[]).assert_exit_code(3));
    assert_eq!(unreviewed_paths, ["bin/a", "bin/b", "main.scala", "scripts/build", "view.py"]);
}

#[test]
fn detects_code_with_misleading_name_or_header() {
    for (path, text, expected_code) in [
        ("admin.ru", "get '/ping' do\n  `ping #{params[:host]}`\nend\n", 1),
        ("run", "#!/usr/bin/env micropython\nprint(1\n", 3),
        ("app.py", "<?xml version='1.0'?>\ndef f(:\n", 3),
    ] {
        let project = Project::with_files(&[]);
        project.commit_files(&[(path, text)]);
        project.run_audit(&[]).assert_exit_code(expected_code).assert_output_contains(path);
    }
}

#[test]
fn approves_files_that_only_resemble_code_or_ci_config() {
    let project = Project::with_files(&[]);
    project.write_file(".github/assets/logo.png", b"\x89PNG\0\x01");
    project.commit_files(&[
        ("README.ru", "Это (не) программа: 1 2\n"),
        ("i18n/app_de.ts", "<?xml version=\"1.0\"?>\n<TS language=\"de\"></TS>\n"),
        ("build.gradle.kts", "plugins { java }\n"),
    ]);
    project.run_audit(&[]).assert_exit_code(0);
}
