//! Parser workarounds for Java.

use crate::syntax::workarounds::{Workaround, replace_with_identifier, replace_with_spaces};

pub const WORKAROUNDS: &[Workaround] = &[
    // A record pattern with a qualified name.
    Workaround { pattern: r"\b([A-Z]\w*(?:\.[A-Z]\w*)+)\(", rewrite: |text| text.replace('.', "_") },
    Workaround {
        pattern: r"\b(?:case|instanceof)\s+(\w+(?:\.\w+)+)(?:<[^()\n]*>)?\(",
        rewrite: |text| text.replace('.', "_"),
    },
    // Several patterns in one label. They cannot bind a variable.
    Workaround {
        pattern: concat!(
            r"\bcase\s+[\w.<>?\[\]]+(?:\s+_|\([\w\s,.<>()]*\))",
            r"((?:\s*,\s*[\w.<>?\[\]]+(?:\s+_|\([\w\s,.<>()]*\)))+)\s*(?:->|:|when\b)"
        ),
        rewrite: replace_with_spaces,
    },
    // A modifier in a pattern.
    Workaround { pattern: r"(?:\bcase|[(,])\s*(final)\s", rewrite: replace_with_spaces },
    Workaround { pattern: r"\b(?:case|instanceof) [\w.<>]+\([\w ,.<>()]*(@\w+) ", rewrite: replace_with_spaces },
    // An annotation on a variable-arity parameter.
    Workaround {
        pattern: r#"((?:@\w+(?:\.\w+)*(?:\((?:[\w =,.]|"[\w ]*")*\))? *)+)\.\.\."#,
        rewrite: replace_with_spaces,
    },
    // A module import.
    Workaround { pattern: r"\bimport\s+(module)\s+\w", rewrite: replace_with_spaces },
    // A constructor call after other statements.
    Workaround {
        pattern: r"[;}](?:\s|//[^\n]*|/\*(?:[^*]|\*+[^*/])*\*+/)*(?:\w+\.)?(super|this)\s*\(",
        rewrite: replace_with_identifier,
    },
];

#[cfg(test)]
mod tests {
    use crate::syntax::Language;
    use crate::syntax::workarounds::assert_valid_syntax;

    #[test]
    fn current_syntax_parses() {
        let sources = [
            "class G { int f(Object o) { return switch (o) { case Shape.Circle(int r) -> 1; }; } }",
            "class G { boolean f(Object o) { return o instanceof a.b.C(final int x, @A String y); } }",
            "class G { int f(Object o) { return switch (o) { case A.B _, C _ -> 1; case D(_), E() when x -> 2; }; } }",
            "class G { int f(Object o) { return switch (o) { case final String s -> 1; case int i -> 2; }; } }",
            "class G { void f(String @A(1) @b.C... values) {} }",
            "import module java.sql;\nvoid main() { IO.println(\"a\"); }",
            "class G extends H { G(int v) { check(v); // Before.\n super(v); } G() { int a = 1; this(a); b(); } }",
        ];
        assert_valid_syntax(Language::Java, &sources, "class B { int b = ; }");
    }
}
