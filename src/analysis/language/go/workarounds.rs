//! Parser workarounds for Go.

use crate::syntax::node::Node;
use crate::syntax::workarounds::{Workaround, replace_with_spaces};

pub const WORKAROUNDS: &[Workaround] = &[
    // `new` with a value.
    Workaround { pattern: r"\b(new\([^()\n]*)", rewrite: rewrite_new_call },
    // A group of one declaration on one line.
    Workaround { pattern: r"\b(?:var|const) *(\([^()\n;/]+\))", rewrite: |text| text.replace(['(', ')'], " ") },
    // The type parameters of a method.
    Workaround {
        pattern: r"^func\s*\([^()]*\)\s*\w+(\[(?:[\w\s,.~|*(){};]|\[[\w\s,.*]*\])*\])\(",
        rewrite: replace_with_spaces,
    },
];

/// Renames `new` in `call`, which ends before the next parenthesis, unless the argument is a type literal.
fn rewrite_new_call(call: &str) -> String {
    let argument = call["new(".len()..].replace("struct{}", "struct").replace("interface{}", "interface");
    let type_prefixes = ["[", "map[", "chan ", "<-chan", "func", "struct", "interface"];
    let is_type = type_prefixes.iter().any(|prefix| argument.trim_start_matches('*').starts_with(prefix))
        && (!argument.contains('{') || argument.starts_with("struct") && argument.matches('{').count() == 1);
    if is_type { call.into() } else { call.replacen("new", "New", 1) }
}

/// True if `node` ends where Go needs no terminator but the grammar requires one.
pub fn is_terminator_optional(node: Node<'_>) -> bool {
    let text = node.get_text();
    match node.kind() {
        "source_file" => !text.ends_with('\n'),
        "const_declaration" => !text.contains('\n'),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use crate::syntax::Language;
    use crate::syntax::workarounds::assert_valid_syntax;

    #[test]
    fn current_syntax_parses() {
        let sources = [
            "package j\nfunc f() { p := new(42); q := new([]int); r := new([]int{1}); s := new(g(\"a\")) }\n",
            "package j\nfunc (s *S[K]) Map[T any, U ~[]T](f func() T) T { return f() }\n",
            "package j\ntype Set[T comparable] = map[T]struct{}\nfunc f() { for range 10 {} }\n",
            "package j\ntype T struct{}",
            "package j\nconst (a = 1; b)\nvar (c int)\n",
        ];
        assert_valid_syntax(Language::Go, &sources, "func g() { a := }");
    }
}
