//! Real scanners' reports. `tests/live/scanners.sh` installs the scanners.

use serde_json::Value;

use super::run_consensus;
use crate::support::{CapturedOutput, Project};

const BASE_SOURCE: &str =
    "import subprocess\n\n\ndef pack(name):\n    subprocess.run('tar cf out.tar ' + name, shell=True)\n";
const ADDED_SOURCE: &str = "\n\ndef unpack(name):\n    subprocess.run('tar xf ' + name, shell=True)\n";
const JAVASCRIPT_SOURCE: &str = "export const run = (request) => eval(request.body);\n";
const SEMGREP_RULES: &str = r#"rules:
  - {id: shell-true, languages: [python], severity: ERROR, message: A command built from input runs in a shell,
     pattern: "subprocess.run(..., shell=True)", metadata: {cwe: ["CWE-78: OS Command Injection"]}}
"#;
const SCAN_SCRIPT: &str = r#"set -e; mkdir tribunal-results; cd tribunal-results; out=$PWD; cd ..
SEMGREP_SEND_METRICS=off semgrep scan -q --metrics off --disable-version-check --config rules.yml --sarif -o "$out/semgrep.sarif" .
bandit -q --exit-zero -r . -f sarif -o "$out/bandit.sarif"
for format in sarif rdjson; do
    ruff check --isolated --no-cache --exit-zero --select S --output-format $format . > "$out/ruff.$format"
done
eslint --no-config-lookup --rule 'no-eval: warn' -f "$1/@microsoft/eslint-formatter-sarif/sarif.js" -o "$out/eslint.sarif" .
eslint --no-config-lookup --rule 'no-eval: warn' -f "$1/eslint-formatter-rdjson/index.js" -o "$out/eslint.rdjson" .
"#;

#[test]
#[ignore = "needs Semgrep, Bandit, Ruff and ESLint"]
fn four_scanners_agree_on_the_new_defect_and_the_old_one_does_not_gate() {
    let project = Project::with_files(&[("tool.py", BASE_SOURCE), ("rules.yml", SEMGREP_RULES)]);
    project.commit_files(&[("tool.py", &[BASE_SOURCE, ADDED_SOURCE].concat()), ("web app.js", JAVASCRIPT_SOURCE)]);
    let modules = std::env::var("SCANNER_NODE_MODULES").unwrap();
    CapturedOutput::from_command(project.build_program_command("sh").args(["-c", SCAN_SCRIPT, "scans", &modules]))
        .assert_exit_code(0);

    let ruling = run_consensus(&project, &["--base", "main"]).assert_exit_code(1).parse_json();
    let describe_issue = |issue: &Value| {
        let votes = issue["findings"].as_array().unwrap().iter();
        let mut sources: Vec<_> = votes.map(|vote| vote["source"].as_str().unwrap()).collect();
        sources.sort_unstable();
        let disposition = issue["disposition"].as_str().unwrap();
        let path = issue["filePath"].as_str().unwrap();
        format!("{disposition} {path}:{} {}", issue["startLine"], sources.join(" "))
    };
    let issues = ruling["issues"].as_array().unwrap().iter().filter(|issue| issue["severity"] == "MAJOR");
    assert_eq!(
        issues.map(describe_issue).collect::<Vec<_>>(),
        [
            "block tool.py:9 bandit.sarif ruff.rdjson ruff.sarif semgrep.sarif",
            "note tool.py:5 bandit.sarif ruff.rdjson ruff.sarif semgrep.sarif",
            "note web app.js:1 eslint.rdjson eslint.sarif",
        ]
    );
    assert_eq!(ruling["concerns"], serde_json::json!([]));
}
