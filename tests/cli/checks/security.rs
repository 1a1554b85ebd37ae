//! End-to-end tests of data flow analysis. The cases for each rule are the examples in its file.

use crate::support::{CapturedOutput, Project};

fn audit_edit(path: &str, base: &str, head: &str) -> CapturedOutput {
    let project = Project::with_files(&[(path, base)]);
    project.commit_files(&[(path, head)]);
    project.run_audit(&["--only", "security"])
}

/// Returns the issues for a change that fills the empty file at `path` with `code`.
fn list_issues(path: &str, code: &str) -> Vec<String> {
    audit_edit(path, "", code).list_visible_issues()
}

const SEARCH_HANDLER: &str = "\
def run(command):
    return os.popen(command).read()

def search():
    word = request.args['word']
    command = 'grep ' + word
    return run(command)
";

#[test]
fn prints_data_flow_trace() {
    let project = Project::with_files(&[]);
    project.commit_files(&[("search.py", SEARCH_HANDLER)]);
    assert_eq!(
        project.run_audit(&[]).assert_exit_code(1).list_blocking_issues(),
        ["block command-injection search.py:2"]
    );
    let run = project
        .run_tribunal(&["audit"])
        .assert_output_contains("search.py:5")
        .assert_output_contains("comes from `request.args['word']`");
    run.assert_output_contains("search.py:6").assert_output_contains("flows into `command`");
}

#[test]
fn blocks_new_source_that_reaches_existing_sink() {
    let base = SEARCH_HANDLER.replace("request.args['word']", "'error'");
    assert_eq!(
        audit_edit("search.py", &base, SEARCH_HANDLER).assert_exit_code(1).list_visible_issues(),
        ["block command-injection search.py:5"]
    );
}

#[test]
fn ignores_existing_defect() {
    let head = format!("import os\n\n{}", SEARCH_HANDLER.replace("grep ", "grep -i "));
    assert_eq!(audit_edit("search.py", SEARCH_HANDLER, &head).assert_exit_code(0).list_visible_issues(), [""; 0]);
}

#[test]
fn blocks_removed_sanitizer_or_guard_and_ignores_added_one() {
    let quoted = SEARCH_HANDLER.replace("+ word", "+ shlex.quote(word)");
    let guarded =
        SEARCH_HANDLER.replace("    command =", "    if not word.isalnum():\n        abort(400)\n    command =");
    for (safe, changed_line) in [(quoted, 6), (guarded, 5)] {
        assert_eq!(
            audit_edit("search.py", &safe, SEARCH_HANDLER).list_visible_issues(),
            [format!("block command-injection search.py:{changed_line}")]
        );
        assert_eq!(audit_edit("search.py", SEARCH_HANDLER, &safe).list_visible_issues(), [""; 0]);
    }
}

#[test]
fn downgrades_flow_through_unknown_call_and_ignores_it_as_a_fix() {
    let wrapped = SEARCH_HANDLER.replace("+ word", "+ prepare(word)");
    let guarded =
        SEARCH_HANDLER.replace("    command =", "    if not is_valid_word(word):\n        abort(400)\n    command =");
    for (uncertain, disposition) in [(wrapped, "note"), (guarded, "elevate")] {
        assert_eq!(list_issues("search.py", &uncertain), [format!("{disposition} command-injection search.py:2")]);
        assert_eq!(audit_edit("search.py", SEARCH_HANDLER, &uncertain).list_visible_issues(), [""; 0]);
    }
}

#[test]
fn elevates_removed_sanitizer_without_sink() {
    let base = "export function cell(text) {\n  return wrap(escapeHtml(text));\n}\n";
    let run = audit_edit("cell.js", base, &base.replace("escapeHtml(text)", "text")).assert_exit_code(3);
    assert_eq!(
        run.assert_output_contains("removes `escapeHtml` from `text`").list_visible_issues(),
        ["elevate cross-site-scripting cell.js:2"]
    );
}

#[test]
fn elevates_risks_that_may_be_intended() {
    let fetch_handler = "app.get('/', async (req, res) => res.json(await fetch(req.query.url)));\n";
    assert_eq!(list_issues("a.js", fetch_handler), ["elevate request-forgery a.js:1"]);
    assert_eq!(
        list_issues("a.js", "app.get('/', (req, res) => res.redirect(req.query.url));\n"),
        ["elevate open-redirect a.js:1"]
    );
    assert_eq!(
        list_issues("a.js", "const token = Math.random();\nuser.token = token;\n"),
        ["elevate weak-randomness a.js:1"]
    );
}

