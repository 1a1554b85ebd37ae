//! What consensus knows about a reviewer: its kind, its mandate and the files that it read.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::category;
use super::defect_kind::DefectKind;
use crate::record::ReviewerState;
use crate::verdict::{Decision, EngineId, EngineKind, Scanner, Verdict, get_extension, parse_cwe_number};

/// A persona run by one engine, merged over all of its verdict files.
#[derive(Default)]
pub struct ReviewerProfile<'a> {
    pub persona: &'a str,
    pub engine: Option<&'a EngineId>,
    /// The masked display name, as in `security (built-in checks)`.
    pub name: String,
    /// Empty for a generalist.
    pub categories: BTreeSet<&'a str>,
    /// For a scanner, its rule ids and the kinds of defect that they detect.
    rule_ids: Option<FxHashSet<&'a str>>,
    defect_kinds: FxHashSet<DefectKind>,
    /// For a scanner, the extensions that it is known to analyze or reported on. It may support no other language.
    extensions: FxHashSet<&'a str>,
    has_read_all_files: bool,
    reviewed_paths: FxHashSet<&'a str>,
    /// Its confidence that it reported every defect. Zero when its silence is ignored.
    pub silence_confidence: f64,
}

impl<'a> ReviewerProfile<'a> {
    pub fn new(persona: &'a str, engine: Option<&'a EngineId>) -> Self {
        Self { persona, engine, name: format_reviewer_name(persona, engine), ..Self::default() }
    }

    /// Adds the mandate of `verdict`, and its coverage if `state` and its decision make its silence count.
    pub fn add_verdict(&mut self, verdict: &'a Verdict, state: ReviewerState) {
        match &verdict.mandate {
            Some(mandate) => {
                self.categories.extend(mandate.categories.iter().map(|name| category::canonicalize_category(name)))
            }
            None => self.categories.extend(category::infer_persona_categories(self.persona)),
        }
        if let Some(rule_ids) = verdict.mandate.as_ref().and_then(|mandate| mandate.kinds.as_ref()) {
            self.add_scanner_rules(rule_ids, verdict);
        }

        let has_abstained = verdict.findings.is_empty() && verdict.verdict != Decision::Approve;
        if state == ReviewerState::Reviewed && !has_abstained {
            self.silence_confidence = self.silence_confidence.max(verdict.confidence_score);
            match &verdict.coverage {
                Some(coverage) => self.reviewed_paths.extend(coverage.reviewed.iter().map(String::as_str)),
                None => self.has_read_all_files = true,
            }
        }
    }

    fn add_scanner_rules(&mut self, rule_ids: &'a [String], verdict: &'a Verdict) {
        let infer_kind =
            |id: &String| parse_cwe_number(id).map(DefectKind::from_cwe).or_else(|| DefectKind::from_text(id, ""));
        self.rule_ids.get_or_insert_default().extend(rule_ids.iter().map(String::as_str));
        self.defect_kinds.extend(rule_ids.iter().filter_map(infer_kind));

        self.extensions.extend(verdict.findings.iter().filter_map(|finding| get_extension(finding.get_path()?)));
        if let Some(scanner) = Scanner::from_tool_name(self.persona) {
            self.extensions.extend(scanner.list_extensions(rule_ids));
        }
    }

    /// Returns whether the reviewer completed a review, so that its silence counts.
    pub fn has_reviewed(&self) -> bool {
        self.silence_confidence > 0.0
    }

    pub fn is_built_in(&self) -> bool {
        self.engine.is_some_and(|engine| matches!(engine.kind, EngineKind::Checks | EngineKind::Dynamic))
    }

    pub fn get_model(&self) -> Option<&'a str> {
        self.engine.filter(|engine| engine.kind == EngineKind::Model).map(|engine| engine.name.as_str())
    }

    /// Returns whether the reviewer detects only the defects that it has a rule for.
    pub fn is_scanner(&self) -> bool {
        self.rule_ids.is_some() || self.is_built_in()
    }

    pub fn is_external_scanner(&self) -> bool {
        self.rule_ids.is_some() && !self.is_built_in()
    }

    /// Returns whether the reviewer is a model or an agent command, and so was given the diff.
    pub fn is_model_or_agent(&self) -> bool {
        let is_command = self.engine.is_some_and(|engine| engine.kind == EngineKind::Command);
        self.get_model().is_some() || is_command && !self.is_scanner()
    }

    /// Returns whether the reviewer read every file and looks for every category of defect.
    pub fn covers_everything(&self) -> bool {
        self.has_read_all_files && self.categories.is_empty() && !self.is_scanner()
    }

    /// Returns whether a scanner has a rule for `rule_id` or `kind`, or another reviewer's mandate has `category`.
    pub fn covers_defect(&self, rule_id: &str, kind: Option<DefectKind>, category: Option<&str>) -> bool {
        match &self.rule_ids {
            Some(rule_ids) => rule_ids.contains(rule_id) || kind.is_some_and(|kind| self.defect_kinds.contains(&kind)),
            None if self.is_built_in() => false,
            None => self.categories.is_empty() || category.is_some_and(|name| self.categories.contains(name)),
        }
    }

    /// Returns whether the reviewer analyzed the file at `path`, or any file if `path` is `None`.
    pub fn covers_path(&self, path: Option<&str>) -> bool {
        let Some(path) = path else { return self.has_read_all_files || !self.reviewed_paths.is_empty() };
        let is_unsupported_language = self.is_external_scanner()
            && !self.extensions.is_empty()
            && get_extension(path).is_some_and(|extension| !self.extensions.contains(extension));
        !is_unsupported_language && (self.has_read_all_files || self.reviewed_paths.contains(path))
    }
}

/// Returns `persona (engine)`, or only `persona` without an engine, with secrets masked.
pub fn format_reviewer_name(persona: &str, engine: Option<&EngineId>) -> String {
    let name = engine.map_or_else(|| persona.to_owned(), |engine| format!("{persona} ({engine})"));
    crate::text::mask_secrets(&name).into_owned()
}
