//! Parser workarounds for JavaScript, which also apply to TypeScript.

use crate::syntax::workarounds::{Workaround, replace_with_identifier, replace_with_spaces};

pub const WORKAROUNDS: &[Workaround] = &[
    // A bare `&` in JSX. In expressions and types, `|` is valid wherever `&` is.
    Workaround { pattern: r"(&+)", rewrite: |text| if text == "&" { "|" } else { text }.into() },
    Workaround { pattern: r#"\w="[^"\n]*(&&)"#, rewrite: |_| "||".into() },
    Workaround { pattern: r">[^<>{}()]*(&&)[^<>{}()]*</", rewrite: |_| "||".into() },
    // A reserved word as the name of a JSX attribute or element.
    Workaround {
        pattern: concat!(
            r#"[\w"'}/]\s+"#,
            r#"(class|for|in|default|case|new|delete|if|else|do|while|with|switch|function|export)=["'{]"#
        ),
        rewrite: replace_with_identifier,
    },
    Workaround { pattern: r"<[A-Za-z][^<>;]*\s(default)[\s/>]", rewrite: replace_with_identifier },
    Workaround { pattern: r"</?(?:\w+\.)*(switch|var|default)[\s/>]", rewrite: replace_with_identifier },
    // A reserved word as an imported or exported name.
    Workaround {
        pattern: concat!(
            r"\bas\s+",
            r"(class|catch|delete|enum|false|for|function|if|import|in|new|null|switch|true|try|void)\s*[,}]"
        ),
        rewrite: replace_with_identifier,
    },
    Workaround {
        pattern: r"[{,]\s*(class|catch|delete|enum|for|function|if|import|in|new|switch|try|void)\s+as\s+\w+\s*[,}]",
        rewrite: replace_with_identifier,
    },
    // Import attributes: the older keyword, and those of a re-export.
    Workaround { pattern: r#"["'] (assert) \{"#, rewrite: |_| "with  ".into() },
    Workaround {
        pattern: concat!(
            r#"\bexport\b[^;"']*\bfrom\s*["'][^"'\n]*["']\s*"#,
            r#"(with\s*\{(?:\s*(?:\w+|'[\w-]+'|"[\w-]+")\s*:\s*(?:'[\w-]*'|"[\w-]*")\s*,?)*\s*\})"#
        ),
        rewrite: replace_with_spaces,
    },
    // Import phases.
    Workaround { pattern: r"\bimport\s+(defer)\s*\*", rewrite: replace_with_spaces },
    Workaround { pattern: r"\bimport\s+(source)\s+[\w$]+\s+from\b", rewrite: replace_with_spaces },
    Workaround { pattern: r"\bimport(\.(?:defer|source))\(", rewrite: replace_with_spaces },
    // An auto-accessor field.
    Workaround { pattern: r"\b(accessor)[ \t]+(?:#|[\w$]+[ \t]*(?:[=;:?!}]|\r?$))", rewrite: replace_with_spaces },
    // A `using` declaration with a type, or in a loop header.
    Workaround {
        pattern: r"\b((?:await +)?using)[ \t]+[\w$]+\s*(?:[:=]|of\b)",
        rewrite: |text| format!("{:1$}", "const", text.len()),
    },
    // An array literal that starts the statement after a block.
    Workaround { pattern: r"\}\s*\n[ \t]*([ \t])\[\.\.\.", rewrite: |_| ";".into() },
];

#[cfg(test)]
mod tests {
    use crate::syntax::Language;
    use crate::syntax::workarounds::assert_valid_syntax;

    #[test]
    fn current_syntax_parses() {
        let sources = [
            "const A = () => (\n<a\n href=\"/x?a=1&b=2&&c\">\nx & y && z\n</a>);",
            "const a = <label\n id=\"a\" class={b} for='c'>Name</label>;",
            "const a = <svg><switch><feBlend in=\"a\" /></switch><track default /><var>a</var></svg>;",
            "export { b as class, c as null }; import { default as d, delete as e } from 'a';",
            "import data from './a.json' assert { type: 'json' };",
            "export * from 'a' with { type: 'json' };\nexport { default } from \"b\" with { type: \"json\" };",
            "import defer * as a from 'a';\nimport source b from './b.wasm';",
            "const a = import.defer('a'), b = import.source('b');",
            "class A { accessor x = 1; static accessor #y; }",
            "async function f() { for (await using x of y) {} for (using a = b;;) {} }",
            "function f() {\n  if (a) {\n    b(c)\n  }\n\n  [...d, ...(e ? g : [])].forEach((h, i) => { j() })\n}",
        ];
        assert_valid_syntax(Language::JavaScript, &sources, "f(a &);");
    }
}
