//! Real test runners in the sandbox. `tests/live/running.sh` installs them.

use std::path::PathBuf;

use serde_json::json;

use super::reproduction::{get_fact, write_external_verdict};
use crate::support::{CapturedOutput, Project};

/// A source file with one function. `BODY` in `template` is replaced by a correct, buggy or looping expression.
struct SourceTemplate<'a> {
    path: &'a str,
    template: &'a str,
    infinite_loop: &'a str,
}

const PYTHON: SourceTemplate = SourceTemplate {
    path: "src/shop/__init__.py",
    template: "def double(n):\n    return BODY\n",
    infinite_loop: "sum(iter(int, 1))",
};
const NODE: SourceTemplate =
    SourceTemplate { path: "shop.js", template: "exports.double = (n) => BODY;\n", infinite_loop: "{ for (;;); }" };
const RUST: SourceTemplate = SourceTemplate {
    path: "src/lib.rs",
    template: "pub fn double(n: u32) -> u32 { BODY }\n",
    infinite_loop: "loop {}",
};
const GO: SourceTemplate = SourceTemplate {
    path: "shop.go",
    template: "package shop\n\nfunc Double(n int) int { return BODY }\n",
    infinite_loop: "func() int { for {} }()",
};
const CARGO_MANIFEST: (&str, &str) =
    ("Cargo.toml", "[package]\nname = \"shop\"\nversion = \"0.1.0\"\nedition = \"2021\"\n");

fn get_runner_path(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("TRIBUNAL_RUNNERS").expect("run tests/live/run")).join(name)
}

fn run_audit(project: &Project, command: &str, extra_arguments: &[&str]) -> CapturedOutput {
    let mut audit = project.build_command(&["audit", "--format", "json", "--test-command", command]);
    let rustup = std::env::var_os("RUSTUP_HOME").map_or(std::env::home_dir().unwrap().join(".rustup"), PathBuf::from);
    CapturedOutput::from_command(audit.args(extra_arguments).env("RUSTUP_HOME", rustup))
}

fn create_project(source: &SourceTemplate, files: &[(&str, &str)]) -> Project {
    let correct_source = source.template.replace("BODY", "n * 2");
    Project::with_files(&[files, &[(source.path, &correct_source), (".gitignore", ".venv\nnode_modules\n")]].concat())
}

/// Asserts that a harmless change is approved although the test `old` fails on both sides, and that a buggy
/// change is blocked with `test_name`.
fn assert_regression_detected(project: &Project, source: &SourceTemplate, command: &str, test_name: &str) {
    project.write_file(source.path, source.template.replace("BODY", "n + n"));
    run_audit(project, command, &[]).assert_exit_code(0).assert_output_contains("also fail on base");
    project.write_file(source.path, source.template.replace("BODY", "n + 2"));
    run_audit(project, command, &[])
        .assert_exit_code(1)
        .assert_output_contains(&format!("{test_name}` passes on base and fails on head"));
}

fn assert_hang_reported(project: &Project, source: &SourceTemplate, command: &str, timeout_seconds: &str, name: &str) {
    project.write_file(source.path, source.template.replace("BODY", source.infinite_loop));
    run_audit(project, command, &["--test-timeout", timeout_seconds])
        .assert_exit_code(1)
        .assert_output_contains("did not finish on head")
        .assert_output_contains(name);
}

#[test]
#[ignore = "needs bubblewrap and pytest: run tests/live/run"]
fn imports_python_copy_instead_of_editable_checkout() {
    let tests = "import unittest\nfrom shop import double\n\nclass T(unittest.TestCase):\n    def test_three(self):\n        self.assertEqual(double(3), 6)\n    def test_two(self):\n        self.assertEqual(double(2), 4)\n    def test_old(self):\n        self.fail()\n";
    let project = create_project(&PYTHON, &[("tests/test_shop.py", tests)]);
    CapturedOutput::from_command(project.build_program_command("python3").args([
        "-m",
        "venv",
        "--without-pip",
        ".venv",
    ]))
    .assert_exit_code(0);
    let site_packages = CapturedOutput::from_command(
        project.build_program_command("sh").args(["-c", "echo .venv/lib/*/site-packages"]),
    )
    .stdout;
    project.write_file(
        format!("{}/shop.pth", site_packages.trim()),
        format!("{}/src\n", project.get_root_directory().display()),
    );
    CapturedOutput::from_command(
        project.build_program_command("cp").arg("-R").arg(get_runner_path("python/.")).arg(site_packages.trim()),
    )
    .assert_exit_code(0);
    assert_regression_detected(&project, &PYTHON, "python -m pytest -q", "tests/test_shop.py::T::test_three");
    assert_regression_detected(&project, &PYTHON, "python -m unittest discover tests", "T.test_three");
    assert_regression_detected(&project, &PYTHON, "python -m pytest --junitxml=/tmp/r.xml >/dev/null", "T.test_three");
    assert_hang_reported(&project, &PYTHON, "python -m pytest -q", "8", "T::test_three");
}

