//! Audits of patch files, both well-formed and malformed.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use tribunal::change::{Change, Repository};
use tribunal::verdict::Side;

use super::{INJECTION, SAFE, blocked_at};
use crate::support::{CapturedOutput, Project};

fn audit_patch(project: &Project, patch: impl AsRef<[u8]>) -> CapturedOutput {
    audit_in_directory(project, "", patch)
}

fn audit_in_directory(project: &Project, directory: &str, patch: impl AsRef<[u8]>) -> CapturedOutput {
    let path = project.get_home_directory().join("change.patch");
    std::fs::write(&path, patch).unwrap();
    let mut command = project.build_command(&["audit", "--format", "json", "--diff", "-"]);
    CapturedOutput::from_command(
        command.current_dir(project.get_root_directory().join(directory)).stdin(std::fs::File::open(path).unwrap()),
    )
}

/// Returns the paths that are marked `hunks_only` when `patch` is applied in the repository of `project`.
fn list_partial_paths(project: &Project, patch: &str) -> Vec<String> {
    let repository = Repository::discover(&project.get_root_directory()).unwrap();
    let change = Change::from_patch(Some(&repository), None, patch.as_bytes()).unwrap();
    let partial_files = change.files.iter().filter(|file| file.hunks_only && file.is_text());
    partial_files.map(|file| file.path.clone()).collect()
}

/// Returns a repository on `main`, and a patch that adds an injection and deletes a SQL comment.
fn create_project_and_patch() -> (Project, String) {
    let project = Project::with_files(&[("view.py", SAFE), ("a.sql", "-- note\nSELECT 1;\n")]);
    project.commit_files(&[("view.py", INJECTION), ("a.sql", "SELECT 1;\n")]);
    project.run_git(&["checkout", "-q", "main"]);
    let patch = project.run_git(&["diff", "main", "change"]);
    (project, patch)
}

