//! Renders a Go template to YAML that has the template's line numbers.
//!
//! Each output action becomes a marker, which is replaced with its value after the YAML is parsed. A value therefore
//! keeps its location in the values file. Both branches of a condition with an unknown value are rendered.

use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;

use super::actions::{BLOCK_KEYWORDS, Segment, split_keyword, split_segments};
use super::pipeline::{Scope, is_truthy};
use crate::analysis::document::node::{MAX_SIZE, format_placeholder};
use crate::analysis::document::{Location, Node, Value};

/// Private-use characters that enclose the index of an output.
const MARKER_START: char = '\u{e000}';
const MARKER_END: char = '\u{e001}';

#[derive(Default)]
pub struct Rendering {
    pub text: String,
    /// True if a condition around the whole template is false. The template is rendered regardless.
    pub is_disabled: bool,
    /// The value of each marker.
    outputs: Vec<Node>,
    /// The lines of each rendered block, and the locations of its condition's value.
    conditions: Vec<(RangeInclusive<u32>, Vec<Location>)>,
}

/// An action that no `end` has closed yet.
struct Block {
    is_rendered: bool,
    /// True if no later `else` branch is rendered.
    is_decided: bool,
    /// The value of `.`, if the block sets it.
    context: Option<Option<Node>>,
    start_line: u32,
    condition_locations: Vec<Location>,
}

struct Renderer<'v> {
    rendering: Rendering,
    values: Option<&'v Node>,
    variables: FxHashMap<String, Option<Node>>,
    blocks: Vec<Block>,
    location: Location,
    /// True once a line other than a comment or a document separator is rendered.
    has_content: bool,
}

pub fn render_template(template: &str, origin: &Location, values: Option<&Node>) -> Rendering {
    let mut renderer = Renderer {
        rendering: Rendering::default(),
        values,
        variables: FxHashMap::default(),
        blocks: Vec::new(),
        location: origin.clone(),
        has_content: false,
    };
    let segments = split_segments(template);
    for (index, segment) in segments.iter().enumerate() {
        let is_trimmed = index > 0 && segments[index - 1].action.ends_with("-}}");
        let text = if is_trimmed { segment.text.trim_start_matches(' ') } else { segment.text };
        renderer.write_text(text, renderer.is_rendered());
        let next_text = segments.get(index + 1).map_or("\n", |next| next.text);
        renderer.run_action(segment, next_text.trim_start_matches(' ').starts_with('\n'));
        renderer.write_text(segment.action, false);
    }
    renderer.rendering
}

impl Renderer<'_> {
    fn is_rendered(&self) -> bool {
        self.blocks.last().is_none_or(|block| block.is_rendered)
    }

    /// Writes `text`, or only its line breaks if `is_visible` is false.
    fn write_text(&mut self, text: &str, is_visible: bool) {
        let line_count = text.matches('\n').count();
        self.location = self.location.add_lines(line_count);
        if is_visible {
            self.has_content |= text.lines().any(|line| line.trim_start().starts_with(char::is_alphabetic));
            self.rendering.text.push_str(text);
        } else {
            self.rendering.text.extend(std::iter::repeat_n('\n', line_count));
        }
    }

    fn is_at_line_start(&self) -> bool {
        self.rendering.text.trim_end_matches(' ').chars().next_back().is_none_or(|last| last == '\n')
    }

    /// Evaluates `code`, and performs its assignment if it has one.
    fn evaluate(&mut self, code: &str) -> Option<Node> {
        let assignment = split_assignment(code);
        let context = self.blocks.iter().rev().find_map(|block| block.context.as_ref());
        let scope = Scope { values: self.values, context, variables: &self.variables, location: self.location.clone() };
        let value = scope.evaluate(assignment.map_or(code, |(_, expression)| expression));
        if let Some((target, _)) = assignment {
            // A reassignment may be conditional, so only a declaration has a known value.
            let name = target.trim_end_matches(':').trim();
            self.variables.insert(name.to_owned(), value.clone().filter(|_| target.ends_with(':')));
        }
        value
    }

    fn run_action(&mut self, segment: &Segment, is_at_line_end: bool) {
        let code = segment.get_code();
        match split_keyword(code) {
            (keyword, argument) if BLOCK_KEYWORDS.contains(&keyword) => self.open_block(keyword, argument, false),
            ("else", rest) => {
                let is_decided = self.close_block().is_some_and(|block| block.is_decided) || !self.is_at_line_start();
                let (keyword, argument) = if rest.is_empty() { ("if", "true") } else { split_keyword(rest) };
                self.open_block(keyword, argument, is_decided);
            }
            ("end", _) => drop(self.close_block()),
            _ if !self.is_rendered() || code.is_empty() || code.starts_with("/*") => {}
            _ if split_assignment(code).is_some() => drop(self.evaluate(code)),
            _ => self.write_output(code, is_at_line_end),
        }
    }

    /// `is_skipped` is true for an `else` branch that follows a rendered branch.
    fn open_block(&mut self, keyword: &str, argument: &str, is_skipped: bool) {
        let is_skipped = is_skipped || !self.is_rendered();
        let value = if is_skipped { None } else { self.evaluate(argument) };
        let mut condition = value.as_ref().map(is_truthy);
        let is_around_template = matches!(keyword, "if" | "range") && !self.has_content && self.is_at_line_start();
        if condition == Some(false) && is_around_template {
            self.rendering.is_disabled = true;
            condition = None;
        }
        if keyword == "define" && self.is_at_line_start() {
            self.rendering.text.truncate(self.rendering.text.trim_end_matches(' ').len());
            self.rendering.text.push_str("--- ");
        }

        self.blocks.push(Block {
            is_rendered: !is_skipped && condition != Some(false),
            is_decided: is_skipped || condition == Some(true),
            start_line: self.location.line,
            condition_locations: value.iter().flat_map(Node::iter_locations).cloned().collect(),
            context: match keyword {
                "with" => Some(value),
                "range" => Some(None),
                _ => None,
            },
        });
    }

    fn close_block(&mut self) -> Option<Block> {
        let mut block = self.blocks.pop()?;
        if block.is_rendered && !block.condition_locations.is_empty() {
            let locations = std::mem::take(&mut block.condition_locations);
            self.rendering.conditions.push((block.start_line..=self.location.line, locations));
        }
        Some(block)
    }

    fn write_output(&mut self, code: &str, is_at_line_end: bool) {
        let value = self.evaluate(code).unwrap_or_else(|| Node::from_unknown(code, self.location.clone()));
        let marker = format!("{MARKER_START}{}{MARKER_END}", self.rendering.outputs.len());
        let indentation: Option<u8> =
            code.rsplit_once("indent ").and_then(|(_, rest)| rest.split([' ', ')']).next()?.parse().ok());
        let is_collection = value.iter_children().next().is_some();

        if self.is_at_line_start() && is_at_line_end {
            // The output is whole lines of the enclosing collection.
            let text = &mut self.rendering.text;
            if is_collection && let Some(indentation) = indentation {
                text.truncate(text.trim_end_matches(' ').len());
                text.extend(std::iter::repeat_n(' ', usize::from(indentation)));
                *text += &if value.items().is_empty() { format!("{marker}: ~") } else { format!("- {marker}") };
            }
        } else if is_collection || indentation.is_none() {
            self.rendering.text.push_str(&marker);
        }
        self.rendering.outputs.push(value);
    }
}

