//! HCL syntax trees.

use std::ops::ControlFlow;
use std::sync::Arc;

use ast_grep_core::tree_sitter::LanguageExt;
use ast_grep_language::SupportLang;

use crate::analysis::document::{Location, SyntaxError};
use crate::syntax::{MAX_NESTING, get_line_range, walk_tree};

/// Bounds error recovery, which is slow on text in another language. The parser reports once per 100 operations.
const MAX_PROGRESS_REPORTS: usize = 100_000;

pub struct SourceFile {
    pub path: Arc<str>,
    text: String,
    tree: tree_sitter::Tree,
}

impl SourceFile {
    /// Returns `None` if `text` exceeds the limits of the parser.
    pub fn parse(path: &str, text: &str) -> Option<Self> {
        // The grammar needs a line break after the end of a heredoc.
        let text = format!("{text}\n");
        let mut parser = tree_sitter::Parser::new();
        parser.set_language(&SupportLang::Hcl.get_ts_language()).ok()?;
        let mut reports = 0..MAX_PROGRESS_REPORTS;
        let mut count_report = |_: &_| reports.next().map_or(ControlFlow::Break(()), |_| ControlFlow::Continue(()));
        let options = tree_sitter::ParseOptions::new().progress_callback(&mut count_report);
        let mut read_input = |offset: usize, _| text.as_bytes().get(offset..).unwrap_or_default();
        let tree = parser.parse_with_options(&mut read_input, None, Some(options))?;

        let mut max_depth = 0;
        walk_tree(tree.root_node(), |node, depth| {
            max_depth = max_depth.max(depth);
            depth + node.descendant_count() > MAX_NESTING
        });
        (max_depth <= MAX_NESTING).then(|| Self { path: path.into(), tree, text })
    }

    pub fn root(&self) -> Syntax<'_> {
        Syntax { file: self, node: self.tree.root_node() }
    }

    pub fn list_errors(&self) -> Vec<SyntaxError> {
        let mut errors = Vec::new();
        walk_tree(self.tree.root_node(), |node, _| {
            if node.is_error() || node.is_missing() {
                errors.push(SyntaxError { lines: get_line_range(node), message: "invalid HCL".into() });
            }
            node.has_error() && !node.is_error()
        });
        errors
    }
}

/// A syntax node with its file.
#[derive(Clone, Copy)]
pub struct Syntax<'f> {
    file: &'f SourceFile,
    node: tree_sitter::Node<'f>,
}

impl<'f> Syntax<'f> {
    pub fn kind(self) -> &'f str {
        self.node.kind()
    }

    pub fn text(self) -> &'f str {
        self.file.text.get(self.node.byte_range()).unwrap_or_default()
    }

    /// Returns the text between the end of this node and the start of `later`.
    pub fn get_text_before(self, later: Self) -> &'f str {
        self.file.text.get(self.node.end_byte()..later.node.start_byte()).unwrap_or_default()
    }

    /// Returns the text from the start of this node to the end of `last`.
    pub fn get_text_through(self, last: Self) -> &'f str {
        self.file.text.get(self.node.start_byte()..last.node.end_byte()).unwrap_or_default()
    }

    pub fn location(self) -> Location {
        Location { path: Arc::clone(&self.file.path), line: self.node.start_position().row as u32 + 1 }
    }

    /// Returns the children, with punctuation and without comments.
    pub fn list_children(self) -> Vec<Self> {
        let mut cursor = self.node.walk();
        let children = self.node.children(&mut cursor).filter(|child| child.kind() != "comment");
        children.map(|node| Self { node, ..self }).collect()
    }

    pub fn filter_children(self, kind: &'static str) -> impl Iterator<Item = Self> {
        self.list_children().into_iter().filter(move |child| child.kind() == kind)
    }

    pub fn find_child(self, kind: &'static str) -> Option<Self> {
        self.filter_children(kind).next()
    }

    /// Returns the attributes and blocks of a file or block.
    pub fn list_members(self) -> Vec<Self> {
        self.find_child("body").map_or_default(Self::list_children)
    }

    /// Returns the type and labels of a block, or the name of an attribute.
    pub fn list_labels(self) -> Vec<&'f str> {
        let labels =
            self.list_children().into_iter().filter(|child| matches!(child.kind(), "identifier" | "string_lit"));
        labels.map(|label| label.text().trim_matches('"')).collect()
    }

    /// Returns the name and expression of each attribute of a file or block.
    pub fn list_attributes(self) -> Vec<(&'f str, Self)> {
        let split_attribute =
            |member: Self| Some((member.find_child("identifier")?.text(), member.find_child("expression")?));
        self.list_members().into_iter().filter_map(split_attribute).collect()
    }

    pub fn find_attribute(self, name: &str) -> Option<Self> {
        self.list_attributes().into_iter().find(|(key, _)| *key == name).map(|(_, expression)| expression)
    }

    /// Yields the nested blocks of a file or block.
    pub fn iter_blocks(self) -> impl Iterator<Item = Self> {
        self.list_members().into_iter().filter(|member| member.kind() == "block")
    }
}
