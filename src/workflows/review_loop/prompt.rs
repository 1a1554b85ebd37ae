//! Renders a finding for a model prompt. The reviewer's name and confidence are omitted: they would bias the response.

use std::sync::Arc;

use crate::change::{Change, FileChange};
use crate::discussion::marker::FindingMarker;
use crate::discussion::{LineMapper, Reply, TrackedFinding};
use crate::engines::model;
use crate::engines::model::ModelError;
use crate::engines::task::AuditContext;
use crate::error::BoxedError;
use crate::gate::Gate;
use crate::record::Decider;
use crate::text;
use crate::verdict::{LineRange, Side};
use crate::verification::model_verifier::find_quoted_code;

const MAX_COMMENT_CHARS: usize = 3000;
const MAX_REPLIES: usize = 10;

/// One finding, mapped onto one revision of the code.
pub struct FindingPrompt<'a> {
    finding: &'a TrackedFinding,
    context: &'a AuditContext,
    /// The finding's lines in the head of `context`.
    lines: LineRange,
    /// The diff of the finding's file since the finding was reported. `None` if the file is unchanged.
    later_edits: Option<Arc<AuditContext>>,
}

impl<'a> FindingPrompt<'a> {
    /// The head of `context` must be a commit.
    pub async fn new(gate: &Gate, context: &'a AuditContext, finding: &'a TrackedFinding) -> Result<Self, BoxedError> {
        let mut mapper = LineMapper::new(gate.source(), context.change.head.commit().unwrap_or_default());
        let latest = finding.latest();

        let edited_file =
            mapper.diff_file(latest).await?.filter(|file| latest.side.is_head() && !file.get_hunks().is_empty());
        let later_edits = edited_file.map(|file| {
            let change = Change::from_texts(get_path_and_text(&file, Side::Base), get_path_and_text(&file, Side::Head));
            AuditContext::new(change, Default::default(), context.permissions, Default::default())
        });

        let lines = mapper.map_lines(latest).await?.unwrap_or(LineRange::from_line(1));
        Ok(Self { finding, context, lines, later_edits })
    }

    /// True if the finding's file has changed since the finding was reported.
    pub fn is_file_edited(&self) -> bool {
        self.later_edits.is_some()
    }

    /// Renders the current code, the edits made since the finding, and the conversation.
    pub fn render_input(&self) -> String {
        let latest = self.finding.latest();
        let mut sections = Vec::new();

        if let Some(path) = &latest.path {
            let code = model::render_code_context(self.context, latest.side, path, self.lines);
            sections.push(wrap_in_tag("pull-request", &code.unwrap_or_else(|| "The file does not exist.".into())));

            let original_lines = latest.lines.unwrap_or(LineRange::from_line(1));
            let diff = self
                .later_edits
                .as_ref()
                .and_then(|edits| model::render_code_context(edits, Side::Base, path, original_lines));
            sections.extend(diff.map(|diff| wrap_in_tag("edits-since-the-claim", &diff)));
        }

        sections.push(render_conversation(self.finding, &self.finding.replies));
        sections.join("\n")
    }

    /// Returns the path and source text of `quote`, if it is code that existed when the finding was reported.
    /// `path` defaults to the finding's file.
    pub fn verify_quote(&self, path: Option<String>, quote: Option<String>) -> Option<(String, String)> {
        let finding_path = self.finding.latest().path.as_ref();
        let path = path.filter(|path| !path.trim().is_empty()).or(finding_path.cloned())?;
        let quote = quote?;

        let edited_file =
            self.later_edits.as_ref().and_then(|edits| edits.change.find_file(path.trim_start_matches("./")));
        let code = match edited_file {
            Some(file) => {
                find_quoted_code(&Change::from_texts([], get_path_and_text(file, Side::Base)), &file.path, &quote)
            }
            None => find_quoted_code(&self.context.change, &path, &quote),
        };
        code.map(|code| (path, code))
    }
}

/// Renders `finding` and the last `MAX_REPLIES` of `replies`, without the code.
pub fn render_conversation(finding: &TrackedFinding, replies: &[Reply]) -> String {
    let latest = finding.latest();
    let description = match &finding.thread {
        Some(thread) => strip_metadata(&thread.first_comment.body),
        None => &latest.finding.description,
    };
    let location = latest.format_location().unwrap_or("no location".into());
    let heading = format!("At {location}, rule {:?}", latest.finding.rule_id);
    let mut sections = vec![wrap_in_tag("claim", &format!("{heading}\n{}", sanitize_comment(description)))];

    let recent_replies = &replies[replies.len().saturating_sub(MAX_REPLIES)..];
    for reply in recent_replies.iter().filter(|reply| reply.rank != Decider::Judge) {
        let tag = if reply.rank == Decider::Author { "reply-by-the-author" } else { "reply-by-a-teammate" };
        sections.push(wrap_in_tag(tag, &sanitize_comment(&reply.text)));
    }
    sections.join("\n")
}

/// Removes the marker from a Tribunal comment, and the footer that holds the reviewer's name and score.
fn strip_metadata(body: &str) -> &str {
    match FindingMarker::parse(body) {
        Some((_, displayed)) => displayed.split("<sub>").next().unwrap_or(displayed),
        None => body,
    }
}

/// Masks secrets in `comment`, truncates it, and escapes `</` so that it cannot close its enclosing tag.
pub fn sanitize_comment(comment: &str) -> String {
    text::truncate_text(&text::mask_secrets(comment.trim()), MAX_COMMENT_CHARS).replace("</", "<\\/")
}

pub fn wrap_in_tag(tag: &str, content: &str) -> String {
    format!("<{tag}>\n{}\n</{tag}>", content.trim_end())
}

fn get_path_and_text(file: &FileChange, side: Side) -> Option<(&str, &str)> {
    file.get_text(side).map(|text| (file.path.as_str(), &**text))
}

/// True if retrying the same prompt would fail with `error` again, although other prompts may succeed.
pub fn is_permanent_error(error: &ModelError) -> bool {
    matches!(
        error,
        ModelError::ContextOverflow | ModelError::Refused(_) | ModelError::Truncated | ModelError::InvalidResponse(_)
    )
}
