//! Product code whose path suggests a test, an example or documentation.

use super::INJECTION;
use crate::support::Project;

const JAVASCRIPT: &str =
    "export default function find(req, res) {\n  db.query(`SELECT * FROM t WHERE a = '${req.query.a}'`);\n}\n";
const GO: &str = "package samples\n\nimport \"net/http\"\n\nfunc Find(w http.ResponseWriter, r *http.Request) {\n\t\
                  db.Query(\"SELECT * FROM t WHERE a = \" + r.FormValue(\"a\"))\n}\n";
const RUBY: &str = "class LabController < ApplicationController\n  def show\n    `ping #{params[:host]}`\n  end\nend\n";
const JAVA: &str = "package lab.samples;\n\npublic class Finder {\n  void find(HttpServletRequest request) throws Exception {\n    \
                    Runtime.getRuntime().exec(\"ping \" + request.getParameter(\"host\"));\n  }\n}\n";
const RUST: &str = "pub fn connect() {\n    reqwest::Client::builder().danger_accept_invalid_certs(true);\n}\n";

/// A vulnerable file, and the product files that lead to it.
type ImportCase = (&'static str, &'static str, &'static [(&'static str, &'static str)]);

const IMPORT_CASES: &[ImportCase] = &[
    ("cup/fixtures/api.py", INJECTION, &[("main.py", "from cup.fixtures import (\n    api,\n)\n")]),
    ("src/cup/spec/api.py", INJECTION, &[("src/cup/app.py", "from .spec.api import find\n")]),
    ("demo/api.py", INJECTION, &[("urls.py", "include('demo.urls')\n"), ("demo/urls.py", "from . import api\n")]),
    ("demo/api.py", INJECTION, &[("Procfile", "web: gunicorn demo.api:app\n")]),
    ("docs/find.ts", JAVASCRIPT, &[("main.ts", "import find from './docs/find.js';\n")]),
    ("src/samples/index.js", JAVASCRIPT, &[("server.js", "const find = require('@/samples');\n")]),
    (
        "src/fixtures/find.ts",
        JAVASCRIPT,
        &[
            ("tsconfig.json", r#"{"compilerOptions": {"paths": {"@games/*": ["./src/fixtures/*"]}}}"#),
            ("src/main.ts", "import find from '@games/find';\n"),
        ],
    ),
    ("internal/samples/find.go", GO, &[("main.go", "package main\n\nimport \"example.com/lab/internal/samples\"\n")]),
    ("samples/lab.rb", RUBY, &[("server.rb", "require_relative 'samples/lab'\n")]),
    ("src/lab/samples/Finder.java", JAVA, &[("src/lab/Main.java", "import lab.samples.Finder;\n\nclass Main {}\n")]),
    (
        "samples/src/main/java/lab/samples/Finder.java",
        JAVA,
        &[("web/src/main/java/Main.java", "import lab.samples.*;\n")],
    ),
    ("packages/demo/src/index.ts", JAVASCRIPT, &[("web/main.ts", "import find from '@lab/demo';\n")]),
    (
        "web/fixtures/find.js",
        JAVASCRIPT,
        &[("web/App.vue", "<script>\nimport find from './fixtures/find';\n</script>\n")],
    ),
    ("demo/api.py", INJECTION, &[("compose.yaml", "services:\n  web:\n    command: uvicorn demo.api:app\n")]),
    ("src/samples/mod.rs", RUST, &[("src/main.rs", "mod samples;\n")]),
];

#[track_caller]
fn assert_blocks_in(project: &Project, path: &str) {
    let blocks = project.run_audit(&[]).list_blocking_issues();
    assert!(blocks.iter().any(|block| block.contains(path)), "{path}: {blocks:?}");
}

#[test]
fn a_file_that_unchanged_product_code_imports_is_reviewed() {
    for (path, text, importers) in IMPORT_CASES {
        let project = Project::with_files(importers);
        project.commit_files(&[(path, text)]);
        assert_blocks_in(&project, path);
    }
}

#[test]
fn the_same_file_is_not_product_code_without_an_importer() {
    let project = Project::with_files(&[("main.py", "import json\n"), ("main.js", "import 'find';\n")]);
    for (path, text, _) in IMPORT_CASES {
        project.write_file(path, text);
    }
    project.run_audit(&[]).assert_exit_code(0);
}

#[test]
fn importing_an_old_fixture_brings_its_defects_into_the_product() {
    let project = Project::with_files(&[("tests/fixtures/view.py", INJECTION)]);
    project.commit_files(&[("main.py", "from tests.fixtures.view import find\n")]);
    assert_blocks_in(&project, "tests/fixtures/view.py");
    assert_eq!(project.run_audit(&[]).parse_json()["changedFiles"], 1);
}

#[test]
fn a_defect_that_was_in_the_product_already_is_not_reported_again() {
    let project =
        Project::with_files(&[("cup/fixtures/view.py", INJECTION), ("main.py", "import cup.fixtures.view\n")]);
    project.commit_files(&[("jobs.py", "import cup.fixtures.view\n")]);
    project.run_audit(&[]).assert_exit_code(0);
    project.commit_files(&[("cup/fixtures/view.py", &format!("{INJECTION}\nLIMIT = 3\n"))]);
    project.run_audit(&[]).assert_exit_code(0);
}

#[test]
fn importing_a_test_framework_does_not_exempt_an_imported_file() {
    let disguised = format!("import pytest\n{INJECTION}");
    let importer = ("main.py", "from exams.tests import view\n");
    let project = Project::with_files(&[]);
    project.commit_files(&[importer, ("exams/tests/view.py", &disguised)]);
    assert_blocks_in(&project, "exams/tests/view.py");

    let project = Project::with_files(&[importer, ("exams/tests/view.py", "LIMIT = 3\n")]);
    project.commit_files(&[("exams/tests/view.py", &disguised)]);
    assert_blocks_in(&project, "exams/tests/view.py");
}

#[test]
fn words_of_test_frameworks_do_not_exempt_a_file_with_an_unchanged_importer() {
    let cases = [
        (
            "db/ping_test.py",
            "def test_connection():\n    pass  # not pytest\n",
            INJECTION,
            ("main.py", "import db.ping_test\n"),
        ),
        ("src/ab_test.rs", "#[test]\nfn splits() {}\n", RUST, ("src/main.rs", "mod ab_test;\n")),
        (
            "lib/spec/find.js",
            "require('node:assert');\ndescribe(item);\n",
            JAVASCRIPT,
            ("main.js", "require('./lib/spec/find');\n"),
        ),
    ];
    for (path, old_text, defect, importer) in cases {
        let project = Project::with_files(&[(path, old_text), importer]);
        project.commit_files(&[(path, &format!("{old_text}{defect}"))]);
        assert_blocks_in(&project, path);
    }
}

#[test]
fn a_file_that_a_framework_loads_is_reviewed() {
    let files = [
        ("pages/api/test.js", JAVASCRIPT),
        ("src/app/api/demo/route.ts", JAVASCRIPT),
        ("app/controllers/samples/lab_controller.rb", RUBY),
        ("app/controllers/test_results_controller.rb", RUBY),
        ("shop/split_test.py", INJECTION),
        ("server/test_config.go", GO),
        ("docs/pages/api/search.js", JAVASCRIPT),
        ("demo/src/main/java/lab/Finder.java", &JAVA.replace("public class", "@RestController\npublic class")),
        ("app/services/test_case_search.rb", &RUBY.replace("LabController", "TestCaseSearch")),
    ];
    for (path, text) in files {
        let project = Project::with_files(&[]);
        project.commit_files(&[(path, text)]);
        assert_blocks_in(&project, path);
    }
}

#[test]
fn what_only_tests_and_their_tools_load_stays_test_code() {
    let project = Project::with_files(&[
        ("main.py", "import helpers\n# from tests import helpers\n"),
        ("tests/test_main.py", "from tests import helpers\n\ndef test_main():\n    assert helpers\n"),
        ("jest.config.js", "require('./test/setup');\n"),
        ("src/lib.rs", "#[cfg(test)]\nmod fixtures;\n#[cfg(test)]\nmod test_server;\n"),
    ]);
    project.commit_files(&[
        ("tests/helpers.py", INJECTION),
        ("shop/view_test.py", &format!("import pytest\n{INJECTION}")),
        ("test/setup.js", JAVASCRIPT),
        ("pages/api/__tests__/stub.js", JAVASCRIPT),
        ("src/fixtures/mod.rs", RUST),
        ("src/test_server.rs", RUST),
        ("src/integrationTest/java/Finder.java", JAVA),
        ("server/find_test.go", GO),
    ]);
    project.run_audit(&[]).assert_exit_code(0);
}

#[test]
fn a_template_that_a_framework_renders_is_not_test_data() {
    let template = "<%= raw params[:name] %>\n";
    for (path, expected_status) in [("app/views/tests/show.erb", 1), ("mail/ab_test.erb", 1), ("test/views/a.erb", 0)] {
        let project = Project::with_files(&[]);
        project.write_file(path, template);
        assert_eq!(project.run_audit(&[]).exit_code, expected_status, "{path}");
    }
}

#[cfg(unix)]
#[test]
fn a_symbolic_link_from_the_product_to_test_code_elevates() {
    for (link, target) in [("view.py", "tests/view.py"), ("shop", "tests")] {
        let project = Project::with_files(&[("tests/view.py", INJECTION)]);
        std::os::unix::fs::symlink(target, project.get_root_directory().join(link)).unwrap();
        project.run_audit(&[]).assert_exit_code(3).assert_output_contains("makes product code of");
    }
}
