//! Properties of consensus for any input. The generator is seeded, so a failure is reproducible.

use std::collections::BTreeMap;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};
use tribunal::record::{
    Calibration, ConsensusInput, Correlation, Disposition, Evidence, Fact, Issue, Ruling, Thresholds, TrackRecord,
    VerdictFile, Weights,
};
use tribunal::verdict::{Decision, EngineId, EngineKind, Finding, Mandate, Severity, Verdict};

const PERSONAS: [&str; 6] = ["alpha", "beta", "gamma", "Security Agent", "correctness", "scanner"];
const WORDS: [&str; 12] = [
    "query",
    "userId",
    "timeout",
    "overflow",
    "escaped",
    "cache",
    "SQL injection",
    "loop",
    "null",
    "parseDate",
    "leaks",
    "token",
];

fn generate_finding() -> impl Strategy<Value = Finding> {
    let location = (select(&["", "a.py", "b.py"][..]), 1..40_u32, 0..5_u32);
    let kind = (select(&["", "null-check", "bug"][..]), select(&[None, Some("CWE-89"), Some("CWE-79")][..]));
    let severity = select(&[Severity::Minor, Severity::Major, Severity::Critical][..]);
    (location, kind, severity, vec(select(&WORDS[..]), 1..6), proptest::option::of(0.0..=1.0)).prop_map(
        |((path, line, span), (rule_id, cwe), severity, words, confidence)| Finding {
            file_path: path.into(),
            line_range: format!("L{line}-L{}", line + span),
            severity,
            rule_id: rule_id.into(),
            description: words.join(" "),
            cwe: cwe.map(Into::into),
            confidence,
            ..Finding::default()
        },
    )
}

fn generate_verdicts() -> impl Strategy<Value = Vec<Verdict>> {
    let model = select(&[None, None, Some("x/one"), Some("x/two")][..]);
    let verdict = (select(&PERSONAS[..]), model, 0.0..=1.0, vec(generate_finding(), 0..6));
    let verdict = verdict.prop_map(|(persona, model, confidence, findings)| Verdict {
        engine: model.map(|name| EngineId { kind: EngineKind::Model, name: name.into() }),
        mandate: (persona == "scanner").then(|| Mandate { kinds: Some(vec!["CWE-89".into()]), ..Mandate::default() }),
        ..Verdict::new(persona, Decision::Approve, confidence, findings)
    });
    vec(verdict, 1..7)
}

/// Generates values far outside the range that `calibrate` writes.
fn generate_calibration() -> impl Strategy<Value = Calibration> {
    let generate_number = || prop_oneof![-3.0..3.0, -1e9..1e9];
    let generate_threshold = || proptest::option::of((0.0..=1.0).prop_map(|value: f64| value.try_into().unwrap()));
    let weights = [generate_number(), generate_number(), generate_number(), generate_number()];
    (
        weights,
        [generate_threshold(), generate_threshold(), generate_threshold(), generate_threshold()],
        vec((generate_number(), generate_number()), PERSONAS.len()),
        0.0..=1.0,
    )
        .prop_map(
            |([base, agreement, silence, backing], [block_critical, block, elevate, note], records, overlap): (
                _,
                _,
                _,
                f64,
            )| {
                let build_record = |(reliability, multiplier)| TrackRecord {
                    answered_count: 1,
                    fixed_count: None,
                    reliability,
                    confidence: Some(multiplier),
                };
                let correlation =
                    Correlation { reviewers: ["alpha", "beta"].map(Into::into), overlap: overlap.try_into().unwrap() };
                Calibration {
                    weights: Weights { base, agreement, silence, corroboration: backing },
                    thresholds: Thresholds { block_critical, block, elevate, note },
                    reviewers: PERSONAS
                        .map(String::from)
                        .into_iter()
                        .zip(records.into_iter().map(build_record))
                        .collect(),
                    correlations: vec![correlation],
                    ..Calibration::default()
                }
            },
        )
}

