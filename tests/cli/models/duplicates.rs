//! One defect is one issue, however it is worded and wherever it is reported.

use serde_json::{Value, json};

use super::server::{build_model_finding, build_refutation, build_verification, start_panel_server};
use super::{PAGE_DESCRIPTION, PAGE_QUOTE, build_paging_finding, create_paging_project, with_fields};

/// The persona, rule id and description of each report of the off-by-one.
const PARAPHRASES: [(&str, &str, &str); 9] = [
    ("logic", "off-by-one", PAGE_DESCRIPTION),
    ("security", "data-overexposure", "A caller receives one more record than the page allows."),
    ("performance", "extra-element", "Every call copies an extra element beyond the requested page."),
    ("api-compatibility", "changed-contract", "Clients that expect a fixed page length now get one additional entry."),
    (
        "data-propagation",
        "overlapping-pages",
        "Consecutive pages overlap: the last row of one is the first of the next.",
    ),
    ("boundaries", "wrong-upper-bound", "The upper bound of the slice is too high by one, which exceeds the limit."),
    ("redaction", "leaked-row", "The response includes a row that belongs to the following page."),
    ("tests", "untested-boundary", "No test notices that the page is one element too long."),
    ("style", "misleading-slice", "The slice end is exclusive already, so adding one returns an extra element."),
];
const CALLER_QUOTE: &str = "return get_page(orders, 0, 20)[:-1]";

/// Returns the number of findings in each issue, in descending order.
fn list_issue_sizes(
    findings: Vec<(&'static str, Value)>,
    verify: impl Fn(&str) -> Value + Send + Sync + 'static,
) -> Vec<usize> {
    let ruling = start_panel_server(findings, verify).run_audit(&create_paging_project(""), &[]).parse_json();
    let issues = ruling["issues"].as_array().unwrap().iter();
    let mut sizes: Vec<_> = issues.map(|issue| issue["findings"].as_array().unwrap().len()).collect();
    sizes.sort_by_key(|size| std::cmp::Reverse(*size));
    sizes
}

fn uphold(_prompt: &str) -> Value {
    build_verification("upheld")
}

fn name_duplicate(prompt: &str, verification: Value) -> Value {
    let id = prompt.split_once("<other-claim id=\"").and_then(|(_, rest)| rest.split('"').next());
    with_fields(verification, json!({"duplicateOf": id}))
}

#[test]
fn paraphrases_of_one_quote_merge_and_another_defect_on_the_line_does_not() {
    let build_entry =
        |(persona, rule_id, description)| (persona, build_model_finding("paging.py", PAGE_QUOTE, rule_id, description));
    let mut findings = PARAPHRASES.map(build_entry).to_vec();
    assert_eq!(list_issue_sizes(findings.clone(), uphold), [9]);
    assert_eq!(list_issue_sizes(findings.iter().map(|(_, finding)| ("logic", finding.clone())).collect(), uphold), [9]);

    findings.push(build_entry(("logic", "none-dereference", "When `items` is None, subscripting raises TypeError.")));
    assert_eq!(list_issue_sizes(findings, uphold), [9, 1]);
}

#[test]
fn two_defects_on_one_line_stay_two_although_they_share_words() {
    let description = "A negative page number slices from the end and returns the wrong page.";
    let other_defect = build_model_finding("paging.py", PAGE_QUOTE, "negative-index", description);
    assert_eq!(list_issue_sizes(vec![("logic", build_paging_finding()), ("logic", other_defect)], uphold), [1, 1]);
}

#[test]
fn a_cause_and_its_effect_merge_through_a_related_location() {
    let build_effect = |description| {
        let related = json!({"relatedPlaces": [{"filePath": "paging.py", "line": 7, "note": "The slice"}]});
        (
            "api-compatibility",
            with_fields(build_model_finding("views.py", CALLER_QUOTE, "wrong-list", description), related),
        )
    };
    let cause = ("logic", build_paging_finding());
    let same_defect = build_effect("The order list repeats an item, because the page slice has one too many.");
    let run = start_panel_server(vec![cause.clone(), same_defect], uphold).run_audit(&create_paging_project(""), &[]);
    let issues = run.parse_json()["issues"].as_array().unwrap().clone();
    assert!(
        issues.len() == 1 && issues[0].to_string().contains("views.py") && issues[0].to_string().contains("paging.py")
    );

    let other_defect = build_effect("Orders of other tenants are returned without an ownership check.");
    assert_eq!(list_issue_sizes(vec![cause, other_defect], uphold), [1, 1]);
}

#[test]
fn the_verifier_merges_claims_in_connected_functions_unless_it_refutes_only_one() {
    let findings = vec![
        ("logic", build_paging_finding()),
        ("boundaries", build_model_finding("views.py", CALLER_QUOTE, "wrong-count", "Customers see 21 orders.")),
    ];
    assert_eq!(list_issue_sizes(findings.clone(), uphold), [1, 1]);
    assert_eq!(list_issue_sizes(findings.clone(), |prompt| name_duplicate(prompt, uphold(prompt))), [2]);

    let refute_effect = |prompt: &str| {
        let is_effect = prompt.contains("<claim at=\"views.py");
        name_duplicate(
            prompt,
            if is_effect { build_refutation("paging.py", "size = clamp_size(size)") } else { uphold(prompt) },
        )
    };
    assert_eq!(list_issue_sizes(findings, refute_effect), [1, 1]);
}
