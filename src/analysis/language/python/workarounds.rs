//! Parser workarounds for Python.

use crate::syntax::workarounds::{Workaround, prepend_to_whitespace, replace_with_spaces};

pub const WORKAROUNDS: &[Workaround] = &[
    // A default of a type parameter becomes a union, so that its expression stays in the tree.
    Workaround {
        pattern: r"\b(?:class|def|type)\s+\w+\s*(\[(?:[^\[\]]|\[(?:[^\[\]]|\[(?:[^\[\]]|\[[^\[\]]*\])*\])*\])*\])",
        rewrite: rewrite_type_parameter_defaults,
    },
    // A lazy import. Spaces would change the indentation.
    Workaround { pattern: r"(?:^|[:;])[ \t]*(lazy )[ \t]*(?:import|from)\b", rewrite: |_| "pass;".into() },
    // Unpacking in a dictionary comprehension.
    Workaround {
        pattern: r"\{\s*(\*\*)[\w.]+(?:\([^()\n]*\)|\[[^\[\]\n]*\]|\.\w+)*\s+(?:async\s+)?for\b",
        rewrite: |_| " *".into(),
    },
    // A unary plus in a pattern.
    Workaround { pattern: r"\bcase\b[^\n:]*?[ (\[,=](\+)\d", rewrite: |_| "-".into() },
    // An unpacked literal in a tuple without parentheses.
    Workaround { pattern: r"(?:[=,]|\breturn|\bin) (\*)[\[(]", rewrite: replace_with_spaces },
    // A line inside brackets that is indented less than its statement.
    Workaround {
        pattern: r"^[^#\n]*(?:[-+/%|&=<>]|[a-z_)]\.|\b(?:and|or|not|in|is|if))(\r?\n[ \t])",
        rewrite: |text| prepend_to_whitespace('\\', text),
    },
];

/// Replaces each top-level `=` in `parameters` with `|`, and removes the `*` of an unpacked default.
fn rewrite_type_parameter_defaults(parameters: &str) -> String {
    let mut depth = 0;
    let mut previous = ' ';
    let rewrite_character = |character: char| {
        depth += i32::from("[(".contains(character)) - i32::from("])".contains(character));
        let replacement = match character {
            '=' if depth == 1 => '|',
            '*' if depth == 1 && previous == '=' => ' ',
            _ => character,
        };
        previous = if character.is_whitespace() { previous } else { character };
        replacement
    };
    parameters.chars().map(rewrite_character).collect()
}

#[cfg(test)]
mod tests {
    use crate::syntax::Language;
    use crate::syntax::workarounds::assert_valid_syntax;

    #[test]
    fn current_syntax_parses() {
        let sources = [
            "class Stack[T = str]:\n    top: T",
            "def f[T: (int, str) = int, *Ts = *tuple[int, ...], **P = [int, str]](x=1): pass",
            "type Table[\n    K = str,\n    V = dict[str, list[int]],\n] = dict[K, V]",
            "lazy import os.path as p\nif p:\n    lazy from a.b import c, d\n    lazy = 1",
            "x = {**a for a in b}, [*a for a in b], {**a.c() for a in b}",
            "x = t\"a {b!r:>{w}}\", f\"{a[\"b\"]}\"",
            "try:\n    pass\nexcept A, B:\n    pass",
            "match a:\n    case +1 | -2: pass",
            "x = *[1], *(2,)",
            "def f():\n    x = (a +\n  b)\n    y = 1",
        ];
        assert_valid_syntax(Language::Python, &sources, "y = = 2");
    }
}
