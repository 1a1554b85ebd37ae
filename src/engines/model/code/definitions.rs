//! Finds the definitions of a name.

use std::sync::Arc;

use crate::analysis::index::{find_word, get_adapter};
use crate::syntax::{ParsedFile, SourceSymbol};
use crate::verdict::LineRange;

/// A function, type or constant on head.
#[derive(Clone)]
pub struct Definition {
    pub path: Arc<str>,
    pub name: String,
    /// The name of the enclosing type, module or function.
    pub owner: Option<String>,
    pub lines: LineRange,
    pub is_function: bool,
}

impl Definition {
    pub fn from_symbol(path: &str, symbol: &SourceSymbol) -> Self {
        let mut components = symbol.name.rsplit('.').map(str::to_owned);
        Self {
            path: path.into(),
            name: components.next().unwrap_or_default(),
            owner: components.next(),
            lines: symbol.lines,
            is_function: symbol.is_function,
        }
    }
}

/// Returns the offset of the first occurrence of `name` in `text`, the file at `path`, that may be its declaration.
pub fn find_possible_declaration(path: &str, text: &str, name: &str) -> Option<usize> {
    let adapter = get_adapter(path)?;
    find_word(text, name).find(|offset| adapter.may_declare_at(text, *offset, name))
}

/// Returns the definitions of the unqualified `name` in `parsed`, the file at `path`.
pub fn find_definitions_in(path: &str, parsed: &ParsedFile, name: &str) -> Vec<Definition> {
    let symbols = parsed.get_symbols().iter().filter(|symbol| symbol.name.rsplit('.').next() == Some(name));
    let definitions: Vec<_> = symbols.map(|symbol| Definition::from_symbol(path, symbol)).collect();
    if definitions.is_empty() { Vec::from_iter(find_constant(path, parsed.source(), name)) } else { definitions }
}

/// Finds an uppercase `name`. Its value extends over the following lines that are indented further.
fn find_constant(path: &str, source: &str, name: &str) -> Option<Definition> {
    if name.contains(char::is_lowercase) {
        return None;
    }
    let line_index = source[..find_possible_declaration(path, source, name)?].matches('\n').count();
    let mut indents = source.lines().skip(line_index).map(|line| line.len() - line.trim_start().len());
    let first_indent = indents.next()?;
    let last_index = line_index + indents.take_while(|indent| *indent > first_indent).count();

    let lines = LineRange::new(line_index as u32 + 1, last_index as u32 + 1);
    Some(Definition { path: path.into(), name: name.into(), owner: None, lines, is_function: false })
}
