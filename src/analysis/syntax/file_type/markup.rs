//! Extracts the code in the markup formats that have no reader, so that an edit of their text alone needs no analysis.

use std::sync::LazyLock;

use regex::Regex;

use crate::text::has_extension;

/// A page or template format.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Markup {
    pub language: &'static str,
    syntax: Syntax,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Syntax {
    /// Text with code between delimiters.
    Tags,
    /// Any line may be code.
    Lines,
    /// Data, unless it has scripts or event handlers.
    Xml,
    /// Markdown whose `export` statements run.
    Mdx,
}

const FORMATS: &[(&str, &str, Syntax)] = &[
    ("HTML", "html-fragment", Syntax::Tags),
    ("Liquid", "liquid", Syntax::Tags),
    ("EJS", "eta", Syntax::Tags),
    ("EEx", "eex heex leex", Syntax::Tags),
    ("Template", "tmpl tpl gotmpl gohtml", Syntax::Tags),
    ("Slim", "slim", Syntax::Lines),
    ("Pug", "pug jade", Syntax::Lines),
    ("XSLT", "xsl xslt", Syntax::Lines),
    ("MDX", "mdx", Syntax::Mdx),
    ("SVG", "svg", Syntax::Xml),
    ("XML", "xml", Syntax::Xml),
];

/// What a browser or a PHP server runs.
const SCRIPT_PATTERN: &str = r#"
      <script\b .*? (?: </script | \z )
    | <\? (?: php | = ) .*? (?: \?> | \z )
    | [\s/"'] (?: on[a-z]{3,} | srcdoc ) \s* = \s* (?: "[^"]*" | '[^']*' | [^\s>]+ )
    | ["'=] \s* javascript: [^>]*
"#;

/// What a template engine evaluates.
const TEMPLATE_PATTERN: &str = r"\{\{ .*? \}\}+ | \{% .*? %\} | <% .*? (?: %> | \z ) | (?: [$\#] \{ | \{ \$ ) [^}]* \}";

fn compile_pattern(pattern: &str) -> Regex {
    regex::RegexBuilder::new(&pattern.replace(r"\s", "[[:space:]]").replace(r"\b", r"(?-u:\b)"))
        .ignore_whitespace(true)
        .case_insensitive(true)
        .dot_matches_new_line(true)
        .build()
        .expect("the pattern is a constant")
}

static SCRIPTS: LazyLock<Regex> = LazyLock::new(|| compile_pattern(SCRIPT_PATTERN));
static SCRIPTS_AND_TAGS: LazyLock<Regex> =
    LazyLock::new(|| compile_pattern(&format!("{SCRIPT_PATTERN} | {TEMPLATE_PATTERN}")));

impl Markup {
    /// `name` is in lower case.
    pub(super) fn from_file_name(name: &str) -> Option<Self> {
        let (language, _, syntax) = FORMATS.iter().find(|(_, extensions, _)| has_extension(name, extensions))?;
        Some(Self { language, syntax: *syntax })
    }

    /// Returns the pieces of code in `text`, in order.
    pub fn extract_code(self, text: &str) -> Vec<&str> {
        let find_all = |pattern: &Regex| pattern.find_iter(text).map(|found| found.as_str().trim()).collect::<Vec<_>>();
        match self.syntax {
            Syntax::Lines => text.lines().filter(|line| !line.trim().is_empty()).collect(),
            Syntax::Xml if self.language == "SVG" || text.contains("<?php") => find_all(&SCRIPTS),
            Syntax::Xml => Vec::new(),
            Syntax::Mdx => {
                let outside_code_blocks = text.split("```").step_by(2);
                let paragraphs = outside_code_blocks.flat_map(|prose| prose.split("\n\n")).map(str::trim);
                paragraphs.filter(|paragraph| paragraph.lines().any(|line| line.starts_with("export "))).collect()
            }
            Syntax::Tags => find_all(&SCRIPTS_AND_TAGS),
        }
    }
}
