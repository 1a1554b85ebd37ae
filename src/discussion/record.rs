//! The state stored in the summary comment's marker, so that a fresh runner needs no files.

use std::collections::BTreeMap;
use std::io::{Read, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::{Compression, read::ZlibDecoder, write::ZlibEncoder};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::marker;
use super::review_markers::{LocatedFinding, ReviewRun, get_head};
use crate::config::gate::GateMode;
use crate::forge::{Comment, User};
use crate::record::Ruling;
use crate::verdict::Severity;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct GateRecord {
    /// The latest ruling, before waivers. It may be bound to a previous head.
    pub ruling: Option<Ruling>,
    /// Every override and skip, including expired ones, oldest first.
    #[serde(rename = "clearances")]
    pub overrides: Vec<GateOverride>,
    pub waivers: Vec<RecordedWaiver>,
    /// A waiver created up to this time refers to a previous ruling, and is valid only if it is in `waivers`.
    pub waivers_until: Option<Timestamp>,
    #[serde(rename = "earlier")]
    pub history: RulingHistory,
    /// The head on which the gate last removed an override label, and the notice that explains the removal.
    #[serde(rename = "voidOverride")]
    pub rejected_override: Option<(String, String)>,
    /// The mode of the last publish, which a run for another pull request with the same head must respect.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mode: Option<GateMode>,
    /// For each label that Tribunal added with this summary's account, the number of times that the label had been
    /// removed before. `None` for a bot's summary and for one written by version 0.1.0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub added_labels: Option<BTreeMap<String, usize>>,
}

/// A person's decision that one head may merge into one branch.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct GateOverride {
    pub kind: OverrideKind,
    #[serde(rename = "by")]
    pub login: String,
    /// The time of the label event or the review. `None` for a skip.
    #[serde(rename = "at")]
    pub timestamp: Option<Timestamp>,
    pub head: String,
    pub base_branch: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum OverrideKind {
    Approval,
    #[serde(rename = "override")]
    Label,
    Skip,
}

/// The issue that a waiver command referred to when it was written.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct RecordedWaiver {
    #[serde(rename = "comment")]
    pub comment_id: u64,
    #[serde(rename = "issue")]
    pub issue_id: String,
    pub severity: Severity,
    #[serde(rename = "code")]
    pub code_digest: String,
}

/// The data retained from previous rulings, since each ruling replaces the last.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct RulingHistory {
    /// Findings without a thread that are no longer reported. The ledger needs them to count fixed notes.
    pub dropped: Vec<LocatedFinding>,
    /// Maps the id of each reworded finding to its original id.
    pub renamed: BTreeMap<String, String>,
    /// The review runs that had a cost, oldest first.
    #[serde(rename = "sittings")]
    pub runs: Vec<ReviewRun>,
}

impl GateRecord {
    const KIND: &str = "summary";
    pub const MAX_JSON_BYTES: usize = 16 << 20;

    /// Returns true if `body` starts with a summary marker of any version. The caller must check its author.
    pub fn is_summary(body: &str) -> bool {
        marker::has_kind(body, Self::KIND)
    }

    /// Returns `None` if the marker is corrupt or has a later version.
    pub fn parse(body: &str) -> Option<Self> {
        let (encoded, _) = marker::decode::<String>(body, Self::KIND)?;
        let compressed = BASE64_STANDARD.decode(encoded).ok()?;
        let mut json = Vec::new();
        ZlibDecoder::new(compressed.as_slice()).take(Self::MAX_JSON_BYTES as u64).read_to_end(&mut json).ok()?;
        serde_json::from_slice(&json).ok()
    }

    pub fn to_marker(&self) -> String {
        marker::encode(Self::KIND, &compress_json(self))
    }

    /// Returns true if the record contains nothing that justifies creating a summary.
    pub fn is_empty(&self) -> bool {
        self.ruling.is_none() && self.overrides.is_empty() && self.rejected_override.is_none()
    }
}

/// Serializes `content` to JSON, compresses it with zlib and encodes it as Base64.
pub fn compress_json(content: &impl Serialize) -> String {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::default());
    let json = serde_json::to_vec(content).expect("a record has only string keys");
    let compressed = encoder.write_all(&json).and_then(|()| encoder.finish()).expect("writing to a Vec cannot fail");
    BASE64_STANDARD.encode(compressed)
}

/// Selects among the summaries of trusted authors: a ruling for `head` first, then any ruling, then the latest edit.
pub fn select_current_summary<'a>(
    comments: &'a [Comment],
    head: &str,
    mut is_trusted: impl FnMut(&User) -> bool,
) -> Option<(&'a Comment, GateRecord)> {
    let summaries = comments.iter().filter(|comment| GateRecord::is_summary(&comment.body));
    let trusted = summaries.filter(|comment| is_trusted(&comment.author));
    let records = trusted.filter_map(|comment| Some((comment, GateRecord::parse(&comment.body)?)));
    records.max_by_key(|(comment, record)| {
        (record.ruling.as_ref().map(|ruling| get_head(ruling) == head), comment.updated_at)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_corrupt_or_later_marker_is_a_summary_with_no_record() {
        let marker = GateRecord::default().to_marker();
        assert_eq!(GateRecord::parse(&marker), Some(GateRecord::default()));
        for body in [marker.replace(" v1 ", " v2 "), marker.replacen('"', "\"AAAA", 1), marker[..30].to_owned()] {
            assert!(GateRecord::is_summary(&body) && GateRecord::parse(&body).is_none(), "{body}");
        }
    }
}