#[test]
#[ignore = "needs bubblewrap and pytest: run tests/live/run"]
fn confirms_pytest_reproduction_and_fix_but_not_crash() {
    let tests = "from shop import double\n\ndef test_two():\n    assert double(2) == 4\n";
    let project = create_project(&PYTHON, &[("tests/test_shop.py", tests)]);
    project.write_file(PYTHON.path, PYTHON.template.replace("BODY", "n + 2"));
    let packages = get_runner_path("python").display().to_string();
    let pytest = format!("PYTHONPATH=src:{packages} python3 -m pytest");
    let audit_with_reproduction = |call: &str| {
        let content = format!("import shop\n\ndef test_five():\n    assert {call} == 10, 'five is not doubled'\n");
        let test = json!({
            "filePath": "tests/test_five.py", "content": content, "command": format!("{pytest} tests/test_five.py"),
            "expectedFailure": "five is not doubled",
        });
        let fix = "    return n * 2";
        write_external_verdict(
            &project,
            json!({ "filePath": PYTHON.path, "lineRange": "L2", "reproduction": test, "replacementCode": fix }),
        );
        run_audit(&project, &pytest, &["--sandbox-read", &packages])
    };
    let run = audit_with_reproduction("shop.double(5)").assert_exit_code(1);
    assert!(get_fact(&run, "reproduced")["output"].as_str().unwrap().contains("assert 7 == 10"));
    assert_eq!(get_fact(&run, "fix-applies")["testsPass"], true);
    audit_with_reproduction("shop.duoble(5)")
        .assert_exit_code(3)
        .assert_output_contains("for a reason other than the expected one");
}

#[test]
#[ignore = "needs bubblewrap and node: run tests/live/run"]
fn detects_regression_with_node_runners() {
    let tests = "const { equal } = require('assert');\nconst { double } = require('../shop.js');\nit('two', () => equal(double(2), 4));\nit('three', () => equal(double(3), 6));\nit('old', () => equal(1, 2));\n";
    let node_tests = format!("const {{ it }} = require('node:test');\n{tests}");
    let config = "export default { test: { globals: true, dir: 'test' } };\n";
    let files = [
        ("test/a.test.js", tests),
        ("own/test.js", &node_tests),
        ("package.json", "{}"),
        ("vitest.config.mjs", config),
    ];
    let project = create_project(&NODE, &files);
    CapturedOutput::from_command(
        project.build_program_command("cp").arg("-R").arg(get_runner_path("node/node_modules")).arg("."),
    )
    .assert_exit_code(0);
    for command in [
        "jest --roots test",
        "vitest run",
        "mocha",
        "node --test own/test.js",
        "node --test --test-reporter=spec own/test.js",
    ] {
        assert_regression_detected(&project, &NODE, command, "three");
    }
    project.write_file(NODE.path, NODE.template.replace("BODY", "n + n"));
    for command in [
        "jest --roots test -t nothing",
        "jest --passWithNoTests nothing",
        "vitest run -t nothing",
        "vitest run --passWithNoTests nothing",
        "mocha -g nothing",
    ] {
        run_audit(&project, command, &[]).assert_exit_code(3).assert_output_contains("without running a test");
    }
    assert_hang_reported(&project, &NODE, "node --test own/test.js", "4", "`two`");
}

#[test]
#[ignore = "needs bubblewrap and node: run tests/live/run"]
fn detects_node_assertion_failure_behind_pipe() {
    let check = "require('assert').equal(require('./shop.js').double(3), 6);\n";
    let manifest = r#"{"scripts": {"test": "node check.js | tee log"}}"#;
    let project = create_project(&NODE, &[("check.js", check), ("package.json", manifest)]);
    for (body, direct_status) in [("n + n", 0), ("n + 2", 1)] {
        project.write_file(NODE.path, NODE.template.replace("BODY", body));
        run_audit(&project, "node check.js | tee log", &[]).assert_exit_code(direct_status);
        // Inside a package script, a pass and a silent failure look the same.
        run_audit(&project, "npm test", &[]).assert_exit_code(3);
    }
}

#[test]
#[ignore = "needs bubblewrap: run tests/live/run"]
fn detects_regression_with_cargo() {
    let tests = "#[test] fn two() { assert_eq!(shop::double(2), 4) }\n#[test] fn three() { assert_eq!(shop::double(3), 6) }\n#[test] fn old() { panic!() }\n";
    let project = create_project(&RUST, &[CARGO_MANIFEST, ("tests/math.rs", tests)]);
    assert_regression_detected(&project, &RUST, "cargo test --no-fail-fast", "math::three");
    project.write_file(RUST.path, RUST.template.replace("BODY", "missing(n)"));
    run_audit(&project, "cargo test", &[]).assert_exit_code(1).assert_output_contains("cannot find function");
    assert_hang_reported(&project, &RUST, "cargo test", "10", "math::three");
}

#[test]
#[ignore = "needs bubblewrap: run tests/live/run"]
fn elevates_weakened_inline_rust_test() {
    let library = "pub fn double(n: u32) -> u32 { n * 2 }\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn three() { assert_eq!(super::double(3), 6) }\n}\n";
    let project = Project::with_files(&[CARGO_MANIFEST, ("src/lib.rs", library)]);
    project.write_file("src/lib.rs", library.replace("n * 2", "n + 2").replace(", 6", ", 5"));
    run_audit(&project, "cargo test --lib", &[])
        .assert_exit_code(3)
        .assert_output_contains("As written on base, `shop::tests::three` fails");
}

#[test]
#[ignore = "needs bubblewrap and go: run tests/live/run"]
fn detects_regression_with_go() {
    let tests = "package shop\n\nimport \"testing\"\n\nfunc TestThree(t *testing.T) { if Double(3) != 6 { t.Error(\"not six\") } }\nfunc TestTwo(t *testing.T) { Double(2) }\nfunc TestOld(t *testing.T) { t.Fail() }\n";
    let project = create_project(&GO, &[("go.mod", "module shop\n"), ("shop_test.go", tests)]);
    assert_regression_detected(&project, &GO, "go test ./...", "shop.TestThree");
}
