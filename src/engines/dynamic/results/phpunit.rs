//! Parses the default output of PHPUnit, which names only the tests that did not pass.

use super::{TestResults, TestStatus, pattern, split_sections, sum_totals};

pub fn parse_output(output: &str) -> TestResults {
    let mut results = TestResults::default();
    if !output.contains(" by Sebastian Bergmann") {
        return results;
    }

    let list_heading = pattern!(r"(?m)^There (?:was|were) \d+ (.+?)s?:$");
    for (heading, list) in split_sections(output, list_heading, pattern!(r"(?m)^(?:--|ERRORS!|FAILURES!|OK\b.*)$")) {
        match &heading[1] {
            "failure" => record_failures(&mut results, list, TestStatus::Failed),
            "error" | "PHPUnit error" => record_failures(&mut results, list, TestStatus::Errored),
            _ => {}
        }
    }

    let test_count = sum_totals(pattern!(r"(?m)^(?:OK \(|Tests: )(\d+)(?: tests?)?, (?:\d+ a|A)ssertion"), output);
    let failure_count = sum_totals(pattern!(r", (?:Errors|Failures): (\d+)"), output);
    results.skipped_total = sum_totals(pattern!(r", (?:Skipped|Incomplete): (\d+)"), output);
    results.unnamed_pass_count = test_count.saturating_sub(failure_count + results.skipped_total);
    // The last line of progress has no percentage, or a lower one, if `stopOnFailure` ended the run.
    results.may_stop_early = failure_count > 0 && !output.contains("(100%)");
    results
}

/// Records each numbered entry of `list`. The values of a data set are not part of a test's name.
fn record_failures(results: &mut TestResults, list: &str, status: TestStatus) {
    let heading = pattern!(
        r#"(?m)^\d+\) (([\w\\]+)(?:::(\w+))?(?: with data set (?:#\d+|".*?")|#\d+|@.+? with data)?)(?: .*)?$"#
    );
    for (captures, details) in split_sections(list, heading, pattern!(r"\z")) {
        let test = results.record_test(&captures[1], captures.get(3).map_or("", |method| method.as_str()), status);
        test.output = details.to_owned();

        let file_suffix = format!("{}.php", captures[2].rsplit('\\').next().unwrap_or_default());
        let mut frame_paths = details.lines().filter_map(|line| Some(line.rsplit_once(':')?.0));
        if let Some(path) = frame_paths.rfind(|path| path.ends_with(&file_suffix)) {
            test.set_file(path);
        }
    }
}
