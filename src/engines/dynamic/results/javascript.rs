//! Parses the output of Jest, Vitest and Mocha, which name the tests that fail and only count those that pass.

use super::{TestResults, TestStatus, get_group, pattern, split_sections, sum_totals};

/// Limits the failure output that is copied to each Vitest test that shares it.
const MAX_SHARED_OUTPUT_LENGTH: usize = 1 << 14;

pub fn parse_jest(output: &str) -> TestResults {
    let mut results = TestResults::default();
    if !output.contains("PASS ") && !output.contains("Test Suites:") && !output.contains("  ● ") {
        return results;
    }

    let file_line = pattern!(r"(?m)^(?:PASS|FAIL) (.*?(\S+\.[cm]?[jt]sx?))(?: \(.*\))?$");
    for (file_captures, body) in
        split_sections(output, file_line, pattern!(r"(?m)^(?:Test Suites:|Summary of all failing|-+\|)"))
    {
        let group = &file_captures[1];
        let file = &file_captures[2];
        results.record_test(group, "", TestStatus::Passed).set_file(file);
        if file_captures[0].starts_with("PASS") {
            continue;
        }
        for (heading, details) in split_sections(body, pattern!(r"(?m)^  ● (.+)$"), pattern!(r"(?m)^ › \d+ snapshot"))
        {
            let test = match &heading[1] {
                "Console" => continue,
                "Test suite failed to run" => results.record_test(group, "", TestStatus::Errored),
                name => {
                    results.record_test(&format!("{group} › {name}"), get_last_segment(name, " › "), TestStatus::Failed)
                }
            };
            test.set_file(file).output = details.to_owned();
        }
    }

    results.skipped_total = sum_totals(pattern!(r"(?m)^Tests: .*?(\d+) (?:skipped|todo)"), output);
    results.record_pass_total(pattern!(r"(?m)^Tests: .*?(\d+) passed"), output);
    results
}

pub fn parse_vitest(output: &str) -> TestResults {
    let mut results = TestResults::default();
    if !output.contains(" RUN  v") {
        return results;
    }

    let file_line = pattern!(r"(?m)^ [✓❯×] +((?:\|.*?\| +)?(\S+\.[cm]?[jt]sx?)) +(?:\([1-9]\d* test|> )");
    for file_captures in file_line.captures_iter(output) {
        results.record_test(&file_captures[1], "", TestStatus::Passed).set_file(&file_captures[2]);
    }
    let heading = pattern!(r"(?m)^ FAIL +((?:\|.*?\| +)?(\S+))(?: > (.+?))?(?: \[ .* \])?$");
    // Tests that fail in the same way share the text under the last of their headings.
    let mut shared_details = "";
    for (captures, details) in split_sections(output, heading, pattern!("(?m)^⎯⎯")).into_iter().rev() {
        shared_details = if details.is_empty() { shared_details } else { details };
        let test = match get_group(&captures, 3) {
            Some(name) => results.record_test(
                &format!("{} > {name}", &captures[1]),
                get_last_segment(name, " > "),
                TestStatus::Failed,
            ),
            None => results.record_test(&captures[1], "", TestStatus::Errored),
        };
        test.set_file(&captures[2]).output = crate::text::truncate_text(shared_details, MAX_SHARED_OUTPUT_LENGTH);
    }

    results.skipped_total = sum_totals(pattern!(r"(?m)^ +Tests +.*?(\d+) (?:skipped|todo)"), output);
    results.record_pass_total(pattern!(r"(?m)^ +Tests +.*?(\d+) passed"), output);
    results
}

pub fn parse_mocha(output: &str) -> TestResults {
    let mut results = TestResults::default();
    if !output.contains(" passing (") {
        return results;
    }

    let totals = pattern!(r"(?m)^  (\d+) passing \(");
    for (_, report) in split_sections(output, totals, pattern!(r"(?m)^(?:npm |-+\|)")) {
        for (captures, details) in
            split_sections(report, pattern!(r"(?m)^  \d+\) ((?:.*\n)*?.*):$"), pattern!(r"\n\n\n\n"))
        {
            let path: Vec<_> = captures[1].lines().map(str::trim).collect();
            let title = path.last().copied().unwrap_or_default();
            let status = if title.contains("\" hook") { TestStatus::Errored } else { TestStatus::Failed };
            let test = results.record_test(&path.join(" > "), title, status);
            test.output = details.to_owned();
            if let Some(frame) = pattern!(r"at Context\.\S+ \(([^/:][^:]*):\d").captures(details) {
                test.set_file(&frame[1]);
            }
        }
    }

    results.skipped_total = sum_totals(pattern!(r"(?m)^  (\d+) pending$"), output);
    results.record_pass_total(totals, output);
    results
}

fn get_last_segment<'a>(name: &'a str, separator: &str) -> &'a str {
    name.rsplit_once(separator).map_or(name, |(_, title)| title)
}
