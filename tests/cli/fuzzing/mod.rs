//! Feeds mutated input to each parser, which may reject it but must not panic or violate its invariants.

mod mutation;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use tribunal::change::Change;
use tribunal::config::Config;
use tribunal::engines::checks::{Example, RuleSet};
use tribunal::engines::task::{AuditContext, Permissions, ReviewTask};
use tribunal::record::{ConsensusInput, Thresholds, VerdictFile};
use tribunal::report::Format;
use tribunal::{consensus, ledger, text, verdict};

use self::mutation::run_fuzzer;

const PATCHES: [&str; 2] = [
    include_str!("../../../examples/orders.patch"),
    "From 1 Mon Sep 17 00:00:00 2001\nSubject: [PATCH] Move\n\n---\ndiff --git a/a b.py \"b/\\303\\251.py\"\n\
     old mode 100644\nnew mode 100755\nrename from a b.py\nrename to \"\\303\\251.py\"\n--- a/a b.py\t\n\
     +++ \"b/\\303\\251.py\"\n@@ -1,2 +1,2 @@\n a\n-b\n+c\n\\ No newline at end of file\n@@ -9 +9,0 @@\n-d\n\
     diff --git a/x.png b/x.png\nindex 1..2 100644\nBinary files a/x.png and b/x.png differ\n-- \n2.47.0\n",
];

