//! Snapshots of every report format. The rulings are fixtures, so only a change to a renderer alters a snapshot.
//!
//! To accept a change, run `INSTA_UPDATE=always cargo test snapshot_tests` and review the diff.

use clap::ValueEnum;

use super::{Format, explain, terminal};
use crate::consensus::EffectiveThresholds;
use crate::record::{Ruling, Thresholds};

fn assert_report_snapshots(fixture_name: &str) {
    let path = format!("{}/tests/fixtures/rulings/{fixture_name}.json", env!("CARGO_MANIFEST_DIR"));
    let ruling: Ruling = serde_json::from_str(&std::fs::read_to_string(path).unwrap()).unwrap();

    for format in Format::value_variants() {
        let format_value = format.to_possible_value().unwrap();
        assert_snapshot(fixture_name, format_value.get_name(), &render_reproducibly(*format, &ruling));
    }

    let thresholds = EffectiveThresholds::new(&Thresholds::default(), None);
    assert_snapshot(fixture_name, "explain", &explain::render_unwrapped_explanation(&ruling, &thresholds, None));
}

/// Renders `ruling` without the parts that depend on the terminal or on the crate version.
fn render_reproducibly(format: Format, ruling: &Ruling) -> String {
    match format {
        Format::Text => anstream::adapter::strip_str(&terminal::render_terminal_report(ruling, None)).to_string(),
        _ => format
            .render_ruling(ruling)
            .replace(concat!(r#""semanticVersion": ""#, env!("CARGO_PKG_VERSION")), r#""semanticVersion": "[version]"#),
    }
}

fn assert_snapshot(fixture_name: &str, format_name: &str, report: &str) {
    insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!(format!("{fixture_name}.{format_name}"), report);
    });
}

#[test]
fn renders_blocked_ruling() {
    assert_report_snapshots("blocked");
}

#[test]
fn renders_elevated_ruling() {
    assert_report_snapshots("elevated");
}

#[test]
fn renders_approved_ruling_with_notes() {
    assert_report_snapshots("approved_with_notes");
}
