//! The syntax tree of one file.

mod recovery;

use std::ops::ControlFlow;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use aho_corasick::AhoCorasick;
use ast_grep_core::AstGrep;
use ast_grep_core::tree_sitter::{LanguageExt, StrDoc};
use ast_grep_language::SupportLang;
use tree_sitter::{Node, ParseOptions, Parser, Tree};

use self::recovery::RecoveredInput;
use super::grammar_names::GrammarNames;
use super::{Language, SourceSymbol, workarounds};
use crate::analysis::template::{TemplateSyntax, is_template};
use crate::verdict::LineRange;

/// The maximum depth of a tree, which makes recursion over one safe.
pub const MAX_NESTING: usize = 500;
/// The parser's timeout. Error recovery can take minutes on text in a different language.
pub const MAX_PARSE_TIME: Duration = Duration::from_secs(10);
/// The distance from an error, in lines, within which each pass applies workarounds. An error can hide later ones.
const WORKAROUND_MARGINS: [u32; 4] = [1, 1, 20, 400];

/// A syntax tree with its source and lazily computed views.
pub struct ParsedFile {
    pub language: Language,
    pub tree: AstGrep<StrDoc<SupportLang>>,
    grammar_names: &'static GrammarNames,
    /// The statements that did not parse, and that the tree omits.
    blanked_ranges: Vec<LineRange>,
    pub(super) symbols: OnceLock<Vec<SourceSymbol>>,
}

impl ParsedFile {
    /// Parses `source`. Returns `None` if it exceeds [`MAX_NESTING`] or [`MAX_PARSE_TIME`].
    pub fn new(language: Language, source: &str) -> Option<Self> {
        let parsed = Self::parse_incrementally(language, source, None)?;
        if !parsed.has_error() {
            return Some(parsed);
        }
        let (parsed, input) = parsed.reparse_with_workarounds();
        Some(parsed.reparse_without_invalid_statements(&input))
    }

    /// Parses the `text` of the file at `path`, or its translation if it is a template.
    pub fn from_file(path: &str, text: &str) -> Option<Self> {
        let language = Language::from_code_path(path)?;
        match is_template(path) {
            true => Self::new(language, &TemplateSyntax::from_contents(path, text)?.translate(path, text).program),
            false => Self::new(language, text),
        }
    }

    /// Returns the tree with the fewest error lines, and the input with every workaround that was applied.
    fn reparse_with_workarounds(mut self) -> (Self, String) {
        let mask_markup = self.language.get_definition().syntax.mask_markup;
        let mut input = mask_markup.unwrap_or(str::to_owned)(self.source());
        let mut errors = self.list_error_ranges();
        for margin in WORKAROUND_MARGINS {
            let Some(rewritten) = workarounds::apply_workarounds(self.language, &input, &errors, margin) else {
                continue;
            };
            let Some(reparsed) = Self::parse_input(self.language, self.source(), &rewritten, None) else { break };
            (input, errors) = (rewritten, reparsed.list_error_ranges());
            if reparsed.count_error_lines() < self.count_error_lines() {
                self = reparsed;
            }
            if errors.is_empty() {
                break;
            }
        }
        (self, input)
    }

    /// Returns the tree of `input` without its invalid statements, unless that has more error lines.
    fn reparse_without_invalid_statements(mut self, input: &str) -> Self {
        if self.count_error_lines() <= 1 {
            return self;
        }
        let recovered = RecoveredInput::new(self.language, input);
        for marked_input in recovered.iter_marked_inputs(input) {
            let Some(mut reparsed) = Self::parse_input(self.language, self.source(), &marked_input, None) else {
                break;
            };
            reparsed.blanked_ranges = recovered.list_blanked_ranges();
            if reparsed.root().has_error() && reparsed.count_error_lines() < self.count_error_lines() {
                self = reparsed;
            }
        }
        self
    }

    /// Returns true if the tree has an error node or a misread line.
    pub fn has_error(&self) -> bool {
        self.root().has_error() || !self.list_misparsed_lines().is_empty()
    }

