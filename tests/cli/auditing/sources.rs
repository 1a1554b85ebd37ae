//! Audits of each git source of a change: commits, the index and the working tree.

use super::{INJECTION, SAFE, blocked_at};
use crate::support::{CapturedOutput, Project};

fn create_project() -> Project {
    Project::with_files(&[("README.md", "A project\n")])
}

#[test]
fn a_working_tree_audit_includes_commits_edits_and_untracked_files() {
    let project = Project::with_files(&[("edited.py", SAFE), (".gitignore", "ignored.py\n")]);
    project.commit_files(&[("committed.py", INJECTION)]);
    for path in ["edited.py", "untracked.py", "ignored.py"] {
        project.write_file(path, INJECTION.replace("users", path.trim_end_matches(".py")));
    }
    let mut issues = project.run_audit(&[]).assert_exit_code(1).list_visible_issues();
    issues.retain(|issue| issue.starts_with("block"));
    issues.sort();
    assert_eq!(issues, ["committed.py", "edited.py", "untracked.py"].map(|path| blocked_at(path, 4)).concat());
}

#[test]
fn base_commits_after_the_merge_base_are_excluded() {
    let project = Project::with_files(&[("view.py", INJECTION)]);
    project.commit_files(&[("notes.md", "Notes\n")]);
    project.run_git(&["checkout", "-q", "main"]);
    project.commit_files(&[("view.py", SAFE)]);
    assert_eq!(project.run_audit(&["--head", "change"]).assert_exit_code(0).parse_json()["changedFiles"], 1);
}

#[test]
fn staged_reads_the_index_and_not_the_disk() {
    let project = create_project();
    project.write_file("view.py", INJECTION);
    project.run_git(&["add", "view.py"]);
    project.write_file("view.py", SAFE);
    assert_eq!(project.run_audit(&["--staged"]).list_blocking_issues(), blocked_at("view.py", 4));
    project.run_audit(&[]).assert_exit_code(0);
}

#[test]
fn every_file_is_added_in_a_repository_without_commits() {
    let project = Project::without_repository();
    project.run_git(&["init", "-q"]);
    project.write_file("view.py", INJECTION);
    assert_eq!(project.run_audit(&[]).list_blocking_issues(), blocked_at("view.py", 4));
    project.run_git(&["add", "view.py"]);
    assert_eq!(project.run_audit(&["--staged"]).list_blocking_issues(), blocked_at("view.py", 4));
}

#[test]
fn an_audit_from_a_subdirectory_covers_the_whole_change() {
    let project = Project::with_files(&[("docs/a.md", "a\n")]);
    project.write_file("view.py", INJECTION);
    let run = CapturedOutput::from_command(
        project.build_command(&["audit", "--format", "json"]).current_dir(project.get_root_directory().join("docs")),
    );
    assert_eq!(run.list_blocking_issues(), blocked_at("view.py", 4));
}

#[cfg(unix)]
#[test]
fn paths_with_special_characters_are_preserved() {
    for name in ["a b.py", "tab\there.py", "quo\"te.py", "café.py", "x b/y.py", "back\\slash.py", "-n.py", ":(glob).py"]
    {
        let project = create_project();
        project.write_file(name, INJECTION);
        assert_eq!(project.run_audit(&[]).list_blocking_issues(), blocked_at(name, 4), "untracked");
        project.commit_files(&[]);
        assert_eq!(project.run_audit(&[]).list_blocking_issues(), blocked_at(name, 4), "committed");
        std::fs::write(project.get_home_directory().join("p"), project.run_git(&["diff", "main"])).unwrap();
        assert_eq!(project.run_audit(&["--diff", "../home/p"]).list_blocking_issues(), blocked_at(name, 4), "patch");
    }
}

#[test]
fn a_renamed_and_edited_file_has_no_findings_on_unchanged_lines() {
    let project = Project::with_files(&[("old.py", INJECTION)]);
    std::fs::remove_file(project.get_root_directory().join("old.py")).unwrap();
    project.write_file("new.py", format!("{INJECTION}\nLIMIT = 3\n"));
    assert_eq!(project.run_audit(&[]).assert_exit_code(0).parse_json()["changedFiles"], 1);
    project.commit_files(&[]);
    assert_eq!(project.run_audit(&[]).assert_exit_code(0).parse_json()["changedFiles"], 1);
}

#[test]
fn unreadable_files_are_listed_and_other_files_are_reviewed() {
    let project = create_project();
    project.write_file("logo.png", b"\x89PNG\0\0\x01");
    project.write_file("latin.py", b"name = 'caf\xe9'\n");
    project.write_file("huge.json", "1,\n".repeat(6_000_000));
    project.write_file("view.py", INJECTION);
    for _ in ["on disk", "committed"] {
        let run = project.run_audit(&[]);
        assert_eq!(run.list_blocking_issues(), blocked_at("view.py", 4));
        assert_eq!(run.list_skipped_files("unreviewed"), ["huge.json: over 4 MiB"]);
        assert_eq!(run.list_skipped_files("excluded"), ["logo.png: binary"]);
        project.commit_files(&[]);
    }
}

