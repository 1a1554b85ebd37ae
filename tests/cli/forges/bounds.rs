//! Limits on response size, pagination, rate limit delays and fetch depth.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::Stdio;

use super::fixture::*;
use super::mock::GitHub;
use crate::support::{CapturedOutput, Project};

/// Runs a command against a local server that handles every request with `respond`.
fn run_against_server(respond: fn(&mut TcpStream) -> std::io::Result<()>, arguments: &[&str]) -> CapturedOutput {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let api = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let _ = stream.read(&mut [0; 8192]).and_then(|_| respond(&mut stream));
        }
    });
    let directory = Project::without_repository();
    let run = r#"{"workflow_run": {"head_branch": "a", "head_sha": "b", "head_repository": {"full_name": "c/d"}}}"#;
    directory.write_file("event.json", run);
    let variables =
        [("GITHUB_API_URL", &*api), ("GITHUB_REPOSITORY", "acme/shop"), ("GITHUB_EVENT_PATH", "event.json")];
    CapturedOutput::from_command(directory.build_command(arguments).envs(variables))
}

#[test]
fn an_unbounded_response_hits_the_size_limit() {
    let respond_endlessly = |stream: &mut TcpStream| {
        stream.write_all(b"HTTP/1.1 200 OK\r\nconnection: close\r\n\r\n")?;
        std::io::copy(&mut std::io::repeat(b' '), stream).map(drop)
    };
    run_against_server(respond_endlessly, &["gate", "--pr", "1"])
        .assert_exit_code(2)
        .assert_output_contains("over 64 MiB");
}

#[test]
fn unbounded_pagination_hits_the_page_limit() {
    let page = |stream: &mut TcpStream| {
        let pull = r#"{"number": 1, "html_url": "", "title": "", "state": "open", "updated_at": "2020-01-01T00:00:00Z",
            "base": {"ref": "", "sha": ""}, "head": {"ref": "", "sha": ""}}"#;
        write!(stream, "HTTP/1.1 200 OK\r\nconnection: close\r\nlink: <?page=2>; rel=\"next\"\r\n\r\n[{pull}]")
    };
    run_against_server(page, &["gate"]).assert_exit_code(2).assert_output_contains("exceeds the list size limit");
}

#[test]
fn a_one_hour_rate_limit_fails_without_waiting() {
    let limit =
        |stream: &mut TcpStream| write!(stream, "HTTP/1.1 429 -\r\nconnection: close\r\nretry-after: 3600\r\n\r\n");
    run_against_server(limit, &["gate", "--pr", "1"])
        .assert_exit_code(2)
        .assert_output_contains("GitHub rate limit exceeded");
}

#[test]
fn an_html_response_is_a_parse_error() {
    let page = |stream: &mut TcpStream| write!(stream, "HTTP/1.1 200 OK\r\nconnection: close\r\n\r\n<html>Sign in");
    run_against_server(page, &["gate", "--pr", "1"])
        .assert_exit_code(2)
        .assert_output_contains("Check the forge's URL");
}

/// Creates a pull request that is `commit_count` commits behind `main`, and a clone of `main` with `depth`.
fn create_outdated_pull(commit_count: usize, depth: usize) -> (ForgeFixture<GitHub>, Project) {
    let project = Project::with_files(&[("app.py", BASE)]);
    project.commit_files(&[("app.py", CHANGED)]);
    let commit = "commit refs/heads/main\ncommitter test <test@example.invalid> 1600000000 +0000\ndata 0\n";
    let history = format!("{commit}from refs/heads/main^0\n{}", commit.repeat(commit_count - 1));
    let mut import =
        project.build_program_command("git").args(["fast-import", "--quiet"]).stdin(Stdio::piped()).spawn().unwrap();
    import.stdin.take().unwrap().write_all(history.as_bytes()).unwrap();
    assert!(import.wait().unwrap().success());

    let fixture = ForgeFixture::<GitHub>::from_project(project);
    let clone = Project::without_repository();
    let local_url = format!("file://{}", fixture.project.get_root_directory().display());
    clone.run_git(&["clone", "-q", &format!("--depth={depth}"), "--branch=main", &local_url, "."]);
    clone.run_git(&["remote", "set-url", "origin", &fixture.forge.get_repository_url()]);
    clone.run_git(&["config", &format!("url.{local_url}.insteadOf"), &fixture.forge.get_repository_url()]);
    (fixture, clone)
}

fn count_commits(clone: &Project) -> usize {
    clone.run_git(&["rev-list", "--count", "main"]).trim().parse().unwrap()
}

#[test]
fn deepening_a_shallow_clone_preserves_its_refs_and_files() {
    let (fixture, clone) = create_outdated_pull(60, 1);
    let refs = clone.run_git(&["for-each-ref"]);
    let ruling = fixture.run_in(&clone, &["audit", "--pr", "1", "--format", "json"]).assert_exit_code(0).parse_json();
    assert_eq!(ruling["binding"]["base"], fixture.forge.lock_state().merge_base);
    assert_eq!(fixture.forge.lock_state().requests.len(), 2);
    assert_eq!((clone.run_git(&["for-each-ref"]), clone.run_git(&["status", "--short"])), (refs, String::new()));
}

#[test]
fn a_shallow_clone_is_never_shortened() {
    let (fixture, clone) = create_outdated_pull(200, 100);
    fixture.project.run_git(&["rebase", "-q", "main"]);
    fixture.forge.push_branches(&fixture.project);
    fixture.run_in(&clone, &["audit", "--pr", "1"]).assert_exit_code(0);
    assert!((100..200).contains(&count_commits(&clone)));
}

#[test]
fn exceeding_the_fetch_depth_limit_falls_back_to_the_api() {
    let (fixture, clone) = create_outdated_pull(5200, 1);
    fixture.run_in(&clone, &["audit", "--pr", "1"]).assert_exit_code(0).assert_output_contains("Read through the API");
    assert_eq!(count_commits(&clone), 5001);
}
