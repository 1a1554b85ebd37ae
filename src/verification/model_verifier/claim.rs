//! Selects and orders the issues to verify.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use crate::consensus::EffectiveThresholds;
use crate::engines::model::code::list_names;
use crate::engines::model::is_visible_to_models;
use crate::engines::task::AuditContext;
use crate::record::{ConsensusInput, Fact, Issue, Ruling};
use crate::verdict::{EngineKind, Finding, LineRange, Severity, Side, Verdict};
use crate::verification::{has_dynamic_finding, list_findings_with_verdicts};

/// An issue that does not gate is verified if a reviewer gives it at least this confidence.
const MIN_CONFIDENCE: f64 = 0.5;
/// The lines on each side that stand in for the function of a line that has none.
const TOP_LEVEL_CONTEXT_LINES: u32 = 3;

/// An issue to verify.
pub struct Claim<'a> {
    pub issue: &'a Issue,
    /// Never empty. The lead comes first.
    pub findings: Vec<&'a Finding>,
    scope: OnceCell<CodeScope>,
}

/// The function or type around some lines.
#[derive(Default)]
pub struct CodeScope {
    /// The qualified name. `None` for top-level code.
    pub name: Option<String>,
    /// The identifiers in its source.
    pub identifiers: BTreeSet<String>,
}

impl CodeScope {
    pub fn new(context: &AuditContext, side: Side, path: &str, lines: LineRange) -> Self {
        let parsed = context.syntax.parse_file(side, path);
        let symbol = parsed.as_ref().and_then(|parsed| parsed.find_symbol_at(lines.start));
        let window = LineRange::new(
            lines.start.saturating_sub(TOP_LEVEL_CONTEXT_LINES),
            lines.end.saturating_add(TOP_LEVEL_CONTEXT_LINES),
        );
        let scope_lines = symbol.map_or(window, |symbol| symbol.lines);

        let source = context.change.read_text(side, path).unwrap_or_default();
        let numbered_lines =
            (1..).zip(source.lines()).filter(|(number, _)| scope_lines.overlaps(LineRange::from_line(*number)));
        let identifiers = numbered_lines.flat_map(|(_, line)| list_names(line)).map(str::to_owned).collect();
        Self { name: symbol.map(|symbol| symbol.name.clone()), identifiers }
    }

    pub fn get_unqualified_name(&self) -> Option<&str> {
        self.name.as_ref()?.rsplit('.').next()
    }

    /// Returns true if either scope uses the other's name. A named scope uses its own.
    pub fn is_connected_to(&self, other: &Self) -> bool {
        let uses_name = |user: &Self, target: &Self| {
            target.get_unqualified_name().is_some_and(|name| user.identifiers.contains(name))
        };
        uses_name(self, other) || uses_name(other, self)
    }
}

impl Claim<'_> {
    pub fn compute_key(&self) -> String {
        self.findings[0].compute_key()
    }

    pub fn has_missing_quote(&self) -> bool {
        self.issue.evidence.contains(&Fact::QuoteMissing)
    }

    pub fn get_scope(&self, context: &AuditContext) -> &CodeScope {
        self.scope.get_or_init(|| match self.issue.file_path.as_ref().zip(self.issue.get_lines()) {
            Some((path, lines)) => CodeScope::new(context, self.issue.diff_side, path, lines),
            None => CodeScope::default(),
        })
    }
}

/// Returns the issues of `provisional` to verify. First come those where the result decides whether they gate, nearest
/// to the threshold first. A CRITICAL issue with a valid quote gates either way, so it comes last.
pub fn select_claims<'a>(
    context: &AuditContext,
    input: &'a ConsensusInput,
    provisional: &'a Ruling,
    thresholds: &EffectiveThresholds,
) -> Vec<Claim<'a>> {
    let build_claim = |issue: &'a Issue| {
        let reports: Vec<_> = list_findings_with_verdicts(issue, input).collect();
        let is_selected =
            is_verifiable(context, issue, &reports) && (issue.disposition.is_gating() || could_gate(issue, &reports));
        let findings = reports.into_iter().map(|(finding, _)| finding).collect();
        is_selected.then(|| Claim { issue, findings, scope: OnceCell::new() })
    };
    let serious_issues = provisional.issues.iter().filter(|issue| issue.severity > Severity::Minor);
    let mut claims: Vec<_> = serious_issues.filter_map(build_claim).collect();

    claims.sort_by_key(|claim| {
        let always_gates = claim.issue.severity == Severity::Critical && !claim.has_missing_quote();
        (always_gates, (claim.issue.score - thresholds.elevate).abs().to_bits())
    });
    claims
}

/// A model does not overrule the result of running the code, and no issue is verified twice.
fn is_verifiable(context: &AuditContext, issue: &Issue, reports: &[(&Finding, &Verdict)]) -> bool {
    let Some((lead_finding, lead_verdict)) = reports.first() else { return false };
    let is_conclusive =
        |fact: &Fact| matches!(fact, Fact::Upheld { .. } | Fact::Refuted { .. } | Fact::Reproduced { .. });
    let is_from_checks =
        |verdict: &Verdict| verdict.engine.as_ref().is_some_and(|engine| engine.kind == EngineKind::Checks);
    // Such a finding is certain, and needs human review only for its intent.
    let is_certain = is_from_checks(lead_verdict) && lead_finding.may_be_intended;
    // A model has no advisory database, and must not be sent a credential that only a scanner recognizes.
    let is_scanner_match = |(finding, verdict): &(&Finding, &Verdict)| {
        let is_scanner =
            verdict.mandate.as_ref().is_some_and(|mandate| mandate.kinds.is_some()) && !is_from_checks(verdict);
        is_scanner && (finding.is_credential_match() || !finding.find_advisory_ids().is_empty())
    };

    issue.file_path.as_ref().is_none_or(|path| is_visible_to_models(context, path))
        && !is_certain
        && !has_dynamic_finding(issue)
        && !issue.evidence.iter().any(is_conclusive)
        && !reports.iter().any(is_scanner_match)
}

/// Returns true if `issue` is in code that the change may have touched, and a reviewer thinks it probable and serious.
fn could_gate(issue: &Issue, reports: &[(&Finding, &Verdict)]) -> bool {
    let is_probable = |(finding, verdict): &(&Finding, &Verdict)| {
        finding.severity > Severity::Minor && finding.confidence.unwrap_or(verdict.confidence_score) >= MIN_CONFIDENCE
    };
    issue.evidence.iter().any(|fact| matches!(fact, Fact::Located { .. }))
        && !issue.evidence.contains(&Fact::Untouched)
        && reports.iter().any(is_probable)
}