    fn list_misparsed_lines(&self) -> Vec<u32> {
        (self.language.get_definition().syntax.list_misparsed_lines)(super::node::Node::from_root(self))
    }

    fn count_error_lines(&self) -> u32 {
        self.list_error_ranges().iter().map(|error| error.end - error.start + 1).sum()
    }

    pub(super) fn parse_incrementally(language: Language, source: &str, edited: Option<&Tree>) -> Option<Self> {
        match language.get_definition().syntax.mask_markup {
            // An edit can change the mask far from its own lines, so no node is reused.
            Some(mask_markup) => Self::parse_input(language, source, &mask_markup(source), None),
            None => Self::parse_input(language, source, source, edited),
        }
    }

    /// Parses `input`, which must have the same length as `source`, and attaches `source` to the tree.
    fn parse_input(language: Language, source: &str, input: &str, edited: Option<&Tree>) -> Option<Self> {
        let tree = run_parser(&mut create_parser(language)?, input, edited, || false)?;
        if is_too_deep(tree.root_node()) {
            return None;
        }

        let tree = AstGrep::doc(StrDoc { src: source.to_owned(), lang: language.get_grammar(), tree });
        Some(Self {
            language,
            tree,
            grammar_names: GrammarNames::for_language(language),
            blanked_ranges: Vec::new(),
            symbols: OnceLock::new(),
        })
    }

    pub fn source(&self) -> &str {
        self.tree.source()
    }

    pub fn root(&self) -> Node<'_> {
        self.tree.root().get_inner_node()
    }

    pub fn get_text(&self, node: Node<'_>) -> &str {
        self.source().get(node.byte_range()).unwrap_or_default()
    }

    /// A faster [`Node::kind`].
    pub fn get_kind<'t>(&self, node: Node<'t>) -> &'t str {
        self.grammar_names.get_kind(node)
    }

    /// A faster [`Node::child_by_field_name`].
    pub fn get_field<'t>(&self, node: Node<'t>, name: &str) -> Option<Node<'t>> {
        self.grammar_names.get_field(node, name)
    }

    /// Like [`walk_tree`], but visits only the nodes whose text contains one of `words`.
    pub fn walk_matching<'t>(
        &self,
        root: Node<'t>,
        words: &AhoCorasick,
        mut visit: impl FnMut(Node<'t>, usize) -> bool,
    ) {
        let start = root.start_byte();
        let match_ends: Vec<usize> =
            words.find_overlapping_iter(self.get_text(root)).map(|word| start + word.end()).collect();
        walk_tree(root, |node, depth| {
            let next_end = match_ends.get(match_ends.partition_point(|end| *end <= node.start_byte()));
            next_end.is_some_and(|end| *end <= node.end_byte()) && visit(node, depth)
        });
    }

    /// Returns the lines that did not parse, as ordered and disjoint ranges.
    pub fn list_error_ranges(&self) -> Vec<LineRange> {
        let mut errors = self.blanked_ranges.clone();
        errors.extend(self.list_misparsed_lines().into_iter().map(LineRange::from_line));
        walk_tree(self.root(), |node, _| {
            if !node.has_error() {
                return false;
            }
            // A missing token may be hidden, in which case only its parent shows the error.
            let is_innermost = node.is_error() || !node.children(&mut node.walk()).any(|child| child.has_error());
            let is_spurious_error = self.language.get_definition().syntax.is_spurious_error;
            if is_innermost && !is_spurious_error(super::node::Node::new(self, node)) {
                errors.push(get_line_range(node));
            }
            !is_innermost
        });

        errors.sort_by_key(|error| error.start);
        errors.dedup_by(|next, previous| {
            let overlaps = previous.overlaps(*next);
            if overlaps {
                previous.end = previous.end.max(next.end);
            }
            overlaps
        });
        errors
    }
}

