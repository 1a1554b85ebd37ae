use std::process::Stdio;

use serde_json::{Value, json};

use super::{build_finding, build_injection, merge_fields, to_json_lines};
use crate::support::{CapturedOutput, Project};

fn build_row(change: &str, outcome: &str) -> Value {
    merge_fields(build_injection("MAJOR"), json!({"change": change, "agentPersona": "security", "outcome": outcome}))
}

fn run_ledger(project: &Project, arguments: &[&str]) -> CapturedOutput {
    CapturedOutput::from_command(project.build_command(&["ledger"]).args(arguments).args(["--ledger", "ledger.db"]))
}

fn export_rows(project: &Project) -> Vec<Value> {
    run_ledger(project, &["export"])
        .assert_exit_code(0)
        .stdout
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

fn create_project_with_rows(rows: impl AsRef<[u8]>) -> Project {
    let project = Project::without_repository();
    project.write_file("rows.jsonl", rows);
    project
}

fn generate_rows(count: usize) -> String {
    let build_numbered_row = |line: usize| {
        let finding = build_finding(&format!("a.py:L{line}"), "MAJOR", "rule", "Wrong");
        merge_fields(finding, json!({"change": line / 10, "agentPersona": "a", "outcome": "fixed"}))
    };
    to_json_lines((1..=count).map(build_numbered_row))
}

#[test]
fn import_is_idempotent_and_round_trips_an_export() {
    let row_without_finding = json!({"change": 7, "agentPersona": "performance"});
    let project = create_project_with_rows(to_json_lines([
        build_row("7", "fixed"),
        build_row("8", "unanswered"),
        row_without_finding,
    ]));
    run_ledger(&project, &["import", "rows.jsonl"]).assert_exit_code(0).assert_output_contains("3 new or changed");
    let export = run_ledger(&project, &["export"]).stdout;
    run_ledger(&project, &["import", "rows.jsonl"]).assert_exit_code(0).assert_output_contains("0 new or changed");
    project.write_file("export.jsonl", &export);
    run_ledger(&project, &["import", "export.jsonl"]).assert_exit_code(0).assert_output_contains("0 new or changed");
    let other_project = create_project_with_rows(&export);
    run_ledger(&other_project, &["import", "rows.jsonl"]).assert_exit_code(0);
    assert_eq!([&project, &other_project].map(|project| run_ledger(project, &["export"]).stdout), [export.as_str(); 2]);
}

#[test]
fn imports_rows_with_bom_crlf_or_utf16() {
    let expected = to_json_lines([build_row("7", "fixed"), build_row("8", "refuted")]);
    let windows_text = format!("\u{feff}{}", expected.replace('\n', "\r\n\r\n").replace("fixed", "Fixed"));
    let utf16: Vec<u8> = windows_text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let [expected, variants @ ..] = [expected.into_bytes(), windows_text.into_bytes(), utf16].map(|bytes| {
        let project = create_project_with_rows(bytes);
        run_ledger(&project, &["import", "rows.jsonl"]).assert_exit_code(0).assert_output_contains("2 new");
        export_rows(&project)
    });
    assert_eq!(variants, [expected.clone(), expected]);
}

#[test]
fn reports_an_invalid_line_and_imports_nothing() {
    let project = create_project_with_rows(to_json_lines([build_row("7", "fixed")]));
    run_ledger(&project, &["import", "rows.jsonl"]).assert_exit_code(0);
    project.write_file("rows.jsonl", to_json_lines([build_row("8", "fixed"), build_row("9", "wontfix")]));
    run_ledger(&project, &["import", "rows.jsonl"])
        .assert_exit_code(2)
        .assert_output_contains("line 2")
        .assert_output_contains("`outcome`")
        .assert_output_contains("declined");
    assert_eq!(export_rows(&project).len(), 1);
}

#[test]
fn human_mark_takes_precedence_over_a_later_import() {
    let project = create_project_with_rows(to_json_lines([merge_fields(
        build_row("7", "fixed"),
        json!({"issueId": "1a2b3c4d"}),
    )]));
    run_ledger(&project, &["import", "rows.jsonl"]).assert_exit_code(0);
    run_ledger(&project, &["mark", "7", "ffffffff", "refuted"])
        .assert_exit_code(2)
        .assert_output_contains("no finding `ffffffff`");
    run_ledger(&project, &["mark", "7", "1a2b3c4d", "refuted", "--reason", "It is bound"]).assert_exit_code(0);
    run_ledger(&project, &["import", "rows.jsonl"]).assert_exit_code(0);
    run_ledger(&project, &["miss", "7", "The cache is never cleared"]).assert_exit_code(0);
    let rows = export_rows(&project);
    assert_eq!([&rows[0]["outcome"], &rows[0]["outranked"][0]["outcome"]], ["refuted", "fixed"]);
    assert_eq!(rows[1]["miss"]["description"], "The cache is never cleared");
}

#[test]
fn concurrent_imports_store_each_row_once() {
    let project = create_project_with_rows(generate_rows(500));
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| run_ledger(&project, &["import", "rows.jsonl"]).assert_exit_code(0));
        }
    });
    assert_eq!(export_rows(&project).len(), 500);
}

