//! Collects the symbols of a parsed file and looks them up by line.

use aho_corasick::AhoCorasick;

use super::node::Node;
use super::{ParsedFile, SourceSymbol, get_line_range, walk_tree};
use crate::analysis::language::LanguageCache;

const MAX_NAME_LENGTH: usize = 80;

/// A named function or type, as one node declares it.
pub struct Declaration {
    pub name: String,
    pub is_function: bool,
}

impl Declaration {
    pub fn from_name(name: Node<'_>, is_function: bool) -> Self {
        Self { name: crate::text::truncate_text(name.get_text(), MAX_NAME_LENGTH), is_function }
    }
}

impl ParsedFile {
    /// Returns all named functions and types in pre-order. The result is cached.
    pub fn get_symbols(&self) -> &[SourceSymbol] {
        self.symbols.get_or_init(|| collect_symbols(self))
    }

    /// Returns the innermost named function or type that contains `line`.
    pub fn find_symbol_at(&self, line: u32) -> Option<&SourceSymbol> {
        self.iter_enclosing_symbols(line).next()
    }

    /// Returns the innermost named function that contains `line`.
    pub fn find_function_at(&self, line: u32) -> Option<&SourceSymbol> {
        self.iter_enclosing_symbols(line).find(|symbol| symbol.is_function)
    }

    fn iter_enclosing_symbols(&self, line: u32) -> impl Iterator<Item = &SourceSymbol> {
        let symbols = self.get_symbols();
        let last_started = symbols[..symbols.partition_point(|symbol| symbol.lines.start <= line)].last();
        std::iter::successors(last_started, |symbol| symbols.get(symbol.parent?))
            .filter(move |symbol| line <= symbol.lines.end)
    }
}

fn collect_symbols(parsed: &ParsedFile) -> Vec<SourceSymbol> {
    let mut symbols: Vec<SourceSymbol> = Vec::new();
    // The tree depth and the index in `symbols` of each enclosing symbol.
    let mut scope_stack: Vec<(usize, usize)> = Vec::new();
    let visit = |node, depth| {
        while scope_stack.pop_if(|(scope_depth, _)| *scope_depth >= depth).is_some() {}
        if let Some(Declaration { name: local_name, is_function }) = parse_declaration(Node::new(parsed, node)) {
            let parent = scope_stack.last().map(|(_, index)| *index);
            let name =
                parent.map_or_else(|| local_name.clone(), |parent| format!("{}.{local_name}", symbols[parent].name));
            scope_stack.push((depth, symbols.len()));
            symbols.push(SourceSymbol { name, lines: get_line_range(node), is_function, parent });
        }
        true
    };

    // Where every declaration has a keyword, subtrees without one are skipped. That is most statements.
    static KEYWORDS: LanguageCache<AhoCorasick> = LanguageCache::new();
    match parsed.language.get_definition().syntax.declaration_keywords {
        [] => walk_tree(parsed.root(), visit),
        words => {
            let build_searcher = || AhoCorasick::new(words).expect("the keywords are few and short");
            parsed.walk_matching(parsed.root(), KEYWORDS.get_or_init(parsed.language, build_searcher), visit);
        }
    }
    symbols
}

fn parse_declaration(node: Node<'_>) -> Option<Declaration> {
    let definition = node.get_definition();
    (definition.syntax.parse_special_declaration)(node).or_else(|| {
        let is_function = node.has_kind(definition.kinds.named_functions);
        let name = (is_function || node.has_kind(definition.kinds.named_types)).then(|| node.get_field("name"))??;
        Some(Declaration::from_name(name, is_function))
    })
}

/// Returns the name in `type_node` without type arguments or sigils, as `Server` is in `(s *Server[T])`.
pub fn parse_type_name(type_node: Node<'_>) -> Option<&str> {
    let without_arguments = type_node.get_text().split(['<', '[']).next()?;
    without_arguments.trim_end_matches(')').rsplit([' ', '*', '(', '&']).next()
}