fn create_parser(language: Language) -> Option<Parser> {
    let mut parser = Parser::new();
    parser.set_language(&language.get_grammar().get_ts_language()).ok()?;
    Some(parser)
}

/// Parses `input`. Returns `None` after [`MAX_PARSE_TIME`], or once `is_cancelled` returns true.
fn run_parser(
    parser: &mut Parser,
    input: &str,
    edited: Option<&Tree>,
    is_cancelled: impl Fn() -> bool,
) -> Option<Tree> {
    let start_time = Instant::now();
    let mut check_progress = |_: &_| {
        let should_stop = is_cancelled() || start_time.elapsed() >= MAX_PARSE_TIME;
        if should_stop { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let mut read_input = |offset: usize, _| input.as_bytes().get(offset..).unwrap_or_default();
    parser.parse_with_options(&mut read_input, edited, Some(ParseOptions::new().progress_callback(&mut check_progress)))
}

/// Returns the 1-based range of the lines that `node` spans.
pub fn get_line_range(node: Node<'_>) -> LineRange {
    let start = node.start_position();
    let end = node.end_position();
    let last_line = if end.column == 0 && end.row > start.row { end.row } else { end.row + 1 };
    LineRange::new(start.row as u32 + 1, last_line as u32)
}

/// Calls `visit` with each node and its depth in pre-order, without recursion. `visit` returns whether to descend.
pub fn walk_tree<'t>(root: Node<'t>, mut visit: impl FnMut(Node<'t>, usize) -> bool) {
    let mut cursor = root.walk();
    let mut depth = 0;
    loop {
        if visit(cursor.node(), depth) && cursor.goto_first_child() {
            depth += 1;
            continue;
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return;
            }
            depth -= 1;
        }
    }
}

fn is_too_deep(root: Node<'_>) -> bool {
    let mut too_deep = false;
    walk_tree(root, |node, depth| {
        too_deep |= depth > MAX_NESTING;
        !too_deep && depth + node.descendant_count() > MAX_NESTING
    });
    too_deep
}

#[cfg(test)]
mod tests {
    use super::*;

    fn find_symbol_name(language: Language, source: &str, line: u32) -> Option<String> {
        ParsedFile::new(language, source).unwrap().find_symbol_at(line).map(|symbol| symbol.name.clone())
    }

    #[test]
    fn a_line_belongs_to_the_innermost_symbol() {
        let python = "class A:\n    def f(self):\n        pass\n    x = 1\ny = 2\n";
        let names = [3, 4, 5].map(|line| find_symbol_name(Language::Python, python, line));
        assert_eq!(names, [Some("A.f".into()), Some("A".into()), None]);
        for (language, source, name) in [
            (Language::TypeScript, "export const f = () => {\n  g(() => 1)\n}", "f"),
            (Language::Go, "func (s *Server) Run() {\n g()\n}", "Server.Run"),
            (Language::Rust, "impl<T> A<T> { fn f() {\n g()\n} }", "A.f"),
            (Language::Java, "class A { void f() {\n g();\n} }", "A.f"),
            (Language::Ruby, "module A; def self.f\n g\nend; end", "A.f"),
        ] {
            assert_eq!(find_symbol_name(language, source, 2).as_deref(), Some(name));
        }
    }

    #[test]
    fn errors_have_line_ranges() {
        let list_errors = |source| ParsedFile::new(Language::JavaScript, source).unwrap().list_error_ranges();
        assert_eq!(list_errors("a();\nb();\n"), []);
        assert_eq!(list_errors("a();\nb(1 2);\nc();\n"), [LineRange::from_line(2)]);
    }

    #[test]
    fn deep_nesting_is_rejected() {
        let build_nested_source = |depth| format!("x = {}{}", "[".repeat(depth), "]".repeat(depth));
        assert!(ParsedFile::new(Language::JavaScript, &build_nested_source(400)).is_some());
        assert!(ParsedFile::new(Language::JavaScript, &build_nested_source(20_000)).is_none());
    }
}
