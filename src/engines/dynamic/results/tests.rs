//! Tests each parser on output that the real runner printed.

use std::path::Path;

use proptest::prelude::*;

use super::*;

fn load_fixture(name: &str) -> String {
    std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/runners").join(name)).unwrap()
}

fn parse_raw_output(output: &str) -> TestResults {
    TestResults::parse_output(&normalize_output(output, Path::new("/project")), Vec::new)
}

fn format_failures(results: &TestResults) -> Vec<String> {
    results.iter_failures().map(|(name, test)| format!("{:?} {name}", test.status)).collect()
}

const DOTNET_FAILURES: &[&str] =
    &["Failed Shop.Tests.MathTests.Rounds(value: 2.5)", "Failed Shop.Tests.MathTests.Subtracts"];

/// The fixture name, the expected pass count and failures, and a substring of the output of the last failure.
const FIXTURES: &[(&str, usize, &[&str], &str)] = &[
    (
        "pytest.txt",
        3,
        &[
            "Failed test_a.py::TestK::test_m",
            "Errored test_a.py::test_db",
            "Failed test_a.py::test_p[a b - c]",
            "Errored test_b.py",
        ],
        "No module named 'nothing'",
    ),
    (
        "pytest-xdist.txt",
        3,
        &["Failed test_a.py::TestK::test_m", "Errored test_a.py::test_db", "Failed test_a.py::test_p[a b - c]"],
        "test_a.py:5: AssertionError",
    ),
    ("unittest.txt", 1, &["Failed test_a.TestK.test_m", "Errored test_b"], "No module named 'nothing'"),
    ("jest.txt", 2, &["Failed j/a.test.js › math › subs", "Errored j/c.test.js"], "Cannot find module"),
    ("vitest.txt", 2, &["Failed v/a.test.js > math > subs", "Errored v/c.test.js"], "Cannot find module"),
    (
        "phpunit.txt",
        3,
        &[
            r"Errored Tests\MathTest::testLoads",
            r#"Failed Tests\MathTest::testSubtracts with data set "off by one""#,
            r"Failed Tests\MathTest::testSubtracts with data set #0",
        ],
        "4 is identical to 3",
    ),
    ("mocha.txt", 1, &["Failed math > subs"], "1 == 2"),
    ("node-tap.txt", 2, &["Failed math > subs", "Errored n/c.test.js"], "Cannot find module"),
    ("node-spec.txt", 2, &["Failed math > subs", "Errored n/c.test.js"], "Cannot find module"),
    ("cargo.txt", 2, &["Failed math::subs"], "right: 2"),
    ("nextest.txt", 1, &["Failed shop::math subs"], "right: 2"),
    ("dotnet.txt", 2, DOTNET_FAILURES, "Values differ"),
    ("dotnet-verbose.txt", 2, DOTNET_FAILURES, "Values differ"),
    ("gradle.txt", 2, &["Failed CartTest > subtracts"], "java.lang.AssertionError"),
    ("gradle-events.txt", 2, &["Failed CartTest > subtracts"], "java.lang.AssertionError"),
    ("go.txt", 1, &["Failed ex/m/a.TestBad", "Failed ex/m/a.TestBad/sub_x", "Errored ex/m/b"], ""),
    ("go-json.txt", 1, &["Failed ex/m/a.TestBad", "Failed ex/m/a.TestBad/sub_x", "Errored ex/m/b"], ""),
];

#[test]
fn parses_each_runner_with_or_without_color_and_crlf() {
    for (name, pass_count, expected, expected_output) in FIXTURES {
        let clean = load_fixture(name);
        for output in [clean.replace('\n', "\r\n"), clean.replace("FAILED ", "\x1b[31mFAILED\x1b[0m "), clean] {
            let results = parse_raw_output(&output);
            assert_eq!(
                (results.count_passed(), format_failures(&results)),
                (*pass_count, expected.iter().map(|failure| failure.to_string()).collect()),
                "{name}"
            );
            assert!(results.iter_failures().last().unwrap().1.output.contains(expected_output), "{name}: {results:#?}");
        }
    }
}

#[test]
fn parses_junit_when_output_has_no_results() {
    let results = TestResults::parse_output("BUILD FAILED", || {
        vec!["<coverage/>".into(), "<broken".into(), load_fixture("junit.xml")]
    });
    assert_eq!(
        format_failures(&results),
        ["Failed test_a.TestK.test_m", "Errored test_a.test_db", "Failed test_a.test_p[a b - c]"]
    );
    assert_eq!(results.count_passed(), 3);
    assert_eq!(parse_raw_output(&format!("> npm test\n{}", load_fixture("junit.xml"))).count_passed(), 3);
}

#[test]
fn parses_trx_when_output_has_no_results() {
    let report = load_fixture("dotnet.trx");
    for report in [format!("\u{feff}{}", report.replace('\n', "\r\n")), report] {
        let results = TestResults::parse_output("", || vec![report]);
        assert_eq!(format_failures(&results), DOTNET_FAILURES);
        assert_eq!((results.count_passed(), results.count_skipped()), (2, 1));
    }
}

#[test]
fn parses_the_summary_of_microsoft_testing_platform() {
    let results = parse_raw_output(
        "failed Rounds (2.5) (1s 13ms)\n  Assert.AreEqual failed.\n\nTest run summary: Failed!\n  total: 4\n  failed: 1\n  \
         succeeded: 2\n  skipped: 1\n",
    );
    assert_eq!(format_failures(&results), ["Failed Rounds (2.5)"]);
    assert_eq!((results.count_passed(), results.count_skipped()), (2, 1));
}

#[test]
fn prefers_gradle_report_to_its_console() {
    let results = TestResults::parse_output(&load_fixture("gradle.txt"), || vec![load_fixture("gradle.xml")]);
    assert_eq!(format_failures(&results), ["Failed shop.CartTest.subtracts"]);
    assert_eq!((results.count_passed(), results.count_skipped()), (2, 1));
}

#[test]
fn ignores_deeply_nested_report() {
    let report = format!("{}{}", "<testsuite>".repeat(100_000), "</testsuite>".repeat(100_000));
    assert!(TestResults::parse_output("", || vec![report]).is_empty());
}

#[test]
fn reports_running_test_in_truncated_output() {
    for (name, last_text, running_test) in [
        ("pytest.txt", "test_p[a b - c] ", "test_a.py::test_p[a b - c]"),
        ("pytest-xdist.txt", "test_p[a b - c] \n", "test_a.py::test_p[a b - c]"),
        ("unittest.txt", "test_m) ... ", "test_a.TestK.test_m"),
        ("cargo.txt", "test subs ... ", "math::subs"),
        ("go-json.txt", "=== RUN   TestOk\\n\"}\n", "ex/m/a.TestOk"),
    ] {
        let output = load_fixture(name);
        let results = parse_raw_output(&output[..output.find(last_text).unwrap() + last_text.len()]);
        let unfinished: Vec<_> =
            format_failures(&results).into_iter().filter(|failure| failure.starts_with("Unfinished")).collect();
        assert_eq!(unfinished, [format!("Unfinished {running_test}")], "{name}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn parses_spliced_output_without_panic(first_index in 0..FIXTURES.len(), second_index in 0..FIXTURES.len(), offset in 0..3000usize) {
        let first_output = load_fixture(FIXTURES[first_index].0);
        let second_output = load_fixture(FIXTURES[second_index].0);
        let spliced: String = first_output.chars().take(offset).chain(second_output.chars().skip(offset / 2)).collect();
        prop_assert!(parse_raw_output(&spliced).tests.len() <= spliced.lines().count());
    }
}