#[test]
fn source_saved_as_utf16_or_with_crlf_is_reviewed() {
    let project = create_project();
    let crlf = format!("\u{feff}{}", INJECTION.replace('\n', "\r\n"));
    for bytes in [crlf.clone().into_bytes(), crlf.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
        project.write_file("view.py", bytes);
        assert_eq!(project.run_audit(&[]).list_blocking_issues(), blocked_at("view.py", 4));
    }
}

#[test]
fn a_submodule_update_requires_human_review() {
    let project = create_project();
    project.run_git(&["update-index", "--add", "--cacheinfo", &format!("160000,{},vendor/lib", "a1".repeat(20))]);
    project.run_git(&["commit", "-qm", "Bump"]);
    assert_eq!(
        project.run_audit(&["--head", "HEAD"]).assert_exit_code(3).list_skipped_files("unreviewed"),
        ["vendor/lib: submodule, now at a1a1a1a1a1"]
    );
}

#[test]
fn a_mode_change_is_detected() {
    let project = Project::with_files(&[("run.sh", "true\n")]);
    project.run_git(&["update-index", "--chmod=+x", "run.sh"]);
    assert_eq!(
        project.run_audit(&["--staged"]).assert_exit_code(0).list_skipped_files("excluded"),
        ["run.sh: mode change only, now executable"]
    );
}

#[test]
fn a_merge_commit_includes_the_merged_changes() {
    let project = create_project();
    project.commit_files(&[("view.py", INJECTION)]);
    project.run_git(&["checkout", "-q", "main"]);
    project.run_git(&["merge", "-q", "--no-ff", "change", "-m", "Merge"]);
    assert_eq!(
        project.run_audit(&["--base", "HEAD^", "--head", "HEAD"]).list_blocking_issues(),
        blocked_at("view.py", 4)
    );
}

#[test]
fn a_shallow_clone_without_a_merge_base_fails_with_a_hint() {
    let project = create_project();
    project.commit_files(&[("view.py", INJECTION)]);
    project.run_git(&[
        "clone",
        "-q",
        "--depth=1",
        "--no-single-branch",
        &format!("file://{}", project.get_root_directory().display()),
        "../home/clone",
    ]);
    let mut audit = project.build_command(&["audit", "--base", "origin/main"]);
    CapturedOutput::from_command(audit.current_dir(project.get_home_directory().join("clone")))
        .assert_exit_code(2)
        .assert_output_contains("git fetch --unshallow");
}

#[test]
fn git_settings_have_no_effect() {
    let project = Project::with_files(&[(".gitattributes", "*.py diff=hide\n"), ("view.py", SAFE)]);
    project.commit_files(&[("view.py", INJECTION)]);
    project.write_file("new.py", "LIMIT = 3\n");
    let expected = project.run_audit(&[]).assert_exit_code(1).stdout;
    let settings = "diff.hide.textconv=echo diff.external=true diff.noprefix=true color.ui=always status.showUntrackedFiles=no \
                    status.branch=true status.showStash=true core.quotePath=true core.autocrlf=true diff.relative=true";
    for (key, value) in settings.split_whitespace().filter_map(|setting| setting.split_once('=')) {
        project.run_git(&["config", key, value]);
    }
    assert_eq!(project.run_audit(&[]).stdout, expected);
}

#[cfg(unix)]
#[test]
fn a_symlink_is_never_followed() {
    let project = create_project();
    std::fs::write(project.get_home_directory().join("outside.py"), INJECTION).unwrap();
    std::os::unix::fs::symlink("../home/outside.py", project.get_root_directory().join("link.py")).unwrap();
    for _ in ["on disk", "committed"] {
        let run = project.run_audit(&[]).assert_exit_code(0);
        assert_eq!(run.list_skipped_files("excluded"), ["link.py: symbolic link to ../home/outside.py, not followed"]);
        project.commit_files(&[]);
    }
}

#[test]
fn installed_packages_are_excluded_unless_tracked() {
    let project = Project::with_files(&[]);
    for path in [".venv/pyvenv.cfg", ".venv/lib/a.py", "web/node_modules/b/index.js", ".venv.py"] {
        project.write_file(path, "x = 1\n");
    }
    assert_eq!(project.run_audit(&[]).parse_json()["changedFiles"], 1);
    project.run_git(&["add", ".venv/lib/a.py"]);
    assert_eq!(project.run_audit(&[]).parse_json()["changedFiles"], 2);
}