#[test]
fn taints_only_string_fields_of_deserialized_input() {
    let code = "\
struct Search { name: String, age: u32 }
async fn find(Query(search): Query<Search>) {
    sqlx::query(&format!(\"SELECT * FROM users WHERE age = {}\", search.age));
    sqlx::query(&format!(\"SELECT * FROM users WHERE name = '{}'\", search.name));
}
";
    assert_eq!(list_issues("users.rs", code), ["block sql-injection users.rs:4"]);
}

#[test]
fn downgrades_path_traversal_from_single_route_segment() {
    let build_route = |variable| format!("@app.route('/files/<{variable}>')\ndef file(name):\n    open(ROOT + name)\n");
    assert_eq!(list_issues("files.py", &build_route("name")), ["note path-traversal files.py:3"]);
    assert_eq!(list_issues("files.py", &build_route("path:name")), ["block path-traversal files.py:3"]);
}

#[test]
fn taints_only_the_request_url() {
    let build_source = |url| format!("export function f(req) {{\n  eval(new URL({url}).searchParams.get('a'));\n}}\n");
    assert_eq!(list_issues("a.js", &build_source("req.url")), ["block code-injection a.js:2"]);
    assert_eq!(list_issues("a.js", &build_source("process.env.DATABASE_URL")), [""; 0]);
}

#[test]
fn downgrades_tooling_and_ignores_tests_and_vendored_code() {
    let source = "def pack(name):\n    os.system('tar czf out.tgz ' + name)\n";
    assert_eq!(list_issues("app/pack.py", source), ["block command-injection app/pack.py:2"]);
    assert_eq!(list_issues("scripts/pack.py", source), ["note command-injection scripts/pack.py:2"]);
    for path in ["api_spec.py", "email.template.py"] {
        assert_eq!(list_issues(path, source), [format!("block command-injection {path}:2")]);
    }
    assert_eq!(list_issues("tests/pack.py", source), [""; 0]);
    assert_eq!(list_issues("vendor/pack.py", source), [""; 0]);
}

#[test]
fn downgrades_minified_code_but_not_whitespace_padded_code() {
    let build_line = |padding: &str| format!("{}eval(req.query.a);\n", padding.repeat(1000));
    assert_eq!(list_issues("a.js", &build_line("f();")), ["note code-injection a.js:1"]);
    assert_eq!(list_issues("a.js", &build_line("    ")), ["block code-injection a.js:1"]);
}

#[test]
fn handles_crlf_and_byte_order_mark() {
    let windows_source = format!("\u{feff}{}", SEARCH_HANDLER.replace('\n', "\r\n"));
    assert_eq!(list_issues("search.py", &windows_source), ["block command-injection search.py:2"]);
}

#[test]
fn elevates_file_that_exceeds_nesting_limit() {
    for (path, open, close) in [("deep.js", "[", "]"), ("deep.py", "f(", ")"), ("deep.rb", "(", ")")] {
        let run = audit_edit(path, "", &format!("x = {}1{}\n", open.repeat(100_000), close.repeat(100_000)))
            .assert_exit_code(3);
        assert!(
            run.list_skipped_files("unreviewed").iter().any(|entry| entry.starts_with(path) && entry.contains("nests")),
            "{run:?}"
        );
    }
}

#[test]
fn finds_sink_after_long_or_deeply_nested_code() {
    let branches: String =
        (0..300).map(|index| format!("    elif kind == {index}:\n        step_{index}()\n")).collect();
    let long_source =
        format!("def f(kind):\n    if kind:\n        pass\n{branches}    else:\n        eval(request.data)\n");
    assert_eq!(list_issues("long.py", &long_source), ["block code-injection long.py:605"]);
    let nested_source = format!("{}eval(req.body.a);\n{}", "for (const a of b) {\n".repeat(200), "}\n".repeat(200));
    assert_eq!(list_issues("deep.js", &nested_source), ["block code-injection deep.js:201"]);
}

#[test]
fn does_not_block_enum_request_parameter() {
    let is_blocked = |parameter: &str| {
        let query = "jdbcTemplate.queryForList(\"select * from a where b = '\" + it.name() + \"'\")";
        let source = format!("class A {{\n  @GetMapping Object f({parameter} it) {{\n    return {query};\n  }}\n}}\n");
        list_issues("A.java", &format!("{source}record Filter(String name) {{}}\n"))
            .iter()
            .any(|issue| issue.starts_with("block"))
    };
    assert!(!is_blocked("@RequestParam Status"));
    assert!(is_blocked("@RequestBody Filter"));
}
