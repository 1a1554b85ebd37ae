//! `tribunal-ignore` comments.

use crate::support::{CapturedOutput, Project};

const SINK: &str = "cursor.execute(\"SELECT * FROM users WHERE name = '\" + name + \"'\")";

fn build_handler(source: &str, body: &str) -> String {
    format!("def find():\n    name = {source}\n    {}\n", body.replace("SINK", SINK).replace('\n', "\n    "))
}

/// Audits a change that assigns request input to `name`, and replaces `base_body` with `head_body`.
fn audit_change(base_body: &str, head_body: &str) -> CapturedOutput {
    let project = Project::with_files(&[("users.py", &build_handler("'guest'", base_body))]);
    project.commit_files(&[("users.py", &build_handler("request.args['name']", head_body))]);
    project.run_audit(&[])
}

#[test]
fn suppresses_finding_with_merged_comment_and_prints_notice() {
    for body in [
        "SINK  # tribunal-ignore: sql-injection",
        "# tribunal-ignore: sql-injection the proxy allows letters only\nSINK",
        "# tribunal-ignore: call-in-loop, sql-injection\nSINK",
    ] {
        audit_change(body, body).assert_exit_code(0).assert_output_contains("A comment suppresses `sql-injection`");
    }
}

#[test]
fn ignores_suppression_added_by_the_change() {
    for head_body in ["SINK  # tribunal-ignore: sql-injection", "# tribunal-ignore: sql-injection\nSINK"] {
        audit_change("SINK", head_body).assert_exit_code(1).assert_output_contains("takes effect once it is merged");
    }
}

#[test]
fn does_not_suppress_other_rules_or_lines() {
    for body in [
        "SINK  # tribunal-ignore",
        "SINK  # tribunal-ignore: call-in-loop",
        "SINK  # tribunal-ignore: call-in-loop unlike this, sql-injection",
        "# tribunal-ignore: sql-injection\nx = 1\nSINK",
        "x = 1  # tribunal-ignore: sql-injection\nSINK",
    ] {
        audit_change(body, body).assert_exit_code(1);
    }
}

#[test]
fn does_not_suppress_code_inserted_below_existing_comment() {
    audit_change("# tribunal-ignore: sql-injection\nx = 1", "# tribunal-ignore: sql-injection\nSINK\nx = 1")
        .assert_exit_code(1);
}