const VERDICTS: [(&str, &str); 4] = [
    (
        "agent.json",
        r#"```json
{"agentPersona": "security", "verdict": "request_changes", "confidenceScore": 0.9, "findings": [
 {"filePath": ".\\src/a.py", "lineRange": "L42–L48", "severity": "critical", "ruleId": "sql-injection", "cwe": "CWE-89",
  "description": "The `name` reaches the query.", "quote": "run(q)", "suggestedFix": "Bind it."},
 {"filePath": "N/A", "lineRange": 7, "severity": "MAJOR", "ruleId": "", "description": "The name reaches the query"}]}
```"#,
    ),
    ("other.json", r#"{"findings": [{"file": "a.py", "line": 3, "severity": "warning", "message": "A race"}]}"#),
    (
        "scan.sarif",
        r#"{"version": "2.1.0", "runs": [{"tool": {"driver": {"name": "scan", "rules": [{"id": "r",
 "properties": {"tags": ["CWE-78"], "security-severity": "9.1"}}]}}, "results": [{"ruleId": "r", "ruleIndex": 0,
 "level": "error", "message": {"text": "Shell {0}", "arguments": ["x"]}, "locations": [{"physicalLocation":
 {"artifactLocation": {"uri": "file:///src/a%20b.py"}, "region": {"startLine": 2, "endLine": 3}}}]}]}]}"#,
    ),
    (
        "lint.rdjsonl",
        r#"{"message": "Unused", "severity": "ERROR", "location": {"path": "a.py", "range": {"start": {"line": 1}}}}"#,
    ),
];

const LEDGER: &str = r#"{"change": 7, "agentPersona": "a", "filePath": "a.py", "lineRange": "L1", "severity": "MAJOR", "ruleId": "r", "description": "A race", "outcome": "Fixed", "score": 0.5, "at": "2026-03-01"}
{"change": 7, "agentPersona": "b", "usage": {"cost": 0.1, "milliseconds": 20}}
{"change": 7, "ruling": {"verdict": "APPROVE", "mergeScore": 0.9}}
{"change": 7, "miss": {"description": "A leak", "at": "2026-03-02T10:00:00Z"}}
"#;

const POLICY: [(&str, &str); 4] = [
    (
        ".tribunal/config.toml",
        "[panel]\npersonas = [\"security\"]\ntimeout-seconds = 9\n[paths]\nexclude = [\"/a/*\"]\n",
    ),
    (".tribunal/personas/own.md", "---\nextends: security\npaths: [\"db/**\"]\ncommand: run 'a b'\n---\nLook.\n"),
    (".tribunal/rules/own.yaml", include_str!("../../../tribunal/rules/command-injection.yaml")),
    (".tribunal/rules/own.yaml", include_str!("../../../tribunal/rules/committed-token.yaml")),
];

#[test]
fn patch_parser_handles_mutated_input() {
    run_fuzzer(&PATCHES, 500, |patch, mutation| {
        if let Ok(change) = Change::from_patch(None, None, mutation.apply_to(patch).as_bytes()) {
            assert_eq!(change.format_diff().is_empty(), change.files.is_empty());
        }
    });
}

#[test]
fn mutated_verdicts_render_in_every_format() {
    run_fuzzer(&VERDICTS, 300, |(name, text), mutation| {
        let Ok(verdicts) = verdict::parse_verdicts(name, mutation.apply_to(text).as_bytes()) else { return };
        let finding_count: usize = verdicts.iter().map(|verdict| verdict.findings.len()).sum();
        let verdict_files =
            verdicts.into_iter().map(|verdict| VerdictFile { source: name.to_string(), verdict }).collect();
        let ruling = consensus::compute_ruling(
            &ConsensusInput { verdict_files, ..ConsensusInput::default() },
            &Thresholds::default(),
            None,
        );
        assert_eq!(ruling.issues.iter().map(|issue| issue.findings.len()).sum::<usize>(), finding_count);
        <Format as clap::ValueEnum>::value_variants().iter().for_each(|format| drop(format.render_ruling(&ruling)));
    });
}

#[test]
fn mutated_ledger_rows_render_a_scorecard() {
    use ledger::scorecard::{Period, Scorecard};
    run_fuzzer(&[LEDGER], 300, |rows, mutation| {
        let Ok(entries) = ledger::jsonl::parse_entries("rows", &mutation.apply_to(rows)) else { return };
        let mut database = ledger::Ledger::open_or_create(":memory:".as_ref()).unwrap();
        database.record_entries(&entries).unwrap();
        let histories = database.list_histories().unwrap();
        ledger::jsonl::parse_entries("export", &ledger::jsonl::format_histories(&histories)).unwrap();
        let scorecard = Scorecard::from_histories(&histories, Period::default());
        assert!(!tribunal::report::scorecard::ScorecardFormat::Html.render(&scorecard).contains("NaN"));
    });
}

#[test]
fn mutated_config_loads_or_fails_with_a_hint() {
    run_fuzzer(&POLICY, 60, |(path, text), mutation| {
        let change = Change::from_texts([(*path, mutation.apply_to(text).as_str())], []);
        let loaded = Config::load(&change.base, None).map_err(Into::into).and_then(|config| RuleSet::load(&config));
        assert!(loaded.err().is_none_or(|failure| !failure.get_hint().is_empty()));
    });
}

/// The rules' examples hold every format that the checks read: source, lock files, OpenAPI, protobuf, migrations.
#[test]
fn checks_complete_on_mutated_files() {
    let config = Config::load(&Change::from_texts([], []).base, None).unwrap();
    let checks = RuleSet::load_with_examples(&config).unwrap();
    let examples = checks.rules().iter().flat_map(|rule| rule.examples.fires.iter().chain(&rule.examples.silent));
    run_fuzzer(&examples.collect::<Vec<&Example>>(), 300, |example, mutation| {
        let head: BTreeMap<_, _> =
            example.head.iter().map(|(path, text)| (path.clone(), mutation.apply_to(text))).collect();
        let [base, head] = [&example.base, &head]
            .map(|side| example.unchanged.iter().chain(side).map(|(path, text)| (path.as_str(), text.as_str())));
        let context =
            AuditContext::new(Change::from_texts(base, head), config.clone(), Permissions::default(), PathBuf::new());
        for persona in &config.personas {
            let files = context.change.files.clone();
            let persona = Arc::clone(persona);
            let review = checks.run_review(&ReviewTask {
                context: Arc::clone(&context),
                persona,
                files,
                previous_findings: Vec::new(),
            });
            assert!(!review.coverage.failed, "{:?}", review.coverage);
        }
    });
}

#[test]
fn mutated_test_output_has_bounded_counts() {
    let fixtures = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/runners")).unwrap();
    let mut outputs: Vec<_> = fixtures.map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap()).collect();
    outputs.sort();
    run_fuzzer(&outputs, 500, |output, mutation| {
        let output =
            tribunal::engines::dynamic::results::normalize_output(&mutation.apply_to(output), "/project".as_ref());
        let results = tribunal::engines::dynamic::results::TestResults::parse_output(&output, || vec![output.clone()]);
        assert!(results.count_passed() + results.iter_failures().count() <= output.len());
    });
}

#[test]
fn masking_and_escaping_hold_on_mutated_text() {
    let key = format!("-----BEGIN {0}-----\n{1}\n{1}\n-----END {0}-----", "PRIVATE KEY", "MIIq7Rk2WzT9mBv4".repeat(4));
    let samples =
        [key, "url = 'db://app:q7Rk2WzT9mBv@host'\npassword: \"4HdX8cLp3YfN\" <!-- tribunal:x --> `@all`".into()];
    run_fuzzer(&samples, 1000, |sample, mutation| {
        let text = mutation.apply_to(sample);
        assert_eq!(text::mask_secrets(&text).matches('\n').count(), text.matches('\n').count());
        for escaped in
            [text::escape_markdown(&text), text::escape_table_cell(&text), text::format_code_block("", &text)]
        {
            assert!(!escaped.contains("<!-- tribunal") && !escaped.contains('\u{1b}'), "{escaped}");
        }
    });
}
