//! Parses the output of `dotnet test`, with VSTest or Microsoft.Testing.Platform, and its TRX reports.

use roxmltree::Document;

use super::{TestResults, TestStatus, pattern, split_sections, sum_totals};

pub fn parse_output(output: &str) -> TestResults {
    let mut results = TestResults::default();
    let (heading, pass_totals, skip_totals) = if output.contains("Test run summary: ") {
        (
            pattern!(r"(?m)^(passed|failed|skipped) (?:\(canceled\) )?(.+?)(?: \((?:\d+[a-z]+ ?)+\))?$"),
            pattern!(r"(?m)^  succeeded: (\d+)$"),
            pattern!(r"(?m)^  skipped: (\d+)$"),
        )
    } else if output.contains(" test files matched the specified pattern") {
        (
            pattern!(r"(?m)^  (Passed|Failed|Skipped) (.+?)(?: \[[<\d][\w <]*\])?$"),
            pattern!(r"(?m)(?:^ +|! +- Failed: +\d+, )Passed: +(\d+)"),
            pattern!(r"(?m)(?:^ +|, )Skipped: +(\d+)"),
        )
    } else {
        return results;
    };

    let terminator = pattern!(r"(?m)^(?:(?:Passed|Failed)! |Results File: |Test [Rr]un |\S+\.dll \()");
    for (captures, body) in split_sections(output, heading, terminator) {
        let (_, [outcome, name]) = captures.extract();
        // A build reports its own failures in this form, and only a test has a duration.
        let has_duration = !captures[0].ends_with(name);
        if has_duration || outcome.eq_ignore_ascii_case("skipped") || body.starts_with("  Error Message:") {
            record_result(&mut results, name, outcome, body);
        }
    }
    results.record_pass_total(pass_totals, output);
    results.skipped_total = sum_totals(skip_totals, output);
    results
}

/// Returns empty results when `report` is not TRX.
pub fn parse_report(report: &str) -> TestResults {
    let mut results = TestResults::default();
    let Some(Ok(document)) = report.contains("<UnitTestResult").then(|| Document::parse(report.trim_start())) else {
        return results;
    };
    for element in document.descendants().filter(|node| node.has_tag_name("UnitTestResult")) {
        let Some((name, outcome)) = element.attribute("testName").zip(element.attribute("outcome")) else { continue };
        let details =
            element.descendants().filter(|node| node.has_tag_name("Message") || node.has_tag_name("StackTrace"));
        let lines: Vec<_> = details.filter_map(|node| node.text()).collect();
        record_result(&mut results, name, outcome, &lines.join("\n"));
    }
    results
}

fn record_result(results: &mut TestResults, name: &str, outcome: &str, details: &str) {
    let status = match outcome.to_lowercase().as_str() {
        "passed" => TestStatus::Passed,
        "skipped" | "notexecuted" | "inconclusive" => TestStatus::Skipped,
        "failed" | "timeout" => TestStatus::Failed,
        _ => TestStatus::Errored,
    };
    let method = name.split('(').next().and_then(|qualified| qualified.trim_end().rsplit('.').next());
    let test = results.record_test(name, method.filter(|method| !method.is_empty()).unwrap_or(name), status);
    if status.is_failure() {
        test.output = details.to_owned();
    }
}
