//! A syntax node that references its parsed file, so that callers need not pass the source.

use aho_corasick::AhoCorasick;

use crate::analysis::language::{Language, LanguageDefinition, NodeKinds};
use crate::syntax::{ParsedFile, get_line_range, walk_tree};
use crate::verdict::LineRange;

/// How many lines before and after the start of a declaration are searched for a deprecation marker.
const MAX_DOC_LINES: usize = 24;

#[derive(Clone, Copy)]
pub struct Node<'t> {
    inner: tree_sitter::Node<'t>,
    parsed: &'t ParsedFile,
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.inner == other.inner
    }
}

impl<'t> Node<'t> {
    pub fn new(parsed: &'t ParsedFile, inner: tree_sitter::Node<'t>) -> Self {
        Self { inner, parsed }
    }

    pub fn from_root(parsed: &'t ParsedFile) -> Self {
        Self { inner: parsed.root(), parsed }
    }

    fn with_inner(self, inner: tree_sitter::Node<'t>) -> Self {
        Self { inner, ..self }
    }

    pub fn get_language(self) -> Language {
        self.parsed.language
    }

    pub fn get_definition(self) -> &'static LanguageDefinition {
        self.parsed.language.get_definition()
    }

    pub fn get_kinds(self) -> &'static NodeKinds {
        self.get_definition().kinds
    }

    pub fn id(self) -> usize {
        self.inner.id()
    }

    pub fn kind(self) -> &'t str {
        self.parsed.get_kind(self.inner)
    }

    pub fn has_kind(self, kinds: &[&str]) -> bool {
        kinds.contains(&self.kind())
    }

    pub fn is_leaf(self) -> bool {
        self.inner.child_count() == 0
    }

    pub fn is_name(self) -> bool {
        // A name that is also a keyword has that keyword as its child.
        self.inner.named_child_count() == 0 && self.has_kind(self.get_kinds().names)
    }

    pub fn is_comment(self) -> bool {
        self.has_kind(self.get_kinds().comments)
    }

    pub fn is_string(self) -> bool {
        self.has_kind(self.get_kinds().strings)
    }

    pub fn is_decorator(self) -> bool {
        self.has_kind(self.get_kinds().decorators)
    }

    pub fn is_import(self) -> bool {
        self.has_kind(self.get_kinds().imports)
    }

    /// Returns the called function or method if this node is a call.
    pub fn get_callee(self) -> Option<Self> {
        let (kind, callee_field) = self.get_kinds().call;
        if self.kind() == kind {
            return self.get_field(callee_field);
        }
        self.has_kind(self.get_kinds().method_calls).then(|| self.get_field("name"))?
    }

    pub fn get_text(self) -> &'t str {
        self.parsed.get_text(self.inner)
    }

    /// Returns the text of a string or symbol without its quotes or colon.
    pub fn get_unquoted_text(self) -> &'t str {
        self.get_text().trim_matches(['"', '\'', '`', ':'])
    }

    /// Returns the source from the start of this node's first line to the node.
    pub fn get_line_prefix(self) -> &'t str {
        let start = self.inner.start_byte();
        self.parsed.source().get(start - self.inner.start_position().column..start).unwrap_or_default()
    }

    pub fn get_byte_range(self) -> std::ops::Range<usize> {
        self.inner.byte_range()
    }

    pub fn get_line_range(self) -> LineRange {
        get_line_range(self.inner)
    }

    pub fn get_start_line(self) -> u32 {
        self.get_line_range().start
    }

    pub fn get_field(self, name: &str) -> Option<Self> {
        let named_field = self.parsed.get_field(self.inner, name).map(|child| self.with_inner(child));
        named_field.or_else(|| self.get_definition().syntax.find_unnamed_field?(self, name))
    }

    /// Returns the text of the field `name`, or an empty string if there is no such field.
    pub fn get_field_text(self, name: &str) -> &'t str {
        self.get_field(name).map_or("", Self::get_text)
    }

    pub fn list_field_nodes(self, name: &str) -> Vec<Self> {
        if self.get_definition().syntax.find_unnamed_field.is_some() {
            return Vec::from_iter(self.get_field(name));
        }
        let mut cursor = self.inner.walk();
        let children = self.inner.children_by_field_name(name, &mut cursor);
        children.filter(tree_sitter::Node::is_named).map(|child| self.with_inner(child)).collect()
    }

    /// Returns the named children, including comments.
    pub fn list_children_with_comments(self) -> Vec<Self> {
        match self.inner.named_child_count() {
            0 | 1 => self.inner.named_child(0).map(|child| self.with_inner(child)).into_iter().collect(),
            _ => self.inner.named_children(&mut self.inner.walk()).map(|child| self.with_inner(child)).collect(),
        }
    }

    /// Returns the named children, excluding comments.
    pub fn list_children(self) -> Vec<Self> {
        let mut children = self.list_children_with_comments();
        children.retain(|child| !child.is_comment());
        children
    }

    /// Returns all children, including punctuation and keywords.
    pub fn list_all_children(self) -> Vec<Self> {
        self.inner.children(&mut self.inner.walk()).map(|child| self.with_inner(child)).collect()
    }

    /// Returns the next named sibling.
    pub fn get_next_sibling(self) -> Option<Self> {
        self.inner.next_named_sibling().map(|sibling| self.with_inner(sibling))
    }

    /// Returns the previous named sibling.
    pub fn get_previous_sibling(self) -> Option<Self> {
        self.inner.prev_named_sibling().map(|sibling| self.with_inner(sibling))
    }

    /// Returns the children of `field`, such as the statements of a body.
    pub fn list_field_children(self, field: &str) -> Vec<Self> {
        self.get_field(field).map(Self::list_children).unwrap_or_default()
    }

    pub fn get_first_child(self) -> Option<Self> {
        let first_child = self.inner.named_child(0).map(|child| self.with_inner(child))?;
        if first_child.is_comment() { self.list_children().first().copied() } else { Some(first_child) }
    }

    /// Returns the first child of `kind`, which may be a keyword.
    pub fn find_child(self, kind: &str) -> Option<Self> {
        self.inner
            .children(&mut self.inner.walk())
            .map(|child| self.with_inner(child))
            .find(|child| child.kind() == kind)
    }

    pub fn has_child(self, kind: &str) -> bool {
        self.find_child(kind).is_some()
    }

    pub fn parent(self) -> Option<Self> {
        self.inner.parent().map(|parent| self.with_inner(parent))
    }

    /// Yields the ancestors from the parent to the root.
    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        // Tree-sitter descends from the root for each `parent` call, so descend once and reverse.
        let descent = std::iter::successors(Some(self.parsed.root()), |node| node.child_with_descendant(self.inner));
        let ancestors: Vec<_> = descent.take_while(|node| *node != self.inner).collect();
        ancestors.into_iter().rev().map(move |node| self.with_inner(node))
    }

    /// Visits this node and its descendants. `visit` returns whether to descend into a node.
    pub fn walk_subtree(self, mut visit: impl FnMut(Self) -> bool) {
        walk_tree(self.inner, |node, _| visit(self.with_inner(node)));
    }

    /// Like [`Self::walk_subtree`], but visits only the nodes whose text contains one of `words`.
    pub fn walk_matching(self, words: &AhoCorasick, mut visit: impl FnMut(Self) -> bool) {
        self.parsed.walk_matching(self.inner, words, |node, _| visit(self.with_inner(node)));
    }

    /// Like [`Self::find_all`], but skips subtrees whose text lacks `word`.
    pub fn find_all_containing(self, word: &str, mut predicate: impl FnMut(Self) -> bool) -> Vec<Self> {
        let mut matches = Vec::new();
        self.walk_subtree(|node| {
            let contains_word = node.get_text().contains(word);
            matches.extend((contains_word && predicate(node)).then_some(node));
            contains_word
        });
        matches
    }

    /// Returns the smallest node that covers `range`, a byte range relative to this node.
    pub fn find_covering_node(self, range: std::ops::Range<usize>) -> Option<Self> {
        let start = self.inner.start_byte();
        self.inner.descendant_for_byte_range(start + range.start, start + range.end).map(|node| self.with_inner(node))
    }

    /// Returns the nodes of this subtree that satisfy `predicate`, in source order.
    pub fn find_all(self, mut predicate: impl FnMut(Self) -> bool) -> Vec<Self> {
        let mut matches = Vec::new();
        self.walk_subtree(|node| {
            matches.extend(predicate(node).then_some(node));
            true
        });
        matches
    }

    /// Returns the leaves of this subtree, excluding comments.
    pub fn list_tokens(self) -> Vec<Self> {
        let mut tokens = Vec::new();
        self.walk_subtree(|node| {
            tokens.extend((node.is_leaf() && !node.is_comment()).then_some(node));
            !node.is_comment()
        });
        tokens
    }

    /// True if the node, or the comments and attributes directly above it, mention deprecation.
    pub fn is_deprecated(self) -> bool {
        let mentions_deprecation = |line: &str| line.contains("eprecated") || line.contains("DeprecationWarning");
        let before = self.parsed.source().get(..self.inner.start_byte()).unwrap_or_default();
        let is_comment_or_attribute = |line: &&str| line.trim_start().starts_with(['/', '*', '#', '@']);
        let preceding_lines = before.rsplit('\n').skip(1).take(MAX_DOC_LINES).take_while(is_comment_or_attribute);
        preceding_lines.chain(self.get_text().lines().take(MAX_DOC_LINES)).any(mentions_deprecation)
    }
}
