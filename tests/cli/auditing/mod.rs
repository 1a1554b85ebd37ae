//! The audit itself: where a change comes from, which reviewers run, the results directory and the reports.

mod file_types;
mod main_path;
mod panel;
mod patches;
mod policy;
mod product_code;
mod reports;
mod results;
mod setup;
mod sources;
#[cfg(unix)]
mod terminal;

/// A Flask view with a SQL injection on line 4.
const INJECTION: &str = "from flask import request\n\ndef find(cursor):\n    \
                         cursor.execute(\"SELECT * FROM users WHERE name = '%s'\" % request.args['name'])\n";

/// The same view, parameterised.
const SAFE: &str = "from flask import request\n\ndef find(cursor):\n    \
                    cursor.execute(\"SELECT * FROM users WHERE name = %s\", (request.args['name'],))\n";

fn blocked_at(path: &str, line: u32) -> Vec<String> {
    vec![format!("block sql-injection {path}:{line}")]
}

/// A token in GitHub's format, assembled so that the source holds none.
fn token() -> String {
    format!("ghp_{}{}", "k3Vq9ZtB7mXw2LrP8d", "Nf5HsJ1yGc6TeA4uQo")
}

/// Another agent's verdict with one finding.
fn outside_verdict(finding: serde_json::Value) -> String {
    let mut whole = serde_json::json!({ "filePath": "", "lineRange": "", "severity": "CRITICAL", "ruleId": "auth", "description": "No access check" });
    whole.as_object_mut().unwrap().extend(finding.as_object().unwrap().clone());
    serde_json::json!({ "agentPersona": "Security Audit Agent", "verdict": "REQUEST_CHANGES", "confidenceScore": 0.94, "findings": [whole] }).to_string()
}
