//! Parser workarounds for TypeScript.

use crate::syntax::workarounds::{Workaround, replace_with_identifier, replace_with_spaces};

pub const WORKAROUNDS: &[Workaround] = &[
    // Type arguments on a tagged template, as in styled-components and Prisma.
    Workaround { pattern: r"[\w)](<[^`$()]{1,400}>)`", rewrite: replace_with_spaces },
    // A module as a type.
    Workaround {
        pattern: concat!(r#"\b(import\(["'][^"'\n]*["'](?:, *\{[\w :{}'"-]*\})?\))"#, r"(?:>|\[|\.[A-Z])"),
        rewrite: replace_with_identifier,
    },
    Workaround { pattern: r#"\btypeof (import\(["'][^"'\n]*["']\))"#, rewrite: replace_with_identifier },
    Workaround { pattern: r"\bexport (type) \*", rewrite: replace_with_spaces },
    Workaround { pattern: r"\b(export) import (?:type )?\w+ = require\(", rewrite: replace_with_spaces },
    // A generic call signature after a member that has no semicolon.
    Workaround {
        pattern: concat!(
            r#"^[ \t]*(?:[^\s/*][^\n/]*)?(?:[\w\])}'"]|[^=/]>)"#,
            r"(?:\s|//[^\n]*|/\*(?:[^*]|\*+[^*/])*\*+/)*",
            r"\n[ \t]*([ \t])<\s*[A-Za-z_]"
        ),
        rewrite: |_| ";".into(),
    },
    // Variance annotations.
    Workaround { pattern: r"[<,]\s*(?:const )?(in out|in|out) +[A-Z_]", rewrite: replace_with_spaces },
    // Orders of modifiers that the grammar lacks.
    Workaround { pattern: r"\babstract (override) ", rewrite: replace_with_spaces },
    Workaround { pattern: r"\b(?:private|protected|public|static) (declare) \w", rewrite: replace_with_spaces },
    // A global augmentation inside an ambient module.
    Workaround { pattern: r"(?:^|\{)\s*(global)\s*\{", rewrite: replace_with_spaces },
    // A keyword as the name of a variable, a member, a parameter or a tuple element.
    Workaround { pattern: r"\b(abstract|using)\s*\??[:=;,).]", rewrite: replace_with_identifier },
    Workaround { pattern: r"^[ \t]*(in|instanceof)[\d_]*\??:", rewrite: replace_with_identifier },
    Workaround {
        pattern: r"[\[,]\s*(any|boolean|never|number|object|string|symbol|unknown)\??:",
        rewrite: replace_with_identifier,
    },
    Workaround {
        pattern: r"\((any|boolean|never|number|object|string|symbol|unknown)\)\s*=>",
        rewrite: replace_with_identifier,
    },
    // A non-null assertion in a decorator.
    Workaround { pattern: r"@[\w.]+(!)[.(]", rewrite: replace_with_spaces },
];

#[cfg(test)]
mod tests {
    use crate::syntax::Language;
    use crate::syntax::workarounds::assert_valid_syntax;

    #[test]
    fn current_syntax_parses() {
        let sources = [
            "const r = await sql<{ id: number; é: string }[]>`select 1`;",
            "vi.mock('./x', async (f) => ({ ...(await f<typeof import('./x')>()) }));",
            "let x: import(\"./a\").B<string>[];\nexport type * from './x';",
            "let a: keyof import('a').B, b: import('a', { with: { 'resolution-mode': 'import' } }).R<X>;",
            "export import type B = require('b');",
            "interface P {\n  <A>(a: A): B<A>\n  /** 2 */\n  <A, B>(a: A): B // b\n  <\n    C\n  >(c: C): C[];\n  <D>(): D\n}",
            "type H = {\n  a: string\n  <A>(first: A): A\n}\nconst f =\n  <A>(a: A) =>\n  <B>(b: B) => a",
            "interface C<in I, out O, in out X> {}\nclass D<const T, out O extends X = Y> {}",
            "async function f() { await using a: D = b; using c: D = e; for (using x of y) {} }",
            "abstract class A { abstract accessor x: number; abstract override y: string; private declare z; }",
            "declare module 'a' { global { interface A {} } }",
            "interface A {\n  abstract: string\n  in: string\n}",
            "type F = (any) => void; type T = [symbol: string, object?: 1];",
            "class A { @a.b!.c y; }",
        ];
        assert_valid_syntax(Language::TypeScript, &sources, "f(a &);");
    }

    #[test]
    fn current_tsx_syntax_parses() {
        let sources = [
            "const A = () => <p>Terms & Conditions, Q&A &amp; more</p>;",
            "const B = styled(Box)<{\n  a: boolean;\n}>`\n  color: ${(it) => it.a};\n`;",
        ];
        assert_valid_syntax(Language::Tsx, &sources, "f(a &);");
    }
}
