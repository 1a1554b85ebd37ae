//! Checks the documentation: its commands run, its links resolve, and the tests that it names exist.
#![cfg(unix)]

use std::path::{Path, PathBuf};

use clap::Parser;

use super::layers::list_source_files;
use crate::support::{CapturedOutput, Project};

/// A command with any of these arguments needs a forge, a model or a sandbox. It is parsed and not run.
const PARSE_ONLY_ARGUMENTS: &[&str] =
    &["--pr", "--publish", "--model", "--full", "--test-command", "doctor", "gate", "judge", "sync", "watch"];

fn get_repository_root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn read_pages() -> Vec<(PathBuf, String)> {
    let docs = std::fs::read_dir(get_repository_root().join("docs")).unwrap().map(|page| page.unwrap().path());
    let paths = docs.chain(["README.md", "CONTRIBUTING.md"].map(|page| get_repository_root().join(page)));
    paths.map(|path| (path.clone(), std::fs::read_to_string(path).unwrap().replace("\r\n", "\n"))).collect()
}

/// Returns each line in the `sh` blocks of `page` that calls Tribunal, with its arguments.
fn extract_commands(page: &str) -> Vec<(String, Vec<String>)> {
    let blocks = page.split("```sh\n").skip(1).map(|block| block.split("```").next().unwrap().replace("\\\n", " "));
    let parse_command = |line: &str| {
        let line = line.replace("cargo run -- ", "tribunal ");
        let arguments = shlex::split(&line)?.into_iter().skip_while(|argument| argument != "tribunal");
        let arguments: Vec<_> =
            arguments.take_while(|argument| !["|", ">", "&&"].contains(&argument.as_str())).collect();
        (arguments.len() > 1).then_some((line, arguments))
    };
    blocks.flat_map(|block| block.lines().filter_map(parse_command).collect::<Vec<_>>()).collect()
}

/// Creates an audited branch, with a ledger and the files that the pages use as examples.
fn create_example_project() -> Project {
    let project = Project::with_files(&[("app.py", "LIMIT = 1\n")]);
    project.commit_files(&[("app.py", "LIMIT = 2\n")]);
    project.write_file("examples/orders.patch", include_str!("../../../examples/orders.patch"));
    let row = serde_json::json!({
        "change": "12", "agentPersona": "security", "issueId": "0a1b2c3d", "outcome": "fixed",
        "filePath": "app.py", "lineRange": "L1", "severity": "MAJOR", "ruleId": "limit", "description": "Too high",
    });
    project.write_file("outcomes.jsonl", format!("{row}\n"));
    project.run_tribunal(&["ledger", "import", "outcomes.jsonl"]).assert_exit_code(0);
    project.run_tribunal(&["audit"]).assert_exit_code(0);
    project
}

#[test]
fn documented_commands_run_in_order() {
    let binary_directory = Path::new(env!("CARGO_BIN_EXE_tribunal")).parent().unwrap();
    let path = format!("{}:{}", binary_directory.display(), std::env::var("PATH").unwrap());
    let mut run_count = 0;
    let mut failures = Vec::new();
    for (page, text) in read_pages() {
        let project = std::cell::LazyCell::new(create_example_project);
        for (line, arguments) in extract_commands(&text) {
            // Parsing needs a dummy value for each shell variable.
            let arguments: Vec<_> = arguments
                .into_iter()
                .map(|argument| if argument.contains('$') { ".".into() } else { argument })
                .collect();
            if let Err(error) = tribunal::cli::Cli::try_parse_from(&arguments) {
                failures.push(format!("{}: {line}\n{error}", page.display()));
            } else if !arguments.iter().any(|argument| PARSE_ONLY_ARGUMENTS.contains(&argument.as_str())) {
                let run = CapturedOutput::from_command(
                    project.build_program_command("sh").env("PATH", &path).args(["-c", &line]),
                );
                run_count += 1;
                if ![0, 1, 3].contains(&run.exit_code) {
                    failures.push(format!("{}: {line}\n{}", page.display(), run.stderr));
                }
            }
        }
    }
    assert!(failures.is_empty() && run_count > 15, "{run_count} commands ran\n{}", failures.join("\n"));
}

#[test]
fn readme_example_matches_actual_output() {
    let readme = std::fs::read_to_string(get_repository_root().join("README.md")).unwrap().replace("\r\n", "\n");
    let documented_output = readme.split("```text\n").nth(1).unwrap().split("```").next().unwrap();
    let actual_output =
        create_example_project().run_tribunal(&["audit", "--diff", "examples/orders.patch"]).assert_exit_code(1).stdout;
    assert!(documented_output.lines().count() > 5);
    for line in documented_output.lines().filter(|line| *line != "…") {
        assert!(actual_output.lines().any(|actual_line| actual_line == line), "{line}\nis not in:\n{actual_output}");
    }
}

#[test]
fn links_resolve_to_files_and_headings() {
    let format_anchor = |heading: &str| {
        let heading = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        heading.replace(|character: char| !character.is_alphanumeric() && character != '-', "")
    };
    let mut broken_links = Vec::new();
    for (page, text) in read_pages() {
        let prose: String = text.split('`').step_by(2).collect();
        for link in
            prose.split("](").skip(1).filter_map(|rest| rest.split(')').next()).filter(|link| !link.contains(':'))
        {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_heading =
                |text: String| text.lines().any(|line| line.starts_with('#') && format_anchor(line) == heading);
            if !target.exists() || !heading.is_empty() && !std::fs::read_to_string(target).is_ok_and(has_heading) {
                broken_links.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert_eq!(broken_links, [""; 0]);
}

#[test]
fn each_security_promise_names_tests_that_exist() {
    let tests: String = list_source_files(&get_repository_root().join("tests/cli"))
        .iter()
        .map(|file| std::fs::read_to_string(file).unwrap())
        .collect();
    let page = std::fs::read_to_string(get_repository_root().join("docs/security.md")).unwrap();
    for promise in page.lines().filter(|line| line.starts_with("| ")).skip(1) {
        let test_names: Vec<_> = promise.rsplit(" | ").next().unwrap().split('`').skip(1).step_by(2).collect();
        let is_defined =
            |name: &&str| ["(", "<"].iter().any(|delimiter| tests.contains(&format!("fn {name}{delimiter}")));
        assert!(!test_names.is_empty() && test_names.iter().all(is_defined), "{promise}");
    }
}
