//! Parses JUnit XML.

use super::{TestResults, TestStatus};

/// Returns the JUnit report that a runner printed in `output`.
pub fn find_embedded_report(output: &str) -> Option<&str> {
    const CLOSING_TAG: &str = "</testsuites>";
    let start_offset = output.find("<?xml")?;
    let end_offset = output.rfind(CLOSING_TAG)? + CLOSING_TAG.len();
    output.get(start_offset..end_offset)
}

/// Returns empty results when `report` is not JUnit XML.
pub fn parse_report(report: &str) -> TestResults {
    let mut results = TestResults::default();
    let Ok(document) = roxmltree::Document::parse(report.trim_start()) else { return results };
    for test_element in document.descendants().filter(|node| node.has_tag_name("testcase")) {
        let Some(title) = test_element.attribute("name").filter(|title| !title.is_empty()) else { continue };
        let find_child = |tag: &str| test_element.children().find(|child| child.has_tag_name(tag));
        let failure_element = find_child("failure").or(find_child("error"));
        let status = match failure_element {
            Some(failure_element) if failure_element.has_tag_name("error") => TestStatus::Errored,
            Some(_) => TestStatus::Failed,
            None if find_child("skipped").is_some() => TestStatus::Skipped,
            None => TestStatus::Passed,
        };
        let suite = test_element.parent_element().and_then(|suite| suite.attribute("name"));
        let scope = test_element.attribute("classname").filter(|class| !class.is_empty()).or(suite);
        let name = scope.map_or(title.to_owned(), |scope| format!("{scope}.{title}"));
        let function_name = title.split(['[', '(']).find(|part| !part.is_empty()).unwrap_or(title);

        let test = results.record_test(&name, function_name, status);
        if let Some(file) = test_element.attribute("file") {
            test.set_file(file);
        }
        if let Some(failure_element) = failure_element {
            test.output = [failure_element.attribute("message"), failure_element.text()]
                .into_iter()
                .flatten()
                .collect::<Vec<_>>()
                .join("\n");
        }
    }
    results
}
