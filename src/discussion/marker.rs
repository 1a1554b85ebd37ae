//! Machine-readable data in the first line of a comment: `<!-- tribunal:KIND v1 {…} -->`.
//!
//! Anyone can type a marker, so the caller must check the comment's author.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::record::Issue;
use crate::text;
use crate::verdict::{EngineKind, Severity};

/// A later release may add fields under the same version, and must go on reading this one.
const VERSION: &str = "v1";

pub fn encode(kind: &str, content: &impl Serialize) -> String {
    let json = serde_json::to_string(content).expect("a marker has only string keys");
    // These occur only inside JSON strings, where an escape keeps them from ending the HTML comment.
    let escaped =
        json.replace('<', "\\u003c").replace('>', "\\u003e").replace('@', "\\u0040").replace("--", "-\\u002d");
    format!("<!-- tribunal:{kind} {VERSION} {escaped} -->")
}

/// Returns true if `body` starts with a marker of `kind`, in any version.
pub fn has_kind(body: &str, kind: &str) -> bool {
    strip_kind(body, kind).is_some()
}

/// Returns the content of the marker of `kind`, and the text that follows it.
pub fn decode<'a, T: DeserializeOwned>(body: &'a str, kind: &str) -> Option<(T, &'a str)> {
    let (json, rest) = strip_kind(body, kind)?.strip_prefix(VERSION)?.strip_prefix(' ')?.split_once(" -->")?;
    Some((serde_json::from_str(json).ok()?, rest.trim_start()))
}

fn strip_kind<'a>(body: &'a str, kind: &str) -> Option<&'a str> {
    body.strip_prefix("<!-- tribunal:")?.strip_prefix(kind)?.strip_prefix(' ')
}

/// The marker of an inline comment: enough to rebuild a ledger row from the thread alone.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct FindingMarker {
    /// The issue's id.
    pub id: String,
    /// The lead reviewer comes first.
    pub raised_by: Vec<Reviewer>,
    /// True if a developer's own reviewers reported it, not the team's panel.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub personal: bool,
    pub rule_id: String,
    pub severity: Severity,
    pub category: Option<String>,
    pub score: f64,
    pub description: String,
    /// See [`compute_code_digest`].
    #[serde(rename = "code")]
    pub code_digest: String,
    /// The first head in which the issue was no longer found.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub gone_in: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reviewer {
    pub persona: String,
    /// The model, the program or `built-in checks`.
    pub engine: Option<String>,
}

impl FindingMarker {
    const KIND: &str = "finding";

    pub fn from_issue(issue: &Issue, personal: bool) -> Self {
        let mut raised_by = Vec::new();
        for vote in &issue.findings {
            let engine = vote.engine.as_ref().map(|engine| text::truncate_text(&engine.to_string(), 100));
            let reviewer = Reviewer { persona: text::truncate_text(&vote.agent_persona, 100), engine };
            if raised_by.len() < 20 && !raised_by.contains(&reviewer) {
                raised_by.push(reviewer);
            }
        }
        Self {
            id: issue.id.clone(),
            raised_by,
            personal,
            rule_id: text::truncate_text(&issue.rule_id, 100),
            severity: issue.severity,
            category: issue.category.as_deref().map(|category| text::truncate_text(category, 100)),
            score: issue.score,
            description: text::truncate_text(&issue.description, 500),
            code_digest: compute_code_digest(issue),
            gone_in: None,
        }
    }

    /// Returns the marker and the comment's visible text.
    pub fn parse(body: &str) -> Option<(Self, &str)> {
        decode(body, Self::KIND)
    }

    pub fn prepend_to(&self, visible: &str) -> String {
        format!("{}\n{visible}", encode(Self::KIND, self))
    }

    /// Returns true if `issue` has the same category and code. Its id may differ, because models vary rule names.
    pub fn matches_issue(&self, issue: &Issue) -> bool {
        self.category == issue.category && self.code_digest == compute_code_digest(issue)
    }
}

/// Hashes the path and code of `issue`, ignoring whitespace. The description replaces missing code.
pub fn compute_code_digest(issue: &Issue) -> String {
    // A test failure is located at its first failing test, and only its description lists the others.
    let engine = issue.findings.first().and_then(|lead| lead.engine.as_ref());
    let is_test_failure = engine.is_some_and(|engine| engine.kind == EngineKind::Dynamic);
    let code: String =
        issue.code.as_ref().filter(|_| !is_test_failure).unwrap_or(&issue.description).split_whitespace().collect();
    text::compute_digest([issue.file_path.as_deref().unwrap_or_default(), &code])[..16].to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_text_ends_a_marker_early() {
        let issue = Issue { description: "a --> <b> ---> @all --!>\n/merge".into(), ..Issue::default() };
        let marker = FindingMarker::from_issue(&issue, false);
        let body = marker.prepend_to("visible");
        assert!(body.starts_with(crate::forge::FINDING_MARKER));
        assert_eq!((body.matches("--").count(), body.lines().count(), body.contains('@')), (2, 2, false));
        assert_eq!(FindingMarker::parse(&body), Some((marker, "visible")));
        assert_eq!(FindingMarker::parse(&format!("> {body}")), None);
    }

    #[test]
    fn a_first_release_marker_still_parses() {
        let body = r#"<!-- tribunal:finding v1 {"id":"0a1b2c3d","raisedBy":[{"persona":"security","engine":null}],"ruleId":"r","severity":"MAJOR","category":null,"score":0.9,"description":"d","code":"c","later":1} -->"#;
        let (marker, _) = FindingMarker::parse(body).unwrap();
        assert_eq!((marker.id.as_str(), marker.severity, marker.personal), ("0a1b2c3d", Severity::Major, false));
    }
}
