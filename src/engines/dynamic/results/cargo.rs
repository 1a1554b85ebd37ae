//! Parses the output of `cargo test` and cargo-nextest.

use super::{TestResults, TestStatus, get_group, pattern, split_sections};

pub fn parse_output(output: &str) -> TestResults {
    if output.contains("Nextest run ID") {
        return parse_nextest(output);
    }
    let mut results = TestResults::default();
    if !output.contains("\nrunning ") {
        return results;
    }
    // Each test binary has one section. With `--quiet`, cargo omits the name of the binary.
    let heading = pattern!(
        r"(?m)^(?: +(?:Running (?:unittests )?(\S+) \(.*[/\\](\w+)-\w+(?:\.exe)?\)|Doc-tests \S+)\n)?\nrunning \d+ tests?$"
    );
    for (heading, body) in split_sections(output, heading, pattern!(r"(?m)^test result: ")) {
        parse_binary_section(&mut results, &heading, body);
    }
    results.may_stop_early = output.contains("error: test failed") && !output.contains(" failed:\n");
    results.record_pass_total(pattern!(r"(?m)^test result: \w+\. (\d+) passed"), output);
    results
}

/// Adds the tests of one test binary to `results`. `heading` captures its source path and its name.
fn parse_binary_section(results: &mut TestResults, heading: &regex::Captures, body: &str) {
    let integration_test_path = get_group(heading, 1).filter(|path| path.starts_with("tests/"));
    let binary_name = get_group(heading, 2);
    let mut record_result = |name: &str, status, details: &str| {
        // The name of a doctest includes its line number, which an edit above it changes.
        let name = name.trim_end_matches(" - should panic").split(" (line ").next().unwrap_or(name);
        let full_name = binary_name.map_or(name.to_owned(), |binary_name| format!("{binary_name}::{name}"));
        let test = results.record_test(&full_name, get_title(name), status);
        test.output.push_str(details);

        let panic_location = pattern!(r"panicked at ([^/\s][^:]*):").captures(details);
        if let Some(path) = integration_test_path.or(panic_location.and_then(|captures| get_group(&captures, 1))) {
            test.set_file(path);
        }
    };

    let (progress, failures) = body.split_once("\nfailures:\n").unwrap_or((body, ""));
    let test_line = pattern!(r"(?m)^test (.+?) (?:\.\.\. (ok$|FAILED|ignored|$)|has been running for over)");
    for captures in test_line.captures_iter(progress) {
        let status = match get_group(&captures, 2) {
            Some("ok") => TestStatus::Passed,
            Some("FAILED") => TestStatus::Failed,
            Some("ignored") => TestStatus::Skipped,
            _ => TestStatus::Unfinished,
        };
        record_result(&captures[1], status, "");
    }

    let failure_heading = pattern!(r"(?m)^---- (.+) stdout ----$");
    for (captures, details) in
        split_sections(failures, failure_heading, pattern!(r"(?m)^(?:failures:$|note: run with)"))
    {
        record_result(&captures[1], TestStatus::Failed, details);
    }
}

/// Returns the last segment of the qualified test `name`.
fn get_title(name: &str) -> &str {
    name.rsplit([':', ' ']).next().unwrap_or(name)
}

fn parse_nextest(output: &str) -> TestResults {
    let mut results = TestResults::default();
    let test_line = pattern!(r"(?m)^ +([A-Z]+) \[[^\]]*\] (?:\([^)]*\) )?(\S+ \S+)$");
    for (captures, details) in split_sections(output, test_line, pattern!(r"(?m)^(?:─{5}| +Summary |error: test run)"))
    {
        let status = match &captures[1] {
            "PASS" | "LEAK" => TestStatus::Passed,
            "SKIP" => TestStatus::Skipped,
            "SLOW" | "START" => TestStatus::Unfinished,
            _ => TestStatus::Failed,
        };
        results.record_test(&captures[2], get_title(&captures[2]), status).output.push_str(details);
    }
    results
}