/// Splits `$name := expression` or `$name = expression` at the equals sign.
fn split_assignment(code: &str) -> Option<(&str, &str)> {
    code.split_once('=').filter(|(target, _)| target.starts_with('$') && !target.contains(['"', '|', '(']))
}

impl Rendering {
    /// Replaces the markers in `roots`. Returns `None` if the result exceeds the size limit.
    pub fn substitute_values(&self, roots: &[Node]) -> Option<Vec<Node>> {
        let size = self.outputs.iter().map(Node::size).sum::<usize>();
        (size <= MAX_SIZE).then(|| roots.iter().map(|root| self.substitute_node(root)).collect())
    }

    fn substitute_node(&self, node: &Node) -> Node {
        let conditions = self.conditions.iter().filter(|(lines, _)| lines.contains(&node.location.line));
        let references = conditions.flat_map(|(_, locations)| locations);
        match &node.value {
            Value::Scalar(text) => match self.find_output(text) {
                Some(output) => output.with_references([&node.location].into_iter().chain(references)),
                None => Node::from_text(&self.interpolate(text), node.location.clone()).with_references(references),
            },
            Value::Mapping(entries) => {
                let substitute_entry = |(key, value): &(std::sync::Arc<str>, Node)| match self.find_output(key) {
                    Some(output) if value.is_null() => {
                        output.with_references([&value.location].into_iter()).entries().to_vec()
                    }
                    _ => vec![(self.interpolate(key).into(), self.substitute_node(value))],
                };
                Node::from_entries(entries.iter().flat_map(substitute_entry), node.location.clone())
            }
            _ => node.map_children(|_, child| self.substitute_node(child)),
        }
    }

    /// Returns the output whose marker is all of `text`.
    fn find_output(&self, text: &str) -> Option<&Node> {
        self.outputs.get(text.strip_prefix(MARKER_START)?.strip_suffix(MARKER_END)?.parse::<usize>().ok()?)
    }

    fn interpolate(&self, text: &str) -> String {
        let replace_marker = |piece: &str| {
            let (index, rest) = piece.split_once(MARKER_END)?;
            let value = self.outputs.get(index.parse::<usize>().ok()?)?.as_text();
            // A multi-line value would shift the line numbers of an embedded script.
            let value = value.filter(|value| !value.is_empty() && !value.contains('\n'));
            Some(value.map_or_else(|| format_placeholder("value"), str::to_owned) + rest)
        };
        text.split(MARKER_START).map(|piece| replace_marker(piece).unwrap_or_else(|| piece.to_owned())).collect()
    }
}
