//! Syntax errors in the changed lines.

use crate::support::Project;

#[test]
fn elevates_syntax_error_on_changed_line() {
    let project = Project::with_files(&[("a.py", "x = 1\n")]);
    project.write_file("a.py", "x = 1\ny = = 2\n");
    project.run_audit(&[]).assert_exit_code(3).assert_output_contains("does not parse at line 2");
}

#[test]
fn elevates_deleted_bracket() {
    let project = Project::with_files(&[("a.js", "function f() {\n  g();\n}\nf();\n")]);
    project.write_file("a.js", "function f() {\n  g();\nf();\n");
    project.run_audit(&[]).assert_exit_code(3).assert_output_contains("does not parse");
}

#[test]
fn ignores_preexisting_errors_and_invalid_fixtures() {
    let project = Project::with_files(&[("a.js", "a();\nb(1 2);\n")]);
    project.write_file("a.js", "first();\nsecond();\na();\nb(1 2);\n");
    project.write_file("tests/fixtures/bad.js", "b(1 2);\n");
    project.run_audit(&[]).assert_exit_code(0).assert_output_contains("No tests ran");
}

#[test]
fn reviews_edits_outside_an_invalid_statement_and_elevates_edits_inside_it() {
    let source =
        "function a() {\n  b = (c |> {d: [\n    first,\n    second,\n    %;\n}\n\nfunction z(req) {\n  f(1);\n}\n";
    let audit_edit = |old_text: &str, new_text: &str| {
        let project = Project::with_files(&[("a.js", source)]);
        project.write_file("a.js", source.replace(old_text, new_text));
        project.run_audit(&[])
    };

    audit_edit("f(1)", "f(2)").assert_exit_code(0);
    audit_edit("f(1)", "eval(req.query.code)").assert_exit_code(1);
    audit_edit("second", "third").assert_exit_code(3).assert_output_contains("does not parse at lines 2-5");
    audit_edit("    second,\n", "").assert_exit_code(3).assert_output_contains("does not parse at lines 2-4");
}
