//! Reduces a ruling to the size that the summary's marker can store.

use serde_json::Value;

use crate::discussion::{GateRecord, compress_json};
use crate::record::{Disposition, Issue, Ruling};
use crate::text;

/// The share of a comment's 65,536 characters that the encoded ruling may use.
const MAX_ENCODED_BYTES: usize = 30_000;

/// Removes details first and then the least severe issues. The verdict never becomes more permissive.
pub fn truncate_ruling(ruling: &Ruling) -> Ruling {
    let fits = |ruling: &Ruling| {
        let json_fits = serde_json::to_vec(ruling).is_ok_and(|json| json.len() < GateRecord::MAX_JSON_BYTES / 2);
        json_fits && compress_json(ruling).len() <= MAX_ENCODED_BYTES
    };
    let complete = normalize_ruling(ruling, usize::MAX);
    let mut truncated = complete.clone();
    let mut max_entries = 1024;
    while !fits(&truncated) && max_entries > 0 {
        truncated = truncate_lists(&complete, max_entries);
        max_entries /= 2;
    }
    truncated
}

/// Returns `complete` with at most `max_entries` entries in each list.
fn truncate_lists(complete: &Ruling, max_entries: usize) -> Ruling {
    let mut ruling = complete.clone();
    let dropped = ruling.issues.split_off(max_entries.min(ruling.issues.len()));
    ruling.concerns.truncate(max_entries);
    ruling.notices.truncate(max_entries);
    ruling.skipped_steps.truncate(max_entries);
    ruling.unreviewed.truncate(max_entries);
    ruling.excluded.truncate(max_entries);
    ruling.text_only.truncate(max_entries);
    ruling.reviewers.truncate(max_entries);
    ruling.skipped_personas.truncate(max_entries);
    for issue in &mut ruling.issues {
        issue.findings.truncate(8);
        issue.truncate_related_locations(8);
        issue.factors.truncate(8);
        issue.evidence.clear();
        issue.replacement_code = None;
    }
    let mut ruling = normalize_ruling(&ruling, 1000);
    ruling.notices.push("Shortened to fit a comment: the results directory has the whole ruling".into());
    if let Some(worst) = dropped.first().filter(|issue| issue.disposition.is_gating()) {
        // One issue represents the omitted ones, so that waiving every listed issue does not pass the gate.
        let gating =
            text::format_count(dropped.iter().filter(|issue| issue.disposition.is_gating()).count(), "more issue");
        ruling.issues.push(Issue {
            id: "more".into(),
            disposition: worst.disposition.max(Disposition::Elevate),
            severity: worst.severity,
            score: worst.score,
            description: format!("{gating} gate this change and do not fit in a comment"),
            ..Default::default()
        });
    }
    ruling
}

/// Masks secrets, limits each string to `max_chars`, and rounds numbers so that they survive a JSON round trip.
fn normalize_ruling(ruling: &Ruling, max_chars: usize) -> Ruling {
    fn normalize_value(value: &mut Value, max_chars: usize) {
        match value {
            Value::String(string) => *string = text::truncate_text(&text::mask_secrets(string), max_chars),
            Value::Number(number) if number.is_f64() => {
                *value = ((number.as_f64().unwrap_or_default() * 1e6).round() / 1e6).into();
            }
            Value::Array(items) => items.iter_mut().for_each(|item| normalize_value(item, max_chars)),
            Value::Object(fields) => fields.values_mut().for_each(|field| normalize_value(field, max_chars)),
            _ => {}
        }
    }
    let mut value = serde_json::to_value(ruling).expect("a ruling has only string keys");
    normalize_value(&mut value, max_chars);
    // Masking a credential that equals an enum value breaks deserialization. Consensus has already masked `ruling`.
    let normalized = serde_json::from_value(value).unwrap_or_else(|_| ruling.clone());
    Ruling { binding: ruling.binding.clone(), ..normalized }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::{ConsensusInput, Thresholds};
    use crate::verdict::Decision;

    #[test]
    fn a_ruling_too_large_for_a_comment_still_blocks_when_every_listed_issue_is_waived() {
        let mut ruling = crate::consensus::compute_ruling(&ConsensusInput::default(), &Thresholds::default(), None);
        let issue = |n: u32| Issue {
            id: n.to_string(),
            disposition: Disposition::Block,
            description: text::compute_digest([n.to_le_bytes()]),
            ..Issue::default()
        };
        ruling.issues = (0..3000).map(issue).collect();
        let marker = GateRecord { ruling: Some(truncate_ruling(&ruling)), ..GateRecord::default() }.to_marker();
        assert!(marker.len() < MAX_ENCODED_BYTES + 200);

        let mut parsed = GateRecord::parse(&marker).unwrap().ruling.unwrap();
        assert!((100..3000).contains(&parsed.issues.len()));
        parsed.issues.retain(|issue| issue.id.parse::<u32>().is_err());
        assert_eq!(parsed.get_verdict(), Decision::RequestChanges);
    }
}
