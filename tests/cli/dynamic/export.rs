//! Copies a revision to a directory for a test run.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use tribunal::change::{Repository, Tree, TreeEntry};

use crate::support::Project;

fn commit_head_tree(project: &Project) -> Tree {
    Tree::from_commit(&Repository::discover(&project.get_root_directory()).unwrap(), &project.commit_files(&[]))
}

#[test]
fn exports_commit_as_stored_despite_attributes() {
    let project = Project::with_files(&[("a b/ü.txt", "$Id$\n"), ("run", ""), ("hidden", "x")]);
    project.write_file("image", [0, 1, 255]);
    project.write_file(".gitattributes", "hidden export-ignore\n*.txt ident eol=crlf filter=shout\n");
    project.run_git(&["config", "filter.shout.smudge", "tr a-z A-Z"]);
    fs::set_permissions(project.get_root_directory().join("run"), fs::Permissions::from_mode(0o755)).unwrap();
    symlink("../outside", project.get_root_directory().join("link")).unwrap();
    let output_directory = project.get_home_directory();
    commit_head_tree(&project).export(&output_directory).unwrap();
    let read_bytes = |path| fs::read(output_directory.join(path)).unwrap();
    assert_eq!(
        [read_bytes("a b/ü.txt"), read_bytes("hidden"), read_bytes("image")],
        [b"$Id$\n".to_vec(), b"x".to_vec(), vec![0, 1, 255]]
    );
    assert_eq!(fs::read_link(output_directory.join("link")).unwrap().to_str(), Some("../outside"));
    assert_ne!(fs::metadata(output_directory.join("run")).unwrap().permissions().mode() & 0o100, 0);
    assert!(!output_directory.join(".git").exists());
}

#[test]
fn nothing_is_written_through_a_link_or_above_the_root() {
    let project = Project::with_files(&[]);
    let outside_directory = tempfile::tempdir().unwrap();
    symlink(outside_directory.path(), project.get_root_directory().join("link")).unwrap();
    let tree = commit_head_tree(&project);
    for path in
        ["link/planted", "../planted", ".git/planted", &format!("{}/planted", outside_directory.path().display())]
    {
        let output_directory = tempfile::tempdir_in(project.get_home_directory()).unwrap();
        assert!(
            tree.with_overlay([(path.to_owned(), Some(TreeEntry::from_bytes(b"x")))])
                .export(output_directory.path())
                .is_err(),
            "{path}"
        );
    }
    assert!(
        !outside_directory.path().join("planted").exists() && !project.get_home_directory().join("planted").exists()
    );
}

#[test]
fn preserves_bytes_of_uncommitted_files() {
    let project = Project::with_files(&[("gone.txt", "x\n")]);
    project.write_file("dos.txt", "\u{feff}staged\r\n");
    project.run_git(&["add", "-A"]);
    project.run_git(&["rm", "-q", "gone.txt"]);
    project.write_file("dos.txt", "\u{feff}edited\r\n");
    for (expected_text, source_flags) in [("edited", &[][..]), ("staged", &["--staged"])] {
        let test_command =
            format!("printf '\\357\\273\\277{expected_text}\\r\\n' | cmp - dos.txt && [ ! -e gone.txt ]");
        project
            .run_audit(&[&["--no-sandbox", "--test-command", &test_command], source_flags].concat())
            .assert_exit_code(0)
            .assert_output_contains("passes on head");
    }
}

#[test]
fn exports_submodule_at_its_commit() {
    let library = Project::with_files(&[("lib.txt", "committed\n")]);
    let project = Project::with_files(&[]);
    project.run_git(&[
        "-c",
        "protocol.file.allow=always",
        "submodule",
        "-q",
        "add",
        library.get_root_directory().to_str().unwrap(),
        "sub",
    ]);
    project.write_file("sub/lib.txt", "edited\n");
    commit_head_tree(&project).export(&project.get_home_directory()).unwrap();
    assert_eq!(fs::read_to_string(project.get_home_directory().join("sub/lib.txt")).unwrap(), "committed\n");
}
