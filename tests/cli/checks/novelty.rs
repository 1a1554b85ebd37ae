//! Only the defects that a change introduces are reported.

use crate::support::Project;

const VULNERABLE_CODE: &str = "\
def find():
    name = request.args['name']
    cursor.execute(\"SELECT * FROM users WHERE name = '\" + name + \"'\")
";
const SAFE_CODE: &str = "\
def find():
    name = 'guest'
    cursor.execute(\"SELECT * FROM users WHERE name = '\" + name + \"'\")
";
const UNRELATED_CODE: &str = "def one():\n    return 1\n\n\ndef two():\n    return 2\n\n\n";

/// Returns the security reviewer's issues for a change from `base` to `head`. Empty content deletes a file.
fn list_issues(base: &[(&str, &str)], head: &[(&str, &str)]) -> Vec<String> {
    let project = Project::with_files(base);
    project.commit_files(head);
    for (path, _) in head.iter().filter(|(_, content)| content.is_empty()) {
        project.run_git(&["rm", "-q", path]);
    }
    project.run_audit(&["--only", "security"]).list_visible_issues()
}

#[test]
fn ignores_existing_defect_after_refactoring() {
    let indented: String = VULNERABLE_CODE.lines().map(|line| format!("    {line}\n")).collect();
    for (refactoring, head) in [
        ("moved down", format!("{UNRELATED_CODE}{VULNERABLE_CODE}")),
        ("re-indented", format!("if ENABLED:\n{indented}")),
        ("moved into a class", format!("class Users:\n{indented}")),
        ("renamed", VULNERABLE_CODE.replace("find", "lookup").replace("name ", "login ")),
        ("reformatted", VULNERABLE_CODE.replace("execute(", "execute(\n        ").replace("\")\n", "\",\n    )\n")),
        ("edited in place", VULNERABLE_CODE.replace("SELECT *", "SELECT id, name")),
        ("converted to CRLF", VULNERABLE_CODE.replace('\n', "\r\n") + "x = 1\r\n"),
    ] {
        assert_eq!(list_issues(&[("users.py", VULNERABLE_CODE)], &[("users.py", &head)]), [""; 0], "{refactoring}");
    }
}

#[test]
fn ignores_defect_moved_to_another_file() {
    assert_eq!(
        list_issues(&[("users.py", VULNERABLE_CODE)], &[("users.py", ""), ("people.py", VULNERABLE_CODE)]),
        [""; 0]
    );
    let padded = format!("{UNRELATED_CODE}{VULNERABLE_CODE}");
    assert_eq!(
        list_issues(&[("users.py", &padded)], &[("users.py", UNRELATED_CODE), ("people.py", VULNERABLE_CODE)]),
        [""; 0]
    );
}

#[test]
fn reports_copied_defect() {
    assert_eq!(
        list_issues(&[("users.py", VULNERABLE_CODE)], &[("people.py", VULNERABLE_CODE)]),
        ["block sql-injection people.py:3"]
    );
    let duplicated = format!("{VULNERABLE_CODE}\n\n{}", VULNERABLE_CODE.replace("find", "again"));
    assert_eq!(
        list_issues(&[("users.py", VULNERABLE_CODE)], &[("users.py", &duplicated)]),
        ["block sql-injection users.py:8"]
    );
}

#[test]
fn reports_new_source_for_existing_sink() {
    assert_eq!(
        list_issues(&[("users.py", SAFE_CODE)], &[("users.py", VULNERABLE_CODE)]),
        ["block sql-injection users.py:2"]
    );
}

#[test]
fn reports_copy_beside_an_unchanged_original() {
    let handler = "app.get('/a', (req, res) => {\n  eval(req.query.code);\n});\n";
    let query_loop =
        "def load(ids):\n    for id in ids:\n        cursor.execute('SELECT * FROM a WHERE id = %s', [id])\n";
    for (path, original, copy, expected_issue) in [
        ("a.js", handler, handler.replace("/a", "/b"), "block code-injection a.js:5"),
        ("a.py", query_loop, query_loop.replace("load", "reload"), "elevate query-in-loop a.py:6"),
    ] {
        let project = Project::with_files(&[(path, original)]);
        project.commit_files(&[(path, &format!("{original}{copy}"))]);
        assert_eq!(project.run_audit(&[]).list_visible_issues(), [expected_issue]);
    }
}

#[test]
fn reports_new_defect_when_another_route_is_fixed() {
    let build_routes = |first: &str, second: &str| {
        format!(
            "app.get('/a', (req, res) => {{\n  {first};\n}});\n\napp.get('/b', (req, res) => {{\n  {second};\n}});\n"
        )
    };
    let base = build_routes("db.query('SELECT * FROM a WHERE id = ' + req.query.id)", "res.end()");
    let head = build_routes("res.sendStatus(204)", "db.query(`DELETE FROM b WHERE name = '${req.body.name}'`)");
    assert_eq!(list_issues(&[("app.js", &base)], &[("app.js", &head)]), ["block sql-injection app.js:6"]);
}

#[test]
fn ignores_tests_and_downgrades_examples_to_notes() {
    let test_code = format!("import pytest\n{VULNERABLE_CODE}");
    for (path, code) in [("tests/users.py", VULNERABLE_CODE), ("users_test.py", &test_code)] {
        assert_eq!(list_issues(&[], &[(path, code)]), [""; 0], "{path}");
    }
    for path in ["examples/users.py", "docs/users.py"] {
        assert_eq!(list_issues(&[], &[(path, VULNERABLE_CODE)]), [format!("note sql-injection {path}:3")]);
    }
    let rust_test_module = "#[cfg(test)]\nmod tests {\n    fn f() { builder.danger_accept_invalid_certs(true); }\n}\n";
    assert_eq!(list_issues(&[], &[("src/lib.rs", rust_test_module)]), [""; 0]);
}

#[test]
fn reports_defect_moved_from_tests_to_product_code() {
    let head = [("tests/users.py", ""), ("users.py", VULNERABLE_CODE)];
    assert_eq!(list_issues(&[("tests/users.py", VULNERABLE_CODE)], &head), ["block sql-injection users.py:3"]);
}
