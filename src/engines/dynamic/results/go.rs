//! Parses the output of `go test`, with or without `-v` or `-json`.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::{TestResults, TestStatus, get_group, pattern};

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct GoTestEvent {
    #[serde(default)]
    package: String,
    output: String,
}

/// Replaces each `-json` event in `output` with its text, grouped by package. Returns `None` when there is no event.
pub fn convert_json_events(output: &str) -> Option<String> {
    if !output.contains(r#""Action":""#) {
        return None;
    }
    let mut converted = String::new();
    let mut packages = BTreeMap::<String, String>::new();
    for line in output.split_inclusive('\n') {
        match serde_json::from_str::<GoTestEvent>(line) {
            Ok(event) => packages.entry(event.package).or_default().push_str(&event.output),
            Err(_) if line.starts_with('{') && line.contains(r#""Action":""#) => {}
            Err(_) => converted.push_str(line),
        }
    }
    for (package, text) in packages {
        converted.push_str(&text);
        // A package that hangs never prints the line that names it.
        if !package.is_empty() && !text.contains(&format!("\t{package}")) {
            converted.push_str(&format!("\nFAIL\t{package} [unfinished]\n"));
        }
    }
    Some(converted)
}

pub fn parse_output(output: &str) -> TestResults {
    let mut results = TestResults::default();
    if !["ok  \t", "FAIL\t", "=== RUN"].iter().any(|marker| output.contains(marker)) {
        return results;
    }

    let package_line = pattern!(r"^(ok  |FAIL)\t(\S+)(.*)");
    let test_line = pattern!(r"(?:=== (RUN|CONT|NAME|PAUSE) +|--- (PASS|FAIL|SKIP): )(\S+)");
    let mut package_results = TestResults::default();
    let mut current_test = "";
    for line in output.lines() {
        if let Some(captures) = package_line.captures(line) {
            let (_, [status_word, package, suffix]) = captures.extract();
            record_package(&mut results, std::mem::take(&mut package_results), package, status_word, suffix);
        } else if let Some(captures) = test_line.captures(line) {
            let status = match get_group(&captures, 2) {
                Some("PASS") => TestStatus::Passed,
                Some("FAIL") => TestStatus::Failed,
                Some(_) => TestStatus::Skipped,
                None => TestStatus::Unfinished,
            };
            current_test = get_group(&captures, 3).unwrap_or_default();
            let title = current_test.split('/').next().unwrap_or(current_test);
            package_results.record_test(current_test, title, status);
        } else if !["PASS", "FAIL"].contains(&line)
            && let Some(test) = package_results.tests.get_mut(current_test)
        {
            test.output.extend([line, "\n"]);
        }
    }
    results
}

/// Adds `package` and its tests to `results`. `status_word` and `suffix` are the rest of its summary line.
fn record_package(
    results: &mut TestResults,
    package_results: TestResults,
    package: &str,
    status_word: &str,
    suffix: &str,
) {
    let has_failed_test = package_results.iter_failures().next().is_some();
    let status = match (status_word, suffix.trim()) {
        (_, "[unfinished]") if !has_failed_test => TestStatus::Unfinished,
        ("FAIL", _) if !has_failed_test => TestStatus::Errored,
        _ => TestStatus::Passed,
    };
    results.record_test(package, "", status);

    // Without `-v`, a package that passes lists none of its tests.
    if package_results.tests.is_empty() && status_word == "ok  " && !suffix.contains("no tests") {
        results.unnamed_pass_count += 1;
    }
    let tests = package_results.tests.into_iter().map(|(name, test)| (format!("{package}.{name}"), test)).collect();
    results.merge_results(TestResults { tests, ..TestResults::default() });
}
