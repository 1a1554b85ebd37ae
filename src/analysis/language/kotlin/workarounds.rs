//! Parser workarounds for Kotlin.

use crate::analysis::index::contains_word;
use crate::syntax::node::Node;
use crate::syntax::workarounds::{Workaround, replace_with_identifier, replace_with_spaces};

/// Modifiers that are also valid identifiers.
const SOFT_MODIFIERS: &str = "abstract actual annotation data expect external final infix inline internal open \
    operator private public sealed suspend tailrec value";

pub const WORKAROUNDS: &[Workaround] = &[
    // Context parameters, of a declaration or of a function type.
    Workaround {
        pattern: r"(?:^[ \t]*|: |suspend )(context\s?\([\w\s:,.<>?*]*\))\s+(?:[@(]|\w+[\s.<])",
        rewrite: replace_with_spaces,
    },
    // The modifiers of a top-level declaration. See `list_misparsed_lines`.
    Workaround { pattern: r"^((?:[a-z]+ )+)(?:class|interface|object|fun)\b", rewrite: blank_soft_modifiers },
    // The argument of an annotation, which is read as an expression of its own.
    Workaround { pattern: r#"^@\w+\(("[\w .]*"|[\w.]+::class)\)\r?$"#, rewrite: replace_with_spaces },
    // A primary constructor on a line of its own.
    Workaround {
        pattern: r"^(?:(?:public|internal|private|protected) )?(actual) constructor\b",
        rewrite: replace_with_spaces,
    },
    // An annotation on a function type.
    Workaround { pattern: r"[:(=<,] ?(@\w+) (?:suspend )?\(", rewrite: replace_with_spaces },
    // An empty array in an annotation.
    Workaround { pattern: r"[=(] ?(\[\s*\])", rewrite: |text| text.replace('[', "0").replace(']', " ") },
    // Parentheses at the start of a statement, which are read as a destructuring declaration or a function type.
    Workaround { pattern: r"^[ \t]*(\(\w+ as\?? [\w.<>*?, ]+\))[?.!\[]", rewrite: replace_with_identifier },
    Workaround { pattern: r"(?:^|\{)[ \t]*(\(\w+\))\(", rewrite: blank_outer_parentheses },
    Workaround {
        pattern: r#"^[ \t]*(\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\))[ \t]*(?:->|\|\||&&)"#,
        rewrite: blank_outer_parentheses,
    },
    // A member that ends on the line of its class's closing brace.
    Workaround { pattern: r"\b(?:class|interface|object)\b[^{\n]*\{[^\n]*[^\s{;]( )\}\r?$", rewrite: |_| ";".into() },
    // An explicit backing field.
    Workaround { pattern: r"^[ \t]+(field(?:: [\w.<>?*, ]+)? =) ", rewrite: convert_field_to_getter },
];

/// Returns the first line of each declaration below `root` whose modifiers and keyword were read as an infix call.
pub fn list_misparsed_lines(root: Node<'_>) -> Vec<u32> {
    let expressions = root.list_children().into_iter().filter(|child| child.kind().ends_with("_expression"));
    let find_line = |expression: Node<'_>| {
        let has_modifier =
            |line: &str| line.split_once(' ').is_some_and(|(word, _)| contains_word(SOFT_MODIFIERS, word));
        let index = expression.get_text().lines().position(has_modifier)?;
        Some(expression.get_start_line() + index as u32)
    };
    expressions.filter_map(find_line).collect()
}

fn blank_soft_modifiers(words: &str) -> String {
    let blank_word = |word: &str| {
        if contains_word(SOFT_MODIFIERS, word.trim_end()) { replace_with_spaces(word) } else { word.into() }
    };
    words.split_inclusive(' ').map(blank_word).collect()
}

/// Leaves the parameters of a function type as they are.
fn blank_outer_parentheses(text: &str) -> String {
    let inner = &text[1..text.len() - 1];
    let is_parameter_list = inner.is_empty() || inner.contains([':', ',']) && !inner.contains(['(', '=']);
    if is_parameter_list { text.into() } else { format!(" {inner} ") }
}

fn convert_field_to_getter(text: &str) -> String {
    format!("{:<width$}", "get()=", width = text.len())
}

#[cfg(test)]
mod tests {
    use crate::syntax::Language;
    use crate::syntax::workarounds::assert_valid_syntax;

    #[test]
    fn current_syntax_parses() {
        let sources = [
            "context(log: Logger, _: Clock)\nfun save(block: context(Logger) () -> Unit) {}",
            "class A {\n    context(log: Logger)\n    override fun save() {}\n}",
            "public actual class Pool<T : Any>\nactual constructor(size: Int) : Base<T> {\n    init {}\n}",
            "fun Screen(content: @Composable () -> Unit, icon: (@Composable () -> Unit)? = null) {}",
            "annotation class Tags(val names: Array<String> = [])",
            "fun f(a: Any) {\n    g()\n    (a as? Row)?.index = 1\n    a.let { (check)(it) }\n}",
            "fun f(a: Int) = when {\n    (a < 1) -> A.B\n    (a < 2) -> A.C\n    else -> A.D\n}",
            "private class Counter { var n = 0; fun next() = n++ }",
            "class A {\n    val names: List<String>\n        field: MutableList<String> = mutableListOf()\n}",
            "fun f(a: Any) = when (a) {\n    is Int if a > 0 -> $$\"$a $$a\"\n    else -> 0..<2\n}",
        ];
        assert_valid_syntax(Language::Kotlin, &sources, "val b = = 1");
    }
}
