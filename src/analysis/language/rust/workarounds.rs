//! Parser workarounds for Rust.

use crate::syntax::workarounds::{Workaround, replace_with_identifier, replace_with_spaces};

pub const WORKAROUNDS: &[Workaround] = &[
    // Qualifiers and types in an `extern` block.
    Workaround { pattern: r"\b(safe)\s+(?:fn|static)\b", rewrite: replace_with_spaces },
    Workaround { pattern: r"\b(unsafe)\s+static\b", rewrite: replace_with_spaces },
    Workaround { pattern: r"\b(pub(?:\([\w: ]+\))?)\s+type\s+\w+(?:<[\w, ]*>)?;", rewrite: replace_with_spaces },
    // An attribute on a field pattern, a tuple element, a closure or its parameter.
    Workaround {
        pattern: concat!(
            r#"(#\[(?:[\w (),=:]|"[\w -]*")*\])(?:\s|//[^\n]*|#\[[^\n\]]*\])*"#,
            r"(?:(?:ref |mut )*[a-z_]\w*\s*[,:}.()]|(?:move )?\|)"
        ),
        rewrite: replace_with_spaces,
    },
    // A negative const argument or default.
    Workaround { pattern: r"\w(?:::)?<(?:[\w ]+, *)*(-)\d+ *[,>]", rewrite: replace_with_spaces },
    Workaround { pattern: r"\bconst\s+\w+:\s*\w+\s*=\s*(-)\d+\s*[,>]", rewrite: replace_with_spaces },
    // The rest of a struct in a destructuring assignment.
    Workaround { pattern: r"(\.\.)\s*\}\s*=\s", rewrite: replace_with_spaces },
    // A numbered field or type arguments in a struct pattern.
    Workaround { pattern: r"[{,]\s*(\d+):\s", rewrite: replace_with_identifier },
    Workaround { pattern: r"\w(::<[\w ,':]*>)\s*\{", rewrite: replace_with_spaces },
    // A `where` clause that is empty, is on a unit struct or bounds the unit type.
    Workaround { pattern: r"\b(where)\s*[;{]", rewrite: replace_with_spaces },
    Workaround { pattern: r"\bstruct\s+\w+(?:<[^<>]*>)?\s+(where\s[\w\s:+,<>'?]*);", rewrite: replace_with_spaces },
    Workaround { pattern: r"(?:\bwhere|,)\s*(\(\)):\s", rewrite: replace_with_identifier },
    // A lifetime as the first bound of a trait object.
    Workaround { pattern: r"\bdyn\s+('\w+\s*\+)", rewrite: replace_with_spaces },
    // Punctuation in a macro. `@` is also invalid in an expression.
    Workaround { pattern: r"(~)", rewrite: |_| "@".into() },
    Workaround { pattern: r"(\$)[\s\]),{$]", rewrite: |_| "@".into() },
    // A contextual keyword or a primitive type as a name.
    Workaround {
        pattern: r"\b(try|str|bool|char|[iuf](?:8|16|32|64|128|size))!\s*[(\[{]",
        rewrite: replace_with_identifier,
    },
    Workaround { pattern: r"\b(raw)\s*[@>]", rewrite: replace_with_identifier },
];

#[cfg(test)]
mod tests {
    use crate::syntax::Language;
    use crate::syntax::workarounds::assert_valid_syntax;

    #[test]
    fn current_syntax_parses() {
        let sources = [
            "unsafe extern \"C\" { pub safe fn f(); safe static A: u8; pub unsafe static B: u8; pub type C<T>; }",
            "fn f() { let P { #[cfg(feature = \"a-b\")] ref x, #[cfg(test)]\n y: _, .. } = p; }",
            "fn f() { let a = (b, #[expect(c)] // Why.\n d.e()); let g = |#[a] x: u8| 1; let h = #[inline] || 1; }",
            "struct A<const M: i32 = -1>; fn f() { g::<_, -1>(); }",
            "fn f() { S { a, .. } = d; let S { 0: a } = b; match a { A::<u8> { a } => 2 } }",
            "struct A where; struct B where C: Send + Sync; fn f() where (): A {}",
            "fn f(a: &(dyn 'static + A)) {}",
            "macro_rules! a { ($b:ident, $) => { c!([$] ~ $b) }; }",
            "fn f() { try!(a); str![b]; c.parse::<raw>(); match d { raw @ (A | B) => 1 } }",
            "fn f<T>() -> impl Sized + use<T> { if let A = b && let C = &raw const d { async || c\"e\" } }",
        ];
        assert_valid_syntax(Language::Rust, &sources, "fn g() { let = ; }");
    }
}
