//! Data flow across functions and files: traces, anchors and bounds.

use serde_json::Value;

use crate::support::Project;

fn audit_security(base: &[(&str, &str)], head: &[(&str, &str)]) -> Value {
    let project = Project::with_files(base);
    project.commit_files(head);
    project.run_audit(&["--only", "security"]).parse_json()
}

pub fn list_gating_issues(ruling: &Value) -> Vec<&Value> {
    let issues = ruling["issues"].as_array().unwrap().iter();
    issues.filter(|issue| issue["disposition"] == "block" || issue["disposition"] == "elevate").collect()
}

const VIEW: &str = "from flask import request\nfrom shop.names import prepare\nfrom shop.shell import list_files\n\n\n\
                    def show():\n    return list_files(prepare(request.args['name']))\n";
const SHELL: &str = "import os\n\n\ndef list_files(name):\n    return os.system('ls ' + name)\n";

#[test]
fn an_edit_between_an_old_source_and_an_old_sink_is_reported_with_every_hop() {
    let quoting = "import shlex\n\n\ndef prepare(name):\n    return shlex.quote(name)\n";
    let base = [
        ("requirements.txt", "flask\n"),
        ("shop/views.py", VIEW),
        ("shop/shell.py", SHELL),
        ("shop/names.py", quoting),
    ];
    let project = Project::with_files(&base);
    project.commit_files(&[("shop/names.py", "import shlex\n\n\ndef prepare(name):\n    return name.lower()\n")]);

    let ruling = project.run_audit(&["--only", "security"]).assert_exit_code(1);
    assert_eq!(ruling.list_blocking_issues(), ["block command-injection shop/names.py:5"]);
    let json = ruling.parse_json();
    let hops = json["issues"][0]["relatedPlaces"].as_array().unwrap().iter();
    let hops: Vec<_> = hops.map(|hop| format!("{}:{}", hop["filePath"].as_str().unwrap(), hop["line"])).collect();
    let expected_hops = [
        "shop/views.py:7",
        "shop/names.py:4",
        "shop/names.py:5",
        "shop/views.py:7",
        "shop/shell.py:4",
        "shop/shell.py:5",
    ];
    assert_eq!(hops, expected_hops);

    let sarif = project.run_tribunal(&["audit", "--only", "security", "--format", "sarif"]).parse_json();
    let steps = &sarif["runs"][0]["results"][0]["codeFlows"][0]["threadFlows"][0]["locations"];
    assert_eq!(steps.as_array().unwrap().len(), expected_hops.len());
}

#[test]
fn a_flow_that_exceeds_the_call_limit_is_named_and_elevates() {
    let create_step = |index: usize| {
        let next = index + 1;
        (
            format!("chain/step{index}.py"),
            format!("from chain.step{next} import run{next}\n\n\ndef run{index}(value):\n    run{next}(value)\n"),
        )
    };
    let steps: Vec<_> = (0..40).map(create_step).collect();
    let mut files: Vec<_> = steps.iter().map(|(path, text)| (path.as_str(), text.as_str())).collect();
    files.push(("requirements.txt", "flask\n"));
    let project = Project::with_files(&files);
    let view =
        "from flask import request\nfrom chain.step0 import run0\n\n\ndef show():\n    run0(request.args['name'])\n";
    project.commit_files(&[("views.py", view)]);

    let output = project.run_audit(&["--only", "security"]).assert_exit_code(3);
    output.assert_output_contains("data flow analysis reached its limit at chain/step23.py:5");
}

#[test]
fn recursion_and_import_cycles_end_and_keep_their_flows() {
    let even = "import os\nfrom odd import visit_odd\n\n\ndef visit_even(text, depth):\n    if depth:\n        \
                return visit_odd('a' + text, depth - 1)\n    os.system('echo ' + text)\n";
    let odd = "from even import *\n\n\ndef visit_odd(text, depth):\n    return visit_even(text + 'b', depth)\n";
    let view = "from flask import request\nfrom odd import visit_odd\n\n\ndef show(depth):\n    visit_odd(request.args['text'], depth)\n";
    let ruling =
        audit_security(&[("requirements.txt", "flask\n"), ("even.py", even), ("odd.py", odd)], &[("views.py", view)]);
    assert_eq!(list_gating_issues(&ruling).len(), 1);
}

#[test]
fn a_removed_check_of_stored_data_elevates_unless_it_moves() {
    let check = "    if '..' in name:\n        raise ValueError(name)\n";
    let create_module = |check: &str| {
        format!("def read_report(bucket, row):\n    name = row.name\n{check}    return bucket.download(name)\n")
    };
    let base = [("requirements.txt", "flask\n"), ("reports.py", &*create_module(check))];
    let unchecked = create_module("");

    let ruling = audit_security(&base, &[("reports.py", &unchecked)]);
    let issues = list_gating_issues(&ruling);
    assert_eq!(
        (issues.len(), &issues[0]["disposition"], &issues[0]["ruleId"]),
        (1, &"elevate".into(), &"path-traversal".into())
    );

    let moved = format!("def create_report(name):\n{check}    return Report(name)\n");
    assert!(
        list_gating_issues(&audit_security(&base, &[("reports.py", &unchecked), ("models.py", &moved)])).is_empty()
    );
}
