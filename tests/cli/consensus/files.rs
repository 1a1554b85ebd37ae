use serde_json::json;

use super::{
    build_finding, build_injection, build_verdict, create_results_project, merge_fields, run_consensus, run_on_reports,
};

#[test]
fn encoding_and_spelling_variants_give_the_same_ruling() {
    let canonical = build_verdict("Sécurité", 0.95, &[build_injection("CRITICAL")]);
    let expected = run_on_reports(std::slice::from_ref(&canonical)).assert_exit_code(1).stdout;
    let text = format!("{canonical:#}");
    let to_utf16 =
        |to_bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{text}").encode_utf16().flat_map(to_bytes).collect::<Vec<_>>();
    let replace_text = |from: &str, to: &str| {
        assert!(text.contains(from), "{from}");
        text.replace(from, to).into_bytes()
    };
    let variants = [
        format!("\u{feff}{text}").into_bytes(),
        to_utf16(u16::to_le_bytes),
        to_utf16(u16::to_be_bytes),
        replace_text("\n", "\r\n"),
        format!("Here is my review.\n\n```json\n{text}\n```\n").into_bytes(),
        replace_text("REQUEST_CHANGES", "request changes"),
        replace_text("CRITICAL", "Critical"),
        replace_text("L42-L48", "42-48"),
        replace_text("L42-L48", "Lines 42 - 48"),
        replace_text("L42-L48", "L42–L48"),
        replace_text("src/user.ts", "./src/user.ts"),
        replace_text("src/user.ts", r"src\\user.ts"),
        merge_fields(canonical, json!({"model": "any", "usage": "12 tokens"})).to_string().into_bytes(),
    ];
    for bytes in variants {
        let project = create_results_project(&[]);
        project.write_file("tribunal-results/0.json", &bytes);
        assert_eq!(run_consensus(&project, &[]).stdout, expected, "{}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn invalid_verdict_file_is_reported_and_elevates() {
    let approval = build_verdict("a", 0.9, &[]);
    let build_variant = |fields| merge_fields(approval.clone(), fields).to_string();
    for (content, expected_message) in [
        (String::new(), "the file is empty"),
        (approval.to_string()[..30].to_owned(), "expected JSON"),
        (build_variant(json!({"verdict": "LGTM"})), "`verdict`: expected one of"),
        (build_variant(json!({"confidenceScore": 90})), "`confidenceScore`: expected a number from 0 to 1"),
        (json!({"verdict": "APPROVE", "findings": []}).to_string(), "`agentPersona` is missing"),
        (json!({"findings": [build_injection("MINOR")]}).to_string(), "`agentPersona` is missing"),
        (
            json!({"findings": [{"file": "a", "severity": "spicy", "message": "m"}]}).to_string(),
            "`findings[0].severity`",
        ),
        (json!({"version": "1.0.0", "runs": [{}]}).to_string(), "expected SARIF 2.1.0"),
        (json!({"version": "2.1.0", "runs": []}).to_string(), "at least one run"),
        (json!({"diagnostics": [{"location": {}}]}).to_string(), "`diagnostics[0].message` is missing"),
        (json!([{"filePath": "a.js", "messages": []}]).to_string(), "SARIF, rdjson"),
        ("[".repeat(100_000), "expected JSON"),
    ] {
        let project = create_results_project(std::slice::from_ref(&approval));
        project.write_file("tribunal-results/other.json", content);
        run_consensus(&project, &[])
            .assert_exit_code(3)
            .assert_output_contains("other.json is not a valid verdict")
            .assert_output_contains(expected_message);
    }
}

#[test]
fn finding_without_a_location_counts_as_a_vote() {
    let run = run_on_reports(&[build_verdict(
        "a",
        0.95,
        &[build_finding("N/A:N/A", "CRITICAL", "design", "Tokens never expire")],
    )]);
    assert_eq!(run.assert_exit_code(1).list_blocking_issues(), ["block design :null"]);
}
