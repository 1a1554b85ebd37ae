//! Parser workarounds for C#.

use super::directives::flatten_directives;
use crate::syntax::workarounds::{Workaround, replace_with_identifier, replace_with_spaces};

pub const WORKAROUNDS: &[Workaround] = &[
    // An extension block has the form of a class with a primary constructor.
    Workaround {
        pattern: r"^[ \t]*extension(?:<[^()\n]*>)?\s*(\([\w.]+(?:<[^()\n]*>)?[?\[\]]*\))",
        rewrite: replace_with_spaces,
    },
    Workaround { pattern: r"^[ \t]*(extension)\s*[<({\r\n]", rewrite: |_| "class xxx".into() },
    // A directive of a script or of a file-based program, and one on the last line.
    Workaround {
        pattern: r"^[ \t]*(#(?::|r |load |pragma |nullable |region|endregion)[^\n]*)",
        rewrite: replace_with_spaces,
    },
    // A null-conditional assignment.
    Workaround { pattern: r"(\?)(?:\.\w+|\[[^\]\n]*\])\s*(?:[-+*/|&]|\?\?)?=[^=]", rewrite: replace_with_spaces },
    // A slice with a nested pattern.
    Workaround { pattern: r"[\[,]\s*(\.\.)\s*(?:var\b|\{|\[|\w+(?:\[\])? \w+\s*[,\]])", rewrite: replace_with_spaces },
    // A format that starts with a colon.
    Workaround { pattern: r"\{[\w.]+:(:)[\w/ :.-]+\}", rewrite: replace_with_identifier },
    Workaround { pattern: r"\b(allows ref) struct\b", rewrite: replace_with_spaces },
    // A modifier on a lambda's parameter that has no type.
    Workaround { pattern: r"[(,]\s*(out|ref|in)\s+\w+\s*(?:,[\w\s,]*)?\)\s*=>", rewrite: replace_with_spaces },
    // A dereference of an increment, a cast or a sum.
    Workaround { pattern: r"\*\w+(\+\+|--)", rewrite: replace_with_spaces },
    Workaround { pattern: r"\*(\+\+|--|\(\w+\*+\))[\w(&]", rewrite: replace_with_spaces },
    Workaround {
        pattern: r"^[ \t]*(\*[ ]*\([^=;\n]*\))\s*[-+|&^]?=[^=]",
        rewrite: |text| format!("x{}]", text[1..text.len() - 1].replacen('(', "[", 1)),
    },
    Workaround { pattern: r"(?:[=(,?:]|\breturn)\s*(\*)[ ]*\(", rewrite: |_| "~".into() },
    // An interpolated string that is empty, or has an escaped brace or quote next to a hole.
    Workaround { pattern: r#"(\$)""[^"]"#, rewrite: replace_with_spaces },
    Workaround { pattern: r"(\{\{)\{\w", rewrite: replace_with_identifier },
    Workaround {
        pattern: r#"(?:\$@|@\$)"([^\n]*""[^\n]*)"#,
        rewrite: |text| text.replace("}\"\"", "}xx").replace("\"\"{", "xx{"),
    },
    // A slice that ends a list pattern.
    Workaround { pattern: r"[\[,]\s*(\.\.)\s*\]", rewrite: |_| "_ ".into() },
    // A collection whose first item is named as the target of an attribute is.
    Workaround {
        pattern: r"\[(type|field|method|param|property|module|assembly)[.,\]]",
        rewrite: replace_with_identifier,
    },
    // A compound assignment operator.
    Workaround { pattern: r"\boperator\s+(?:checked\s+)?(?:[-+*/%&|^]|<<|>>>?)(=)\s*\(", rewrite: replace_with_spaces },
    // A contextual keyword as the name of a variable.
    Workaround {
        pattern: r"\b(async|required|partial|file|scoped)\s*(?:[,;).?=]|&&|\|\|)",
        rewrite: replace_with_identifier,
    },
    Workaround { pattern: r"(?s)\A(.*#\s*endif.*)", rewrite: flatten_directives },
];

#[cfg(test)]
mod tests {
    use crate::syntax::Language;
    use crate::syntax::workarounds::assert_valid_syntax;

    #[test]
    fn current_syntax_parses() {
        let sources = [
            "static class E {\n extension(string text) { public bool IsBlank => text == \"\"; }\n}",
            "static class E {\n extension<T>(List<T>) where T : class { public static int Zero() => 0; }\n}",
            "#!/usr/bin/env dotnet\n#:package Humanizer@2.14.1\nConsole.WriteLine(1);",
            "class G { void F() { a?.B = 1; a.C()?.D += 2; a?[0] = 3; } }",
            "class G { bool F() => a is [1, .. var rest] or [.. { Length: 2 } pair, _] or [.. int[] all]; }",
            "class G { string F() => $\"{date::MM/dd} {a,5:N2} {(b ? 1 : 2)}\"; }",
            "unsafe class G { void F() { *a++ = *--b;\n *(c + 1) = *(byte*)d; e = *(f + 2); } }",
            "class G { void F() { A($\"\"); B($\" {{{c.D(\", \")}}} \"); } }",
            "class G { void F() { a = [type.B()]; if (c is [..] or [1, ..]) {} } }",
            "class G<T> where T : IDisposable, allows ref struct { public void operator +=(int a) {} }",
            "class G { int F(bool async) { if (async) return G(async, 1); return async ? 1 : 2; } }",
            "class G { string A { get; set => field = value ?? nameof(List<>); } P p = (text, out result) => true; }",
            "partial class G(int a) : H(a), I { public partial G(); int[] b = [1, .. c]; void F(params Span<int> d) {} }",
            "class G { string F() => $$\"\"\"\n {\"a\": {{b}}}\n \"\"\"; }\n#pragma warning restore 618",
        ];
        assert_valid_syntax(Language::CSharp, &sources, "class B { int b = ; }");
    }

    #[test]
    fn a_conditional_directive_can_split_a_statement() {
        let sources = [
            "class G : H\n#if A\n , I\n#endif\n{ public\n#if B\n override\n#else\n virtual\n#endif\n void F() {} }",
            "class G { int F() =>\n#if A\n B();\n#else\n C();\n#endif\n}",
            "class G { void F() {\n#if A\n if (a) { B(); }\n else\n#endif\n { C(); }\n} }",
            "class G { void F() { switch (a) {\n case 1: break;\n#if A\n case 2: break;\n#endif\n} } }",
            "class G { int[] a = {\n 1,\n#if A\n 2,\n#else\n 3,\n#endif\n};\n}",
        ];
        assert_valid_syntax(Language::CSharp, &sources, "class B { int b = ; }");
    }
}