#[test]
fn killed_import_is_atomic_and_can_be_retried() {
    let project = create_project_with_rows(to_json_lines([build_row("earlier", "fixed")]));
    run_ledger(&project, &["import", "rows.jsonl"]).assert_exit_code(0);
    project.write_file("rows.jsonl", generate_rows(3000));
    let mut import = project.build_command(&["ledger", "import", "rows.jsonl", "--ledger", "ledger.db"]);
    let mut import = import.stdout(Stdio::null()).spawn().unwrap();
    // The journal exists only while a transaction is writing.
    while !project.get_root_directory().join("ledger.db-journal").exists() && import.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    import.kill().unwrap();
    import.wait().unwrap();
    assert!([1, 3001].contains(&export_rows(&project).len()));
    run_ledger(&project, &["import", "rows.jsonl"]).assert_exit_code(0);
    assert_eq!(export_rows(&project).len(), 3001);
}

#[test]
fn rejects_a_foreign_file_or_a_newer_ledger() {
    let project = create_project_with_rows(to_json_lines([build_row("7", "fixed")]));
    let path = project.get_root_directory().join("ledger.db");
    run_ledger(&project, &["export"]).assert_exit_code(2).assert_output_contains("there is no ledger");
    project.write_file("ledger.db", "Some notes that are not a database");
    run_ledger(&project, &["import", "rows.jsonl"]).assert_exit_code(2).assert_output_contains("not a Tribunal ledger");
    assert_eq!(project.read_file("ledger.db"), "Some notes that are not a database");
    std::fs::remove_file(&path).unwrap();
    run_ledger(&project, &["import", "rows.jsonl"]).assert_exit_code(0);
    rusqlite::Connection::open(&path).unwrap().pragma_update(None, "user_version", 99).unwrap();
    run_ledger(&project, &["import", "rows.jsonl"]).assert_exit_code(2).assert_output_contains("later release");
}

#[test]
fn masks_secrets_before_storing_a_finding() {
    let token = ["ghp", "R7xQ2mVb9LkT4sWn8YcD1fHj6ZpA3uEg5NoB"].join("_");
    let project = create_project_with_rows(to_json_lines([merge_fields(
        build_row("7", "fixed"),
        json!({"description": format!("Revoke {token}")}),
    )]));
    run_ledger(&project, &["import", "rows.jsonl"]).assert_exit_code(0);
    let stored = std::fs::read(project.get_root_directory().join("ledger.db")).unwrap();
    let stored = String::from_utf8_lossy(&stored);
    assert!(stored.contains("Revoke") && !stored.contains(&token));
}

#[test]
fn calibrate_overwrites_only_a_calibration() {
    let project = create_project_with_rows(generate_rows(3));
    run_ledger(&project, &["import", "rows.jsonl"]).assert_exit_code(0);
    let run_calibrate = |path| project.run_tribunal(&["calibrate", "--ledger", "ledger.db", "--out", path]);
    for path in ["ledger.db", "rows.jsonl"] {
        run_calibrate(path).assert_exit_code(2).assert_output_contains("refusing to overwrite");
    }
    assert_eq!(project.read_file("rows.jsonl"), generate_rows(3));
    assert_eq!(export_rows(&project).len(), 3);
    run_calibrate("calibration.json").assert_exit_code(0);
    run_calibrate("calibration.json").assert_exit_code(0);
}

#[cfg(unix)]
#[test]
fn rejects_an_import_over_the_size_limit() {
    let project = Project::without_repository();
    for source in ["/dev/zero", "-"] {
        let mut command = project.build_command(&["ledger", "import", source, "--ledger", "ledger.db"]);
        CapturedOutput::from_command(command.stdin(std::fs::File::open("/dev/zero").unwrap()))
            .assert_exit_code(2)
            .assert_output_contains("size limit of 256 MiB");
    }
}

#[test]
fn imports_utf16_rows_from_standard_input() {
    let rows = format!("\u{feff}{}", generate_rows(2));
    let project = create_project_with_rows(rows.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    let input = std::fs::File::open(project.get_root_directory().join("rows.jsonl")).unwrap();
    CapturedOutput::from_command(
        project.build_command(&["ledger", "import", "-", "--ledger", "ledger.db"]).stdin(input),
    )
    .assert_exit_code(0)
    .assert_output_contains("2 rows");
}