#[test]
fn patch_encodings_and_formats_give_the_same_ruling() {
    let (project, patch) = create_project_and_patch();
    let expected = audit_patch(&project, &patch);
    assert_eq!(expected.list_blocking_issues(), blocked_at("view.py", 4));
    let variants = [
        patch.replace('\n', "\r\n").into_bytes(),
        patch.trim_end().into(),
        patch.replace(".py\n", ".py  \n").into(),
        patch.replace("\n \n", "\n\n").into(),
        format!("\u{feff}{patch}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        format!("```diff\n{patch}```\n").into(),
        project.run_git(&["diff", "--no-prefix", "-U0", "main", "change"]).into(),
        project.run_git(&["format-patch", "--stdout", "main..change"]).into(),
        patch
            .lines()
            .filter(|line| !line.starts_with("diff ") && !line.starts_with("index "))
            .collect::<Vec<_>>()
            .join("\n")
            .into(),
    ];
    for variant in variants {
        assert_eq!(audit_patch(&project, &variant).stdout, expected.stdout, "{}", String::from_utf8_lossy(&variant));
    }
}

#[test]
fn a_malformed_patch_is_an_error_with_its_line_number() {
    let (project, patch) = create_project_and_patch();
    let lines: Vec<&str> = patch.lines().collect();
    audit_patch(&project, lines[..lines.len() - 1].join("\n"))
        .assert_exit_code(2)
        .assert_output_contains("line 16: the patch ends inside a hunk");
    audit_patch(&project, format!("{patch}+import os\n"))
        .assert_exit_code(2)
        .assert_output_contains("line 18: the hunk is longer");
    audit_patch(&project, patch.replace("@@ -1,2 +1 @@", "@@ -x +1 @@"))
        .assert_exit_code(2)
        .assert_output_contains("line 5: expected a hunk header");
    audit_patch(&project, "Just some words\n").assert_exit_code(2).assert_output_contains("no unified diff");
}

#[test]
fn a_patch_without_a_base_is_reviewed_by_its_hunks() {
    let (_, patch) = create_project_and_patch();
    let run = audit_patch(&Project::without_repository(), patch)
        .assert_output_contains("only its hunks were reviewed in a.sql, view.py");
    assert_eq!(run.list_blocking_issues(), blocked_at("view.py", 4));
}

#[test]
fn a_series_is_reviewed_as_its_net_change() {
    let project = Project::with_files(&[("README.md", "A project\n")]);
    project.commit_files(&[("view.py", INJECTION)]);
    project.run_git(&["mv", "view.py", "vüe.py"]);
    project.commit_files(&[]);
    assert_eq!(
        audit_patch(&project, project.run_git(&["format-patch", "--stdout", "main"])).list_blocking_issues(),
        blocked_at("vüe.py", 4)
    );
    project.commit_files(&[("vüe.py", SAFE)]);
    audit_patch(&project, project.run_git(&["format-patch", "--stdout", "main"])).assert_exit_code(0);
}

/// Returns a view whose taint source is outside the context lines of a hunk at `last_statement`.
fn build_long_view(header: &str, statement: &str, last_statement: &str) -> String {
    format!(
        "{header}from flask import request\n\ndef find(db):\n    a = request.args['a']\n{}    {statement}\n    {last_statement}\n",
        "    pass\n".repeat(8)
    )
}

#[test]
fn a_patch_applies_with_a_byte_order_mark_and_after_main_has_advanced() {
    let project = Project::with_files(&[("view.py", &build_long_view("\u{feff}import os\n", "pass", "pass"))]);
    project.commit_files(&[("view.py", &build_long_view("\u{feff}import re\n", "pass", "db.execute('SELECT ' + a)"))]);
    assert_eq!(
        audit_patch(&project, project.run_git(&["diff", "main"])).list_blocking_issues(),
        blocked_at("view.py", 15)
    );
    project.run_git(&["checkout", "-q", "main"]);
    project.commit_files(&[("view.py", &build_long_view("\u{feff}import os\n", "b = 1", "pass"))]);
    project.run_git(&["checkout", "-q", "change"]);
    assert_eq!(
        audit_patch(&project, project.run_git(&["diff", "main"])).list_blocking_issues(),
        blocked_at("view.py", 15)
    );
}

#[test]
fn plain_diff_headers_are_parsed_like_the_patch_command() {
    let project = Project::with_files(&[("view.py", SAFE)]);
    let new_york_header = "--- a/n.py\t1969-12-31 19:00:00.000000000 -0500\n+++ b/n.py\t2026-01-01 10:00:00.5 -0500\n";
    audit_patch(&project, format!("{new_york_header}@@ -0,0 +1 @@\n+def f(:\n"))
        .assert_exit_code(3)
        .assert_output_contains("does not parse");
    audit_patch(&project, b"--- /dev/null\n+++ b/n.py\n@@ -0,0 +1,2 @@\n+# caf\xe9\n+def f(:\n")
        .assert_exit_code(3)
        .assert_output_contains("does not parse");
    let [old, new] = [SAFE, INJECTION].map(|text| text.lines().last().unwrap());
    let copy_patch = format!("--- view.py\n+++ view.py.new\n@@ -4 +4 @@\n-{old}\n+{new}\n");
    assert_eq!(audit_patch(&project, copy_patch).list_blocking_issues(), blocked_at("view.py", 4));
}

#[test]
fn a_commit_message_is_not_parsed_as_diff_output() {
    let project = Project::with_files(&[("README.md", "A project\n")]);
    project.commit_files(&[("view.py", SAFE)]);
    project.run_git(&["commit", "-q", "--amend", "-m", "Warm it\n\nOnly in production: the cache was cold."]);
    audit_patch(&project, project.run_git(&["format-patch", "--stdout", "main"])).assert_exit_code(0);
}

#[test]
fn a_patch_with_only_a_submodule_summary_is_rejected() {
    let project = Project::with_files(&[("README.md", "A project\n")]);
    project.commit_files(&[("view.py", SAFE)]);
    project.run_git(&["update-index", "--add", "--cacheinfo", &format!("160000,{},library", "1".repeat(40))]);
    project.run_git(&["commit", "-q", "--amend", "--no-edit"]);
    let mail = project.run_git(&["format-patch", "--stdout", "--submodule=log", "main"]);
    audit_patch(&project, mail).assert_exit_code(2).assert_output_contains("a submodule is only summarised");
}

#[test]
fn input_without_a_diff_is_an_error() {
    let (project, _) = create_project_and_patch();
    for input in ["", "\n", " \t\r\n\n", "\u{feff}"] {
        audit_patch(&project, input).assert_exit_code(2).assert_output_contains("the patch is empty");
    }
    for option in ["--stat", "--numstat", "--shortstat", "--name-only", "--name-status", "--raw"] {
        audit_patch(&project, project.run_git(&["diff", option, "main", "change"]))
            .assert_exit_code(2)
            .assert_output_contains("no unified diff");
    }
    audit_patch(&project, project.run_git(&["log", "--summary", "change"]))
        .assert_exit_code(2)
        .assert_output_contains("no unified diff");
}

#[test]
fn word_diffs_and_colored_diffs_are_errors() {
    // In the first edit every line of the hunk is indented, so a plain word diff has valid line counts.
    let build_indented_view = |last_line| build_long_view("", "pass", last_line);
    let edits = [
        (build_indented_view("db.execute('SELECT 1')"), build_indented_view("db.execute('SELECT ' + a)")),
        (SAFE.to_owned(), INJECTION.to_owned()),
        ("first\n".to_owned(), "second\n".to_owned()),
        ("- a\n- b\n".to_owned(), "- a\n- b\n- c\n".to_owned()),
    ];
    for (before, after) in edits {
        let project = Project::with_files(&[("view.py", &before)]);
        project.commit_files(&[("view.py", &after)]);
        for context in ["-U0", "-U3"] {
            for option in ["--word-diff", "--word-diff=porcelain", "--color-words"] {
                audit_patch(&project, project.run_git(&["diff", context, option, "main"]))
                    .assert_exit_code(2)
                    .assert_output_contains("word diff");
            }
        }
        audit_patch(&project, project.run_git(&["diff", "--color=always", "main"]))
            .assert_exit_code(2)
            .assert_output_contains("ANSI color codes");
    }
}

#[test]
fn word_diff_markers_and_color_codes_in_file_contents_are_accepted() {
    let project = Project::with_files(&[("notes.md", "~\n[-a-]\n")]);
    project.commit_files(&[("notes.md", "~\n[-a-]{+b+}\n\u{1b}[1mdiff --git a b\n")]);
    audit_patch(&project, project.run_git(&["diff", "main"])).assert_exit_code(0);
}

#[test]
fn a_relative_patch_applies_from_the_current_directory() {
    let safe_view = build_long_view("", "pass", "pass");
    let root_view = safe_view.replace("request.args['a']", "'1'");
    // The hunk also fits the file of the same name at the root, where it is harmless.
    let project = Project::with_files(&[("view.py", &root_view), ("api/view.py", &safe_view)]);
    project.commit_files(&[("api/view.py", &build_long_view("", "pass", "db.execute('SELECT ' + a)"))]);
    let relative_patch = project.run_git(&["-C", "api", "diff", "--relative", "main"]);
    let root_patch = project.run_git(&["diff", "main"]);
    for branch in ["change", "main"] {
        project.run_git(&["checkout", "-q", branch]);
        for patch in [&relative_patch, &root_patch] {
            assert_eq!(
                audit_in_directory(&project, "api", patch).list_blocking_issues(),
                blocked_at("api/view.py", 14)
            );
        }
    }
}

#[test]
fn a_new_file_is_relative_only_if_the_current_directory_has_it() {
    let project = Project::with_files(&[("api/README.md", "The API\n"), ("examples/README.md", "Examples\n")]);
    project.commit_files(&[("api/view.py", INJECTION)]);
    let patch = project.run_git(&["-C", "api", "diff", "--relative", "main"]);
    assert_eq!(audit_in_directory(&project, "api", &patch).list_blocking_issues(), blocked_at("api/view.py", 4));
    assert_eq!(audit_in_directory(&project, "examples", &patch).list_blocking_issues(), blocked_at("view.py", 4));
}

const COPY_PATCH: &str = "diff --git a/old.py b/new.py\nsimilarity index 100%\ncopy from old.py\ncopy to new.py\n";

#[test]
fn a_file_whose_source_is_absent_is_partial() {
    let without_source = Project::with_files(&[]);
    let with_source = Project::with_files(&[("old.py", SAFE)]);
    let deletion = "diff --git a/old.py b/old.py\ndeleted file mode 100644\n";
    for (patch, path) in
        [(COPY_PATCH, "new.py"), (&COPY_PATCH.replace("copy", "rename"), "new.py"), (deletion, "old.py")]
    {
        assert_eq!(list_partial_paths(&without_source, patch), [path]);
        assert!(list_partial_paths(&with_source, patch).is_empty());
    }
    assert!(list_partial_paths(&without_source, include_str!("../../../examples/orders.patch")).is_empty());
}

#[test]
fn program_code_that_is_known_only_by_its_hunks_elevates() {
    let project = Project::with_files(&[("view.py", &build_long_view("", "pass", "pass")), ("notes.md", "First\n")]);
    project.commit_files(&[
        ("view.py", &build_long_view("", "pass", "db.execute('SELECT ' + a)")),
        ("notes.md", "Second\n"),
    ]);
    let code_patch = project.run_git(&["diff", "main", "--", "view.py"]);
    let docs_patch = project.run_git(&["diff", "main", "--", "notes.md"]);
    audit_patch(&project, &code_patch).assert_exit_code(1);
    for unrelated_project in [Project::without_repository(), Project::with_files(&[("view.py", SAFE)])] {
        audit_patch(&unrelated_project, &code_patch).assert_exit_code(3).assert_output_contains("view.py");
        audit_patch(&unrelated_project, COPY_PATCH).assert_exit_code(3).assert_output_contains("new.py");
        audit_patch(&unrelated_project, &docs_patch).assert_exit_code(0);
    }
}

#[test]
fn rename_detection_preserves_the_partial_flag() {
    let project = Project::with_files(&[("gone.py", "x = 1\n")]);
    let deletion = "--- a/gone.py\n+++ /dev/null\n@@ -1 +0,0 @@\n-x = 1\n";
    let edited_copy = format!("{COPY_PATCH}--- a/old.py\n+++ b/new.py\n@@ -1 +1 @@\n-x = 0\n+x = 1\n");
    assert_eq!(list_partial_paths(&project, &format!("{deletion}{edited_copy}")), ["new.py"]);
}

#[test]
fn a_copy_in_a_series_reads_its_source_from_the_previous_commit() {
    let project = Project::with_files(&[("README.md", "A project\n")]);
    project.commit_files(&[("notes.txt", INJECTION)]);
    project.commit_files(&[("view.py", INJECTION), ("notes.txt", "Moved\n")]);
    let series = project.run_git(&["format-patch", "--stdout", "-C", "main"]);
    assert!(series.contains("copy from notes.txt"));
    assert_eq!(audit_patch(&project, series).list_blocking_issues(), blocked_at("view.py", 4));
}

#[test]
fn a_log_is_applied_from_its_oldest_commit() {
    let project = Project::with_files(&[("README.md", "A project\n")]);
    project.commit_files(&[("view.py", SAFE)]);
    project.commit_files(&[("view.py", INJECTION)]);
    assert_eq!(
        audit_patch(&project, project.run_git(&["log", "-p", "main.."])).list_blocking_issues(),
        blocked_at("view.py", 4)
    );
}

#[test]
fn a_patch_that_omits_edits_is_partial() {
    let build_source =
        |value, indent| format!("x = {value}\n{}if x:\n    check()\n{indent}delete()\n", "pass\n".repeat(9));
    let project = Project::with_files(&[("job.py", &build_source(1, "    "))]);
    project.write_file("job.py", build_source(2, ""));
    for _state in ["uncommitted", "committed"] {
        let patch = project.run_git(&["diff", "main"]);
        let first_hunk = &patch[..=patch.rfind("\n@@ -").unwrap()];
        assert!(list_partial_paths(&project, &patch).is_empty());
        assert_eq!(list_partial_paths(&project, first_hunk), ["job.py"]);
        assert_eq!(list_partial_paths(&project, &project.run_git(&["diff", "-w", "main"])), ["job.py"]);
        project.commit_files(&[]);
    }
}

#[test]
fn a_patch_that_ends_after_a_file_header_is_an_error() {
    let project = Project::with_files(&[("README.md", "A project\n")]);
    project.commit_files(&[("__init__.py", ""), ("view.py", SAFE)]);
    let patch = project.run_git(&["diff", "main"]);
    audit_patch(&project, &patch).assert_exit_code(0);
    audit_patch(&project, &patch[..patch.find("--- /dev/null").unwrap()])
        .assert_exit_code(2)
        .assert_output_contains("expected the `---` and `+++` lines");
}

fn build_proptest_config() -> Config {
    Config { cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

proptest! {
    #![proptest_config(build_proptest_config())]

    #[test]
    fn a_formatted_diff_round_trips(before in "([ab+-]{0,2}\n){0,20}c?", after in "([ab+-]{0,2}\n){0,20}c?") {
        let created = Change::from_texts([], [("f", before.as_str())]).format_diff();
        let edited = Change::from_texts([("f", before.as_str())], [("f", after.as_str())]).format_diff();
        let change = Change::from_patch(None, None, (created + &edited).as_bytes()).unwrap();
        prop_assert_eq!(&**change.files[0].get_text(Side::Head).unwrap(), after.as_str());
    }

    #[test]
    fn arbitrary_patches_do_not_panic(patch in r#"((diff --git (a/f b/f|"a/\\[0-9]{0,3}é" b)|--- (a/f|/dev/null)|\+\+\+ (b/f|/dev/null)|@@ -[0-2](,[0-2])? \+[0-2](,[0-2])? @@|[ +\\é-]x?|rename (from|to) [fg]|new file mode 100644|)\n){0,12}"#) {
        if let Ok(change) = Change::from_patch(None, None, patch.as_bytes()) {
            prop_assert_eq!(change.format_diff().is_empty(), change.files.is_empty());
        }
    }
}
