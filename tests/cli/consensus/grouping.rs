use serde_json::{Value, json};

use super::{INJECTION_DESCRIPTION, build_finding, build_verdict, merge_fields, run_on_reports};

/// Gives each finding to its reviewer, and returns each issue as the concatenated names of its reviewers.
fn group_reviewers(findings: &[(&str, Value)]) -> Vec<String> {
    let verdicts: Vec<_> = findings
        .iter()
        .map(|(reviewer, finding)| build_verdict(reviewer, 0.8, std::slice::from_ref(finding)))
        .collect();
    let join_names = |issue: &Value| {
        let votes = issue["findings"].as_array().unwrap().iter();
        let mut names: Vec<_> = votes.map(|vote| vote["agentPersona"].as_str().unwrap()).collect();
        names.sort_unstable();
        names.concat()
    };
    let mut groups: Vec<_> =
        run_on_reports(&verdicts).parse_json()["issues"].as_array().unwrap().iter().map(join_names).collect();
    groups.sort();
    groups
}

fn build_major_finding(location: &str, description: &str) -> Value {
    build_finding(location, "MAJOR", "", description)
}

#[test]
fn merges_different_descriptions_of_one_defect() {
    let build_cwe_finding =
        |location, description, cwe| merge_fields(build_major_finding(location, description), json!({"cwe": cwe}));
    let with_location = [
        ("a", build_cwe_finding("db.py:L40-L44", "Untrusted input reaches the database", "CWE-89")),
        ("b", build_cwe_finding("db.py:L45", "Statement assembled with an f-string", "CWE-943")),
        ("c", build_major_finding("db.py:L42", INJECTION_DESCRIPTION)),
    ];
    assert_eq!(group_reviewers(&with_location), ["abc"]);
    let without_location = [
        ("a", build_major_finding("", "refreshToken is never awaited in loadSession, so an expired token is returned")),
        ("b", build_major_finding("", "Missing await on refresh_token(): load_session returns the expired token")),
        (
            "c",
            build_major_finding(
                "session.ts:L9",
                "loadSession returns an expired token because refreshToken is not awaited",
            ),
        ),
        ("d", build_major_finding("", "The retry delay is given in seconds where milliseconds are expected")),
    ];
    assert_eq!(group_reviewers(&without_location), ["abc", "d"]);
}

#[test]
fn separates_different_defects_on_one_line() {
    let findings = [
        ("a", build_finding("db.py:L7", "MAJOR", "sql-injection", INJECTION_DESCRIPTION)),
        ("b", build_finding("db.py:L7", "MAJOR", "query-in-loop", "N+1: the query runs once for each user id")),
        ("c", build_finding("db.py:L7", "MAJOR", "null-check", "fetchone() may return None, which is then indexed")),
    ];
    assert_eq!(group_reviewers(&findings), ["a", "b", "c"]);
}

#[test]
fn separates_equal_descriptions_at_different_locations() {
    assert_eq!(
        group_reviewers(&[
            ("a", build_major_finding("a.py:L7", INJECTION_DESCRIPTION)),
            ("b", build_major_finding("b.py:L7", INJECTION_DESCRIPTION))
        ]),
        ["a", "b"]
    );
    assert_eq!(
        group_reviewers(&[
            ("a", build_major_finding("a.py:L7", INJECTION_DESCRIPTION)),
            ("b", build_major_finding("a.py:L70", INJECTION_DESCRIPTION))
        ]),
        ["a", "b"]
    );
    assert_eq!(
        group_reviewers(&[
            ("a", build_major_finding("a.py:L7", INJECTION_DESCRIPTION)),
            ("a", build_major_finding("a.py:L9", INJECTION_DESCRIPTION))
        ]),
        ["a", "a"]
    );
}

#[test]
fn vague_finding_does_not_chain_two_defects() {
    let findings = [
        ("a", build_major_finding("", "parseHeader overflows its buffer on a long name")),
        ("b", build_major_finding("", "closeSocket leaks the descriptor after a timeout")),
        ("v", build_major_finding("", "parseHeader overflows its buffer, and closeSocket leaks the descriptor")),
    ];
    let actual_groups = group_reviewers(&findings);
    assert!(actual_groups == ["a", "bv"] || actual_groups == ["av", "b"], "{actual_groups:?}");
}

#[test]
fn groups_a_large_input_like_a_small_one() {
    const DEFECT_COUNT: usize = 1400;
    let build_overflow_finding = |reviewer: &str, index: usize| {
        let location =
            if reviewer == "d" { String::new() } else { format!("src/{}.py:L{}", index / 10, index % 10 * 20 + 1) };
        build_major_finding(
            &location,
            &format!("{reviewer}{reviewer}: total{index} overflows in sum{index} past limit{index}"),
        )
    };
    let build_review = |reviewer: &str| {
        build_verdict(
            reviewer,
            0.8,
            &(0..DEFECT_COUNT).map(|index| build_overflow_finding(reviewer, index)).collect::<Vec<_>>(),
        )
    };
    let ruling = run_on_reports(&["a", "b", "c", "d"].map(build_review)).parse_json();
    let issues = ruling["issues"].as_array().unwrap();
    let is_one_defect = |issue: &&Value| {
        let votes = issue["findings"].as_array().unwrap();
        votes.len() == 4 && votes.iter().all(|vote| vote["index"] == votes[0]["index"])
    };
    assert_eq!((issues.len(), issues.iter().filter(is_one_defect).count()), (DEFECT_COUNT, DEFECT_COUNT));
}

#[test]
fn selects_the_detailed_finding_with_a_narrow_range_as_lead() {
    let long_description = format!("{INJECTION_DESCRIPTION}, so a crafted id reads every row of the users table");
    let run = run_on_reports(&[
        build_verdict("a", 0.9, &[build_major_finding("db.py:L1-L60", "SQL injection")]),
        build_verdict("b", 0.7, &[build_major_finding("db.py:L42", &long_description)]),
    ]);
    assert_eq!(run.parse_json()["issues"][0]["description"], long_description.as_str());
    assert_eq!(run.parse_json()["issues"][0]["findings"][0]["agentPersona"], "b");
}
