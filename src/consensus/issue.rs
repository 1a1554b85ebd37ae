//! Builds an `Issue` from a scored group of findings, and assigns its id.

use rustc_hash::FxHashSet;

use super::decide::find_max_severity;
use super::index::{FindingIndex, IndexedFinding};
use super::score::ScoreBreakdown;
use super::similarity::{MAX_LINE_DISTANCE, compute_line_distance};
use crate::record::{Disposition, Fact, Issue, Vote};
use crate::text;
use crate::verdict::RelatedLocation;

const ID_LENGTH: usize = 8;

/// Builds the issue for `findings`, of which the first is the lead.
pub fn build_issue(
    index: &FindingIndex<'_>,
    findings: &[&IndexedFinding<'_>],
    breakdown: ScoreBreakdown,
    disposition: Disposition,
) -> Issue {
    let lead = findings[0];
    let fix_position = findings.iter().position(|finding| {
        let has_valid_fix = finding.has_fact(|fact| matches!(fact, Fact::FixApplies { .. }));
        has_valid_fix && finding.path == lead.path && finding.lines == lead.lines
    });
    let replacement_code = fix_position.and_then(|position| findings[position].original.replacement_code.clone());

    let mask_text = |text: &str| text::mask_secrets(text).into_owned();
    let mask_location = |location: &RelatedLocation| RelatedLocation {
        file_path: mask_text(&location.file_path),
        line: location.line,
        note: mask_text(&location.note),
    };
    let traced_finding = findings.iter().find(|finding| {
        let has_trace = finding.original.is_trace && !finding.original.related_locations.is_empty();
        has_trace && (finding.is_valid_vote() || !lead.is_valid_vote())
    });
    let related_locations = match traced_finding {
        Some(finding) => finding.original.related_locations.clone(),
        None => list_related_locations(findings),
    };
    let build_vote = |finding: &&IndexedFinding<'_>| Vote {
        agent_persona: index.masked_personas[finding.file_index].clone(),
        source: finding.source.to_owned(),
        index: finding.index_in_file,
        engine: index.get_reviewer(finding).engine.cloned(),
    };

    Issue {
        id: compute_issue_id(lead),
        disposition,
        score: breakdown.score,
        severity: find_max_severity(findings),
        category: findings.iter().find_map(|finding| finding.category).map(mask_text),
        cwe: findings.iter().find_map(|finding| finding.cwe).map(|number| format!("CWE-{number}")),
        rule_id: mask_text(&lead.original.rule_id),
        description: mask_text(&build_description(findings)),
        file_path: lead.path.map(mask_text),
        start_line: lead.lines.map(|lines| lines.start),
        end_line: lead.lines.map(|lines| lines.end),
        diff_side: lead.side,
        code: lead.code.map(mask_text),
        suggested_fix: findings.iter().find_map(|finding| finding.original.suggested_fix.as_deref()).map(mask_text),
        // Code with a masked secret is no longer the fix that was verified.
        replacement_code: replacement_code.filter(|code| !text::mask_secrets(code).contains(text::MASK)),
        related_locations: related_locations.iter().map(mask_location).collect(),
        is_trace: traced_finding.is_some(),
        findings: findings.iter().map(build_vote).collect(),
        factors: breakdown.factors,
        evidence: collect_evidence(findings, fix_position),
        waiver: None,
    }
}

/// Returns the lead's related locations, and the location of each of `findings` that is far from the lead.
fn list_related_locations(findings: &[&IndexedFinding<'_>]) -> Vec<RelatedLocation> {
    let lead = findings[0];
    let mut locations = lead.original.related_locations.clone();
    let Some(lead_lines) = lead.lines else { return locations };

    for finding in findings.iter().filter(|finding| finding.side.is_head()) {
        let Some((path, lines)) = finding.path.zip(finding.lines) else { continue };
        let is_distant = finding.path != lead.path || compute_line_distance(lead_lines, lines) > MAX_LINE_DISTANCE;
        if is_distant && !locations.iter().any(|known| known.file_path == path && known.line == lines.start) {
            let note = finding.original.description.clone();
            locations.push(RelatedLocation { file_path: path.to_owned(), line: lines.start, note });
        }
    }
    locations
}

/// Returns the distinct facts of `findings`. Facts about a location come only from the lead, and facts about a fix
/// only from the finding at `fix_position`.
fn collect_evidence(findings: &[&IndexedFinding<'_>], fix_position: Option<usize>) -> Vec<Fact> {
    let mut evidence = Vec::new();
    for (position, finding) in findings.iter().enumerate() {
        for &fact in &finding.facts {
            let is_relevant = match fact {
                Fact::Located { .. } | Fact::QuoteMissing | Fact::Untouched => position == 0,
                // The other finding may be in another issue, if the merge was vetoed.
                Fact::Duplicate { of: key, .. } => findings.iter().any(|other| other.original.compute_key() == *key),
                Fact::FixApplies { .. } => Some(position) == fix_position,
                _ => true,
            };
            if is_relevant && !evidence.contains(fact) {
                evidence.push(fact.clone());
            }
        }
    }
    evidence
}

/// Returns the lead's description, followed by the advisory ids that only the other findings give.
fn build_description(findings: &[&IndexedFinding<'_>]) -> String {
    let lead = findings[0].original;
    let mut missing_ids: Vec<&str> =
        findings[1..].iter().filter_map(|finding| finding.advisory_ids.first().copied()).collect();
    missing_ids.retain(|id| !lead.rule_id.contains(id) && !lead.description.contains(id));
    if missing_ids.is_empty() {
        return lead.description.clone();
    }

    missing_ids.sort_unstable();
    missing_ids.dedup();
    format!("{} (Also reported as {}.)", lead.description.trim_end(), missing_ids.join(", "))
}

/// Hashes the rule, path, enclosing symbol and code of `lead`, or its description when there is no code. No line
/// number is included, so the id is stable when lines move.
fn compute_issue_id(lead: &IndexedFinding<'_>) -> String {
    let finding = lead.original;
    let kind = if finding.rule_id.is_empty() { lead.category.unwrap_or_default() } else { &finding.rule_id };
    let content: String = match lead.code.or(finding.quote.as_deref()) {
        Some(code) => text::mask_secrets(code).split_whitespace().collect(),
        None => text::mask_secrets(&finding.description).to_lowercase().matches(char::is_alphabetic).collect(),
    };
    let symbol = finding.enclosing_symbol.as_deref().unwrap_or_default();
    text::compute_digest([kind, lead.path.unwrap_or_default(), symbol, &content])[..ID_LENGTH].to_owned()
}

/// Gives new ids to issues whose ids collide, which have the same rule and code, by their order in the file.
pub fn make_ids_unique(issues: &mut [Issue]) {
    issues.sort_by(|left, right| {
        (&left.id, left.start_line, &left.description).cmp(&(&right.id, right.start_line, &right.description))
    });
    let mut used_ids: FxHashSet<String> = issues.iter().map(|issue| issue.id.clone()).collect();
    for colliding_issues in issues.chunk_by_mut(|left, right| left.id == right.id) {
        let shared_id = colliding_issues[0].id.clone();
        let unused_ids = (2_u64..)
            .map(|ordinal| text::compute_digest([&shared_id, &ordinal.to_string()])[..ID_LENGTH].to_owned())
            .filter(|id| used_ids.insert(id.clone()));
        for (issue, id) in colliding_issues[1..].iter_mut().zip(unused_ids) {
            issue.id = id;
        }
    }
}
