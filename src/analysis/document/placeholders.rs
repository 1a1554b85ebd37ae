//! Recognizes the tags that a template engine or `envsubst` replaces before a file is parsed.

use std::sync::LazyLock;

use regex::{Captures, Regex};

/// Tags that print a value.
static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"\$?\{\{.*?\}\}+|<%=.*?%>|[$#%]\{[^{}\n]*\}#?|\$\([A-Za-z_.]+\)|\$[A-Z_][A-Z0-9_]*|@[A-Za-z0-9_.-]+@|__[A-Z0-9_]+__|%[A-Z_]+%";
    Regex::new(pattern).expect("the pattern is a constant")
});

/// Tags that select or repeat text, and lines that consist of one placeholder.
static STATEMENT: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?m)\{%.*%\}|\{#.*#\}|<%[^=]|%\{~? *(if|for) |(^|[^$])\{\{-? *(if |range |with |define |/\*|[#^])|^[ \t]*(\{\{|<%=|\$\{[^{}\n]*\} *$)";
    Regex::new(pattern).expect("the pattern is a constant")
});

/// Replaces each placeholder with `0`, which is a valid value in every format, inside a string or not.
pub fn mask_placeholders(text: &str) -> String {
    PLACEHOLDER.replace_all(text, "0").into_owned()
}

/// True if the structure of `text` depends on template statements, so that no parser can validate it.
pub fn has_statements(text: &str) -> bool {
    STATEMENT.is_match(text)
}

/// Removes Jinja, ERB and Terraform template statements, and converts ERB output tags to `{{ }}`. Keeps line numbers.
pub fn remove_statements(text: &str) -> String {
    static TAG: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?s)\{%.*?%\}|\{#.*?#\}|<%.*?%>|%\{[^{}]*\}").expect("the pattern is a constant")
    });
    let replace_tag = |tag: &Captures| {
        let output = if tag[0].starts_with("<%=") { "{{ output }}" } else { "" };
        output.to_owned() + &"\n".repeat(tag[0].matches('\n').count())
    };
    TAG.replace_all(text, replace_tag).into_owned()
}
