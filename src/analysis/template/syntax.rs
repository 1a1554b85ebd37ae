//! The format of `tribunal/languages/templates.yaml`, and the choice of a syntax for a file.

use std::collections::BTreeMap;
use std::sync::{LazyLock, OnceLock};

use regex::bytes::{Regex, RegexBuilder};
use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::OutputKind;
use crate::analysis::taint::TextPattern;
use crate::paths::get_file_name;
use crate::syntax::Language;

pub(super) static CATALOG: LazyLock<Catalog> = LazyLock::new(|| {
    let yaml = include_str!("../../../tribunal/languages/templates.yaml");
    ast_grep_config::from_str(yaml).expect("the built-in template syntaxes are valid")
});

/// The syntaxes by the last part of each of their extensions.
static BY_EXTENSION: LazyLock<FxHashMap<&str, Vec<(&str, &TemplateSyntax)>>> = LazyLock::new(|| {
    let mut by_extension: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for syntax in &CATALOG.syntaxes {
        for extension in syntax.extensions.split_whitespace() {
            by_extension
                .entry(extension.rsplit('.').next().unwrap_or(extension))
                .or_default()
                .push((extension, syntax));
        }
    }
    by_extension
});

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct Catalog {
    /// Matches the name of a function or filter that escapes or sanitizes its argument.
    pub escapers: TextPattern,
    /// The filters whose result still holds the text of their argument, separated by spaces.
    pub passing_filters: String,
    /// Expressions with the groups `name` and `value`, for the body of a tag that binds a variable.
    pub bindings: Vec<String>,
    /// For each extension, the first syntax whose `marker` matches applies.
    syntaxes: Vec<TemplateSyntax>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct TemplateSyntax {
    pub name: String,
    /// Empty for the markup in the source files of `language`, of which only the scripts are read.
    extensions: String,
    /// Must match the text, for an extension that other formats also have.
    marker: Option<TextPattern>,
    /// The language of the translation.
    #[serde(default = "get_default_language")]
    pub language: Language,
    /// The languages whose code renders such a template.
    #[serde(default = "list_families")]
    pub rendered_by: Vec<Language>,
    pub(super) escaping: Escaping,
    /// Matches the paths at which a framework always escapes output.
    pub(super) escaped_paths: Option<TextPattern>,
    /// Matches the part of an expression that turns escaping off.
    pub(super) raw: Option<TextPattern>,
    #[serde(default)]
    pub output: OutputKind,
    /// True for a module that runs in the browser, and that other modules import.
    #[serde(default, rename = "component")]
    pub is_component: bool,
    /// `None` if tags hold code of `language`.
    pub(super) expressions: Option<ExpressionSyntax>,
    #[serde(default)]
    pub(super) prologue: String,
    /// Starts a comment in the code of a tag.
    pub(super) line_comment: Option<String>,
    /// Matches code that a later tag completes, and that therefore cannot be an argument.
    pub(super) block_start: Option<TextPattern>,
    /// If set, indentation delimits blocks, and this code ends one.
    pub(super) block_end: Option<String>,
    /// Of the tags that start at the same offset, the first applies.
    pub(super) tags: Vec<Tag>,
    #[serde(skip)]
    openings: OnceLock<Regex>,
}

/// What happens to output that the template does not escape itself.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Escaping {
    Never,
    /// It is escaped as HTML, unless the application turns that off.
    Usually,
    Always,
    /// It is escaped for its position, including scripts and attributes.
    Contextual,
}