/// Names each verdict file by its index in `verdicts`.
fn build_input(verdicts: &[Verdict]) -> ConsensusInput {
    let build_file = |(file_index, verdict): (usize, &Verdict)| VerdictFile {
        source: file_index.to_string(),
        verdict: verdict.clone(),
    };
    ConsensusInput { verdict_files: verdicts.iter().enumerate().map(build_file).collect(), ..ConsensusInput::default() }
}

fn run_consensus(verdicts: &[Verdict], calibration: Option<&Calibration>) -> Ruling {
    tribunal::consensus::compute_ruling(&build_input(verdicts), &Thresholds::default(), calibration)
}

fn list_issue_results(ruling: &Ruling) -> Vec<(&str, f64, Disposition)> {
    ruling.issues.iter().map(|issue| (issue.id.as_str(), issue.score, issue.disposition)).collect()
}

/// Returns the issue of each finding, keyed by verdict index and finding index.
fn map_findings_to_issues(ruling: &Ruling) -> BTreeMap<(usize, usize), &Issue> {
    let votes = ruling.issues.iter().flat_map(|issue| issue.findings.iter().map(move |vote| (vote, issue)));
    votes.map(|(vote, issue)| ((vote.source.parse().unwrap(), vote.index), issue)).collect()
}

fn list_scores(ruling: &Ruling, verdict_count: usize) -> Vec<(f64, Disposition)> {
    let original_findings =
        map_findings_to_issues(ruling).into_iter().filter(|((file_index, _), _)| *file_index < verdict_count);
    original_findings.map(|(_, issue)| (issue.score, issue.disposition)).collect()
}

