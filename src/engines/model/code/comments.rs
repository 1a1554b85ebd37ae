//! Separates code from comments.

use crate::syntax::ParsedFile;
use crate::syntax::node::Node;

const COMMENT_PREFIXES: &[&str] = &["# ", "//", "/*", "* ", "-- ", "<!--", "\"\"\"", "'''"];

/// Returns the source of `parsed` without comments and docstrings. Each line keeps its number.
pub fn strip_comments(parsed: &ParsedFile) -> String {
    let source = parsed.source();
    let mut code = String::new();
    let mut offset = 0;
    Node::from_root(parsed).walk_subtree(|node| {
        let is_comment = node.is_comment() || (node.get_definition().syntax.is_docstring)(node);
        if is_comment {
            code.push_str(source.get(offset..node.get_byte_range().start).unwrap_or_default());
            code.extend(node.get_text().matches('\n'));
            offset = node.get_byte_range().end;
        }
        !is_comment
    });
    code + source.get(offset..).unwrap_or_default()
}

/// Returns false if `line`, from a file that has no grammar, starts like a comment.
pub fn is_code_line(line: &str) -> bool {
    !COMMENT_PREFIXES.iter().any(|prefix| line.trim_start().starts_with(prefix))
}
