//! Builds the text of the review prompt for one chunk.

use std::collections::BTreeSet;
use std::fmt::Write;

use super::chunk::Chunk;
use super::excerpt::render_locations;
use super::sources::PromptSources;
use crate::change::Role;
use crate::engines::task::ReviewTask;
use crate::verdict::Finding;

const MAX_PREVIOUS_FINDINGS: usize = 30;
const MAX_FLOWS: usize = 8;

/// The text of one request. The persona's part comes last, so that all reviewers share the prefix.
pub struct PromptText {
    pub shared_prefix: String,
    pub user_message: String,
    /// The paths of the convention files that did not fit whole.
    pub truncated_conventions: Vec<String>,
}

/// A list of background information that follows the mandate.
struct PromptSection {
    heading: &'static str,
    items: Vec<String>,
}

pub struct PromptBuilder<'a> {
    pub sources: &'a PromptSources,
    pub task: &'a ReviewTask,
}

impl PromptBuilder<'_> {
    /// Loads the files that the prompt for `chunk` needs into the caches of `sources`.
    pub fn preload_sources(&self, chunk: &Chunk) {
        self.sources.render_conventions(&self.task.context.change, chunk);
        self.sources.render_description(&self.task.context.change, chunk);
        self.sources.render_related_code(&self.task.context, chunk);
        self.build_sections(chunk);
    }

    pub fn build_text(&self, chunk: &Chunk) -> PromptText {
        let change = &self.task.context.change;
        let (mut shared_prefix, truncated_conventions) = self.sources.render_conventions(change, chunk);
        shared_prefix += &self.sources.render_description(change, chunk);
        for segment in &chunk.segments {
            let _ = write!(shared_prefix, "{}\n{}</file>\n", segment.header, segment.text);
        }
        shared_prefix += &self.sources.render_related_code(&self.task.context, chunk);
        shared_prefix += &self.render_flows(chunk);

        let user_message = change.mask(&self.build_user_message(chunk));
        PromptText { shared_prefix, user_message, truncated_conventions }
    }

    /// Renders the data flows that the built-in checks traced through the files of `chunk`.
    fn render_flows(&self, chunk: &Chunk) -> String {
        let context = &self.task.context;
        let is_relevant = |finding: &&Finding| {
            finding.is_trace && finding.related_locations.iter().any(|hop| chunk.contains_file(&hop.file_path))
        };
        let mut output = String::new();
        for finding in self.task.previous_findings.iter().filter(is_relevant).take(MAX_FLOWS) {
            let flow = render_locations(context, "flow", &finding.related_locations);
            if output.len() + flow.len() <= chunk.max_background_bytes {
                output += &flow;
            }
        }
        output
    }

    fn build_user_message(&self, chunk: &Chunk) -> String {
        let persona = &self.task.persona;
        let mut message = format!("\n<mandate seat={:?}>\n{}\n</mandate>\n", persona.name, persona.mandate.trim());

        let mut remaining_bytes = chunk.max_background_bytes;
        for section in self.build_sections(chunk).iter().filter(|section| !section.items.is_empty()) {
            let _ = writeln!(message, "\n{}", section.heading);
            for item in &section.items {
                if item.len() > remaining_bytes {
                    break;
                }
                remaining_bytes -= item.len();
                let _ = writeln!(message, "- {item}");
            }
        }

        if !persona.categories.is_empty() {
            let _ = write!(message, "\nYour categories: {}.", persona.categories.join(", "));
        }
        message + "\nReview the change above under this mandate."
    }

    fn build_sections(&self, chunk: &Chunk) -> [PromptSection; 5] {
        let reviewed_paths: BTreeSet<&String> = chunk.list_paths_in_scope(&self.task.persona).collect();
        let context_paths = chunk.list_paths().filter(|path| !reviewed_paths.contains(path));
        let packages: BTreeSet<&str> =
            chunk.segments.iter().map(|segment| &*segment.package).filter(|package| !package.is_empty()).collect();
        [
            PromptSection {
                heading: "Static checks flagged these, and may be wrong. Report each one that the code confirms:",
                items: self.list_previous_findings(&reviewed_paths),
            },
            PromptSection {
                heading: "These files are context only:",
                items: context_paths.map(|path| format!("{path:?}")).collect(),
            },
            PromptSection {
                heading: "The files belong to these packages. Search there first:",
                items: packages.iter().map(|package| format!("{package:?}")).collect(),
            },
            PromptSection {
                heading: "These tools already run, so report nothing that they enforce:",
                items: self.list_linters(chunk),
            },
            PromptSection {
                heading: "Tests named after these files, as they are after the change. There may be others:",
                items: self.list_existing_tests(chunk),
            },
        ]
    }

    /// Formats the findings of earlier reviewers that are in `reviewed_paths` and in the persona's categories.
    fn list_previous_findings(&self, reviewed_paths: &BTreeSet<&String>) -> Vec<String> {
        let is_relevant = |finding: &&Finding| {
            let is_in_category = self.task.persona.categories.is_empty()
                || finding.category.as_deref().is_none_or(|category| self.has_category(category));
            is_in_category && reviewed_paths.contains(&finding.file_path)
        };
        let format_finding = |finding: &Finding| {
            format!("{:?} {} {}: {:?}", finding.file_path, finding.line_range, finding.rule_id, finding.description)
        };
        self.task.previous_findings.iter().filter(is_relevant).take(MAX_PREVIOUS_FINDINGS).map(format_finding).collect()
    }

    fn list_linters(&self, chunk: &Chunk) -> Vec<String> {
        if !self.has_category("style") {
            return Vec::new();
        }
        self.sources.detect_linters(&self.task.context.change, chunk)
    }

    fn list_existing_tests(&self, chunk: &Chunk) -> Vec<String> {
        let has_product_code = chunk.segments.iter().any(|segment| segment.role == Role::Product);
        if !self.has_category("tests") || !has_product_code {
            return Vec::new();
        }
        self.sources.test_outlines.list_existing_tests(&self.task.context.change, chunk)
    }

    fn has_category(&self, category: &str) -> bool {
        self.task.persona.categories.iter().any(|persona_category| persona_category == category)
    }
}