proptest! {
    #![proptest_config(Config { cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn ruling_is_independent_of_file_order_and_names(
        (verdicts, shuffled) in generate_verdicts().prop_flat_map(|verdicts| (Just(verdicts.clone()), Just(verdicts).prop_shuffle())),
        calibration in proptest::option::of(generate_calibration()),
    ) {
        let original = run_consensus(&verdicts, calibration.as_ref());
        let reordered = run_consensus(&shuffled, calibration.as_ref());
        prop_assert_eq!(list_issue_results(&original), list_issue_results(&reordered));
    }

    #[test]
    fn second_verdict_from_one_reviewer_adds_no_weight(verdicts in generate_verdicts(), selection: Index) {
        let doubled = [&verdicts[..], &[selection.get(&verdicts).clone()]].concat();
        let count = verdicts.len();
        prop_assert_eq!(list_scores(&run_consensus(&verdicts, None), count), list_scores(&run_consensus(&doubled, None), count));
    }

    #[test]
    fn additional_independent_vote_never_lowers_a_score(
        verdicts in generate_verdicts(),
        selection: Index,
        confidence in 0.0..=1.0,
        calibration in proptest::option::of(generate_calibration()),
    ) {
        let before = run_consensus(&verdicts, calibration.as_ref());
        let issues: Vec<_> = map_findings_to_issues(&before).into_iter().collect();
        prop_assume!(!issues.is_empty());
        let &((file_index, index), issue) = selection.get(&issues);
        let finding = Finding { confidence: None, ..verdicts[file_index].findings[index].clone() };
        let supported = [&verdicts[..], &[Verdict::new("newcomer", Decision::Approve, confidence, vec![finding])]].concat();
        let after = run_consensus(&supported, calibration.as_ref());
        prop_assert!(map_findings_to_issues(&after)[&(file_index, index)].score >= issue.score);
    }

    #[test]
    fn silence_outside_a_mandate_changes_nothing(verdicts in generate_verdicts(), confidence in 0.0..=1.0) {
        let silent = Verdict::new("API Compatibility Agent", Decision::Approve, confidence, Vec::new());
        let baseline = run_consensus(&verdicts, None);
        let with_silent_reviewer = run_consensus(&[&verdicts[..], &[silent]].concat(), None);
        prop_assert_eq!(list_issue_results(&baseline), list_issue_results(&with_silent_reviewer));
    }

    #[test]
    fn a_model_reviewer_with_another_mandate_never_lowers_a_score(
        verdicts in generate_verdicts(),
        persona in select(&["boundaries", "redaction", "data-propagation"][..]),
        model in select(&["x/one", "x/three"][..]),
        mut findings in vec(generate_finding(), 0..3),
        calibration in proptest::option::of(generate_calibration()),
    ) {
        // Its categories overlap those of the others, and its findings are about other code.
        findings.iter_mut().for_each(|finding| (finding.file_path, finding.description) = ("c.py".into(), "unrelated".into()));
        let newcomer = Verdict {
            engine: Some(EngineId { kind: EngineKind::Model, name: model.into() }),
            mandate: Some(Mandate { categories: vec!["correctness".into(), "security".into()], kinds: None }),
            ..Verdict::new(persona, Decision::Approve, 0.8, findings)
        };
        let before = list_scores(&run_consensus(&verdicts, calibration.as_ref()), verdicts.len());
        let after = list_scores(&run_consensus(&[&verdicts[..], &[newcomer]].concat(), calibration.as_ref()), verdicts.len());
        prop_assert!(before.iter().zip(&after).all(|(before, after)| after.0 >= before.0), "{before:?} {after:?}");
    }

    #[test]
    fn a_critical_that_no_run_refuted_is_never_approved(
        mut verdicts in generate_verdicts(),
        critical in generate_finding(),
        calibration in generate_calibration(),
        opposing_fact in select(vec![
            Fact::QuoteMissing,
            Fact::Refuted { by: "x/one".into(), reason: String::new(), quote: String::new(), location: None },
            Fact::Inconclusive { reason: String::new() },
        ]),
    ) {
        let evidence = vec![Evidence { finding: critical.compute_key(), fact: opposing_fact }];
        verdicts[0].findings.push(Finding { severity: Severity::Critical, ..critical });
        let input = ConsensusInput { evidence, ..build_input(&verdicts) };
        let ruling = tribunal::consensus::compute_ruling(&input, &Thresholds::default(), Some(&calibration));
        prop_assert!(map_findings_to_issues(&ruling)[&(0, verdicts[0].findings.len() - 1)].disposition.is_gating());
        prop_assert_ne!(ruling.get_verdict(), Decision::Approve);
    }

    #[test]
    fn every_finding_belongs_to_exactly_one_issue(verdicts in generate_verdicts()) {
        let ruling = run_consensus(&verdicts, None);
        let expected_positions = verdicts.iter().enumerate().flat_map(|(file_index, verdict)| (0..verdict.findings.len()).map(move |index| (file_index, index)));
        let expected_positions: Vec<_> = expected_positions.collect();
        prop_assert_eq!(ruling.issues.iter().map(|issue| issue.findings.len()).sum::<usize>(), expected_positions.len());
        prop_assert_eq!(map_findings_to_issues(&ruling).into_keys().collect::<Vec<_>>(), expected_positions);
    }

    #[test]
    fn the_factors_add_up_to_the_score(verdicts in generate_verdicts(), calibration in proptest::option::of(generate_calibration())) {
        for issue in run_consensus(&verdicts, calibration.as_ref()).issues {
            let terms = issue.factors.iter().filter_map(|factor| factor.split(' ').next()?.parse::<f64>().ok());
            let score = 1.0 / (1.0 + (-terms.sum::<f64>()).exp());
            prop_assert!((score - issue.score).abs() < 0.01, "{:?} give {score}, not {}", issue.factors, issue.score);
        }
    }

    #[test]
    fn findings_in_other_files_do_not_affect_grouping(mut verdicts in generate_verdicts(), mut other_findings in vec(generate_finding(), 1..30)) {
        verdicts.iter_mut().for_each(|verdict| verdict.findings.retain(|finding| finding.get_path().is_some()));
        other_findings.iter_mut().for_each(|finding| finding.file_path = "elsewhere.py".into());
        let extended = [&verdicts[..], &[Verdict::new("newcomer", Decision::Approve, 0.8, other_findings)]].concat();
        let [before, after] = [&verdicts, &extended].map(|all_verdicts| {
            let mut groups = tribunal::consensus::group_findings(&build_input(all_verdicts));
            groups.retain(|group| group.iter().any(|(file_index, _)| *file_index < verdicts.len()));
            groups.sort();
            groups
        });
        prop_assert_eq!(before, after);
    }
}