/// An expression language that is not a supported language.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct ExpressionSyntax {
    /// The character in front of a filter.
    pub filter: Option<char>,
    /// True if a call is a name followed by its arguments.
    pub has_prefix_calls: bool,
    /// True if a name inside a loop is a member of the loop's item.
    pub has_scoped_names: bool,
    /// The code for each predefined variable.
    pub aliases: BTreeMap<String, String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct Tag {
    /// A regular expression.
    open: String,
    /// A literal, or `quote`, `chain` or `indent`. `None` for a tag without a body.
    pub close: Option<String>,
    /// True if `close` does not count inside brackets, strings and comments.
    #[serde(default, rename = "nested")]
    pub is_nested: bool,
    pub kind: TagKind,
    /// The code for the tag, in which `$BODY` is its body.
    pub code: Option<String>,
    /// Overrides the escaping of the tag's output, or of all output in the scope that it opens.
    pub escaping: Option<Escaping>,
    /// True if the tag opens a scope, which a `leave` tag closes.
    #[serde(default, rename = "opens")]
    pub opens_scope: bool,
    /// True if the body is code, although the syntax has its own `expressions`.
    #[serde(default, rename = "native")]
    pub is_native: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum TagKind {
    Ignore,
    /// Text that looks like a tag, and is written as it is.
    Literal,
    /// Code that the reader cannot translate, which leaves its lines unreviewed.
    Unsupported,
    /// Statements, which are copied.
    Code,
    /// Statements in braces, with markup between them.
    Block,
    /// Its body is a script for the browser, and may hold other tags.
    Script,
    /// An expression whose value is not written.
    Evaluate,
    Output,
    /// Binds a variable to a value. It is output if it names no variable and opens no scope.
    Bind,
    /// Binds a variable to each item of a collection.
    Each,
    Include,
    Leave,
}

fn get_default_language() -> Language {
    Language::JavaScript
}

fn list_families() -> Vec<Language> {
    Language::ALL.into_iter().filter(|language| *language == language.get_family()).collect()
}

/// Returns true if the extension of `path` belongs to a template syntax.
pub fn is_template(path: &str) -> bool {
    TemplateSyntax::list_candidates(path).next().is_some()
}

impl TemplateSyntax {
    /// Yields the syntaxes that the file at `path` may have. They all translate to the same language.
    pub fn list_candidates(path: &str) -> impl Iterator<Item = &'static Self> + use<> {
        let name = get_file_name(path).to_ascii_lowercase();
        let candidates = name.rsplit_once('.').and_then(|(_, extension)| BY_EXTENSION.get(extension));
        let has_extension = move |extension: &str| name.strip_suffix(extension).is_some_and(|stem| stem.ends_with('.'));
        candidates.into_iter().flatten().filter(move |(extension, _)| has_extension(extension)).map(|entry| entry.1)
    }

    /// Returns the syntax that the path implies, unless the text must confirm that the file is a template.
    pub fn from_path(path: &str) -> Option<&'static Self> {
        Self::list_candidates(path).find(|syntax| syntax.marker.is_none())
    }

    pub fn from_contents(path: &str, text: &str) -> Option<&'static Self> {
        Self::list_candidates(path).find(|syntax| syntax.matches_text(text))
    }

    /// Returns the syntax of the markup around the code of a source file, if its language allows any.
    pub(super) fn for_inline_markup(path: &str, text: &str) -> Option<&'static Self> {
        let language = Language::from_path(path)?;
        let mut syntaxes = CATALOG.syntaxes.iter().filter(|syntax| syntax.extensions.is_empty());
        syntaxes.find(|syntax| syntax.language == language && syntax.matches_text(text))
    }

    fn matches_text(&self, text: &str) -> bool {
        self.marker.as_ref().is_none_or(|marker| marker.matches(text))
    }

    /// Returns the first tag that opens at or after `offset`, with the bytes of its opening.
    pub(super) fn find_opening(&self, text: &str, offset: usize) -> Option<(&Tag, std::ops::Range<usize>)> {
        let openings = self.openings.get_or_init(|| {
            let groups = self.tags.iter().enumerate().map(|(index, tag)| format!("(?<t{index}>{})", tag.open));
            compile_regex(&groups.collect::<Vec<_>>().join("|"))
        });
        let captures = openings.captures_at(text.as_bytes(), offset)?;
        let mut tags = self.tags.iter().zip(openings.capture_names().flatten());
        let (tag, _) = tags.find(|(_, group)| captures.name(group).is_some())?;
        let bytes = captures.get_match().range();
        Some((tag, text.floor_char_boundary(bytes.start)..text.ceil_char_boundary(bytes.end)))
    }
}

pub(super) fn compile_regex(pattern: &str) -> Regex {
    RegexBuilder::new(pattern).unicode(false).multi_line(true).build().expect("the built-in patterns are valid")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_syntax_is_valid() {
        for syntax in &CATALOG.syntaxes {
            let patterns = [&syntax.marker, &syntax.escaped_paths, &syntax.raw, &syntax.block_start];
            assert_eq!(patterns.into_iter().flatten().try_for_each(TextPattern::validate), Ok(()), "{}", syntax.name);
            assert!(syntax.find_opening("plain text", 0).is_none(), "{}", syntax.name);
        }
        for candidates in BY_EXTENSION.values() {
            assert!(candidates.iter().all(|(_, syntax)| syntax.language == candidates[0].1.language));
        }
    }
}
