//! Parses the console output of Gradle's test tasks, which by default names only the failures.

use super::{MAX_TEST_COUNT, TestResults, TestStatus, get_group, pattern, split_sections};

pub fn parse_output(output: &str) -> TestResults {
    let mut results = TestResults::default();
    if !output.contains("> Task :") {
        return results;
    }

    let heading = pattern!(r"(?m)^([^\s>].* > (.+)) (PASSED|FAILED|SKIPPED)$");
    for (captures, body) in split_sections(output, heading, pattern!(r"(?m)^\S")) {
        let (_, [name, display_name, status_word]) = captures.extract();
        let status = match status_word {
            "PASSED" => TestStatus::Passed,
            "SKIPPED" => TestStatus::Skipped,
            _ => TestStatus::Failed,
        };
        let title = display_name.split(['[', '(']).find(|part| !part.is_empty()).unwrap_or(display_name);
        results.record_test(name, title, status).output = body.into();
    }

    // A task prints its totals only if it has a failure.
    let mut pass_count: usize = 0;
    for totals in pattern!(r"(?m)^(\d+) tests? completed, (\d+) failed(?:, (\d+) skipped)?").captures_iter(output) {
        let [completed, failed, skipped] =
            [1, 2, 3].map(|index| get_group(&totals, index).and_then(|count| count.parse().ok()).unwrap_or(0_usize));
        pass_count = pass_count.saturating_add(completed.saturating_sub(failed).saturating_sub(skipped));
    }
    results.unnamed_pass_count = pass_count.min(MAX_TEST_COUNT).saturating_sub(results.count_named_passes());
    results
}
