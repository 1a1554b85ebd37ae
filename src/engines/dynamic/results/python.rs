//! Parses the output of pytest and unittest.

use rustc_hash::FxHashMap;

use super::{TestCase, TestResults, TestStatus, get_group, pattern, split_sections, sum_totals};

/// Limits the search for a test's file among the failure sections that have the test's name.
const MAX_SEARCHED_SECTIONS: usize = 50;

pub fn parse_pytest(output: &str) -> TestResults {
    let mut results = TestResults::default();
    if !output.contains("test session starts") && !output.contains("short test summary info") {
        return results;
    }
    // The text between the progress lines and the summary is printed by the tests, so it is not parsed.
    for (heading, body) in split_sections(output, pattern!(r"(?m)^=+ ([^=\n]+) =+$"), pattern!(r"(?m)^!!!")) {
        match &heading[1] {
            "test session starts" => parse_progress(&mut results, body),
            "short test summary info" => body.lines().for_each(|line| parse_summary_line(&mut results, line)),
            _ => {}
        }
    }
    attach_failure_output(&mut results, output);

    results.skipped_total = sum_totals(pattern!(r"(?m)^(?:=+ )?(?:\d+ \w+, )*?(\d+) skipped\b.* in [\d.]+s"), output);
    results.may_stop_early = output.contains("! stopping after");
    results.record_pass_total(pattern!(r"(?m)^(?:=+ )?(?:\d+ \w+, )*?(\d+) passed\b.* in [\d.]+s"), output);
    results
}

/// Sets the output of each failed test in `results` to its section of the pytest `output`.
fn attach_failure_output(results: &mut TestResults, output: &str) {
    // A failure's heading has the test's name without its file.
    let mut bodies_by_name: FxHashMap<String, Vec<&str>> = FxHashMap::default();
    let heading = pattern!(r"(?m)^_+ (?:ERROR (?:at \w+ of|collecting) )?([^_\s].*|_\S.*) _+$");
    for (heading, body) in split_sections(output, heading, pattern!(r"(?m)^(?:=+ .* =+|-+ generated .*)$")) {
        bodies_by_name.entry(heading[1].replace("::", ".")).or_default().push(body);
    }

    for (name, test) in results.tests.iter_mut().filter(|(_, test)| test.status.is_failure()) {
        let (file, local_name) = name.split_once("::").unwrap_or((name, name));
        let bodies = bodies_by_name.get(&local_name.replace("::", ".")).map_or(&[][..], Vec::as_slice);
        if let Some(body) =
            bodies.iter().take(MAX_SEARCHED_SECTIONS).find(|body| body.contains(file)).or(bodies.first())
        {
            test.output = (*body).to_owned();
        }
    }
}

fn parse_progress(results: &mut TestResults, body: &str) {
    let test_line = pattern!(
        r"^([^\s:]+\.\w+::[^\s\[]+(?:\[.*?\])?)(?: <- \S+)?(?: (?:(PASSED|FAILED|ERROR|SKIPPED|XFAIL|XPASS)\b.*|.*))?$"
    );
    let worker_line = pattern!(r"^\[gw\d+\] (?:\[.*?\] )?([A-Z]+) (\S+::.*?)(?: <- \S+)? *$");
    let trailing_status = pattern!(r"(?:^|\s)(PASSED|FAILED|ERROR|SKIPPED|XFAIL|XPASS)(?: \(.*\))?(?: +\[.*\])?$");

    let mut running_test = None;
    for line in body.lines() {
        if let Some(captures) = worker_line.captures(line) {
            record_pytest_result(results, &captures[2], &captures[1]);
        } else if let Some(captures) = test_line.captures(line) {
            record_pytest_result(results, &captures[1], get_group(&captures, 2).unwrap_or_default());
            running_test = captures.get(1).filter(|_| captures.get(2).is_none());
        }
        // With output capture disabled, the status follows whatever the test printed.
        if let Some((name, captures)) = running_test.and_then(|name| Some((name, trailing_status.captures(line)?))) {
            record_pytest_result(results, name.as_str(), &captures[1]);
            running_test = None;
        }
    }
}

fn parse_summary_line(results: &mut TestResults, line: &str) {
    let summary_line =
        pattern!(r"^(PASSED|FAILED|ERROR|SUBFAIL\w*)(?:[(\[].*?[)\]])? ([^\[]+?(?:\[.*?\])?)(?: - (.*))?$");
    if let Some(captures) = summary_line.captures(line) {
        record_pytest_result(results, &captures[2], &captures[1]).output =
            get_group(&captures, 3).unwrap_or_default().to_owned();
    }
}

fn record_pytest_result<'a>(results: &'a mut TestResults, name: &str, status_word: &str) -> &'a mut TestCase {
    let status = match status_word {
        "" | "RERUN" => TestStatus::Unfinished,
        "PASSED" | "XPASS" | "SUBPASSED" => TestStatus::Passed,
        "SKIPPED" | "XFAIL" | "SUBSKIPPED" => TestStatus::Skipped,
        "ERROR" => TestStatus::Errored,
        _ => TestStatus::Failed,
    };
    let (file, local_name) = name.split_once("::").unwrap_or((name, ""));
    let title = local_name.split('[').next().and_then(|path| path.rsplit("::").next()).unwrap_or_default();
    results.record_test(name, title, status).set_file(file)
}

pub fn parse_unittest(output: &str) -> TestResults {
    let mut results = TestResults::default();
    if !output.contains("\nRan ") && !output.contains(") ... ") {
        return results;
    }
    // Before Python 3.11 the parentheses hold only the class.
    let build_full_name =
        |title: &str, scope: &str| format!("{}.{title}", scope.strip_suffix(&format!(".{title}")).unwrap_or(scope));
    for captures in pattern!(r"(?m)^(\w+) \(([\w.]+)\)(?:\n.*)?? \.\.\. (ok$|skipped|\z)?").captures_iter(output) {
        let status = match get_group(&captures, 3) {
            Some("ok") => TestStatus::Passed,
            Some("skipped") => TestStatus::Skipped,
            Some(_) => TestStatus::Unfinished,
            None => continue,
        };
        results.record_test(&build_full_name(&captures[1], &captures[2]), &captures[1], status);
    }

    let heading = pattern!(r"(?m)^={70}\n(?:FAIL|ERROR): (\w+) \(([\w.]+)\).*\n(?:.*\n)??-{70}$");
    let failures = split_sections(output, heading, pattern!(r"(?m)^-{70}\nRan "));
    for (captures, body) in &failures {
        let test = match (&captures[1], &captures[2]) {
            (_, scope) if scope.starts_with("unittest.loader.") => {
                results.record_test(&captures[1], "", TestStatus::Errored)
            }
            ("setUpClass" | "setUpModule", scope) => results.record_test(scope, "", TestStatus::Errored),
            (title, scope) => results.record_test(&build_full_name(title, scope), title, TestStatus::Failed),
        };
        test.output = (*body).to_owned();
        if let Some(frame) = pattern!(r#"File "([^/"][^"]*)", line"#).captures(body) {
            test.set_file(&frame[1]);
        }
    }

    results.record_pass_total(pattern!(r"(?m)^Ran (\d+) tests? in "), output);
    results.skipped_total = sum_totals(pattern!(r"(?m)^(?:OK|FAILED) \(.*skipped=(\d+)"), output);
    results.unnamed_pass_count = results.unnamed_pass_count.saturating_sub(failures.len() + results.skipped_total);
    results
}
