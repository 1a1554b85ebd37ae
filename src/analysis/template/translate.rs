//! Turns the pieces of a template into a program that has the same lines.

use std::sync::LazyLock;

use regex::bytes::Regex;
use serde::Deserialize;

use super::brackets::strip_last_comment;
use super::expression::{ExpressionTranslator, format_identifier};
use super::html::{Page, Region, RegionKind};
use super::scanner::{Piece, measure_indentation, scan_template};
use super::syntax::{CATALOG, Escaping, TagKind, TemplateSyntax, compile_regex};
use crate::paths::get_file_name;

/// Invalid in every language, so the line elevates when it changes.
const UNSUPPORTED_CODE: &str = "\u{1}";
const CONTINUATION_WORDS: &[&str] = &["else", "elsif", "elseif", "catch", "finally", "when", "in", "rescue", "ensure"];
/// Parts of the name of a template whose output is not a page.
const TEXT_FORMATS: &[&str] = &["txt", "text", "md", "json", "yml", "yaml", "csv", "conf", "ics"];

static BINDINGS: LazyLock<Vec<Regex>> =
    LazyLock::new(|| CATALOG.bindings.iter().map(|pattern| compile_regex(pattern)).collect());

/// What a template produces.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum OutputKind {
    #[default]
    Html,
    Sql,
}

/// A tag that writes a value.
#[derive(Debug, Clone)]
pub struct Output {
    pub line: u32,
    pub expression: String,
    /// The words of `expression`, without those that escape it or mark it as raw.
    pub words: Vec<String>,
    pub kind: OutputKind,
    /// True if the engine does not escape the value enough for its position.
    pub is_raw: bool,
    /// True if the tag turns off an escape that is the default.
    pub is_marked_raw: bool,
    /// True if the value is escaped enough whatever the application's settings are.
    pub is_always_escaped: bool,
    /// The number of calls and filters that escape or sanitize.
    pub escaper_count: usize,
}

/// The call around an expression whose value is escaped or not written.
const VALUE_CALL: &str = "template_value";

pub struct Translation {
    /// The code of the tags, in the language of the syntax.
    pub program: String,
    /// The JavaScript that a browser runs. Empty for a component, whose `program` has it.
    pub scripts: String,
    pub outputs: Vec<Output>,
}

#[derive(Clone)]
struct Scope {
    variable: Option<String>,
    escaping: Escaping,
}

struct Translator<'s> {
    syntax: &'s TemplateSyntax,
    text: &'s str,
    page: Page,
    /// False if the output is neither a page nor a query, so that nothing in it can be injected.
    has_sinks: bool,
    /// Never empty.
    scopes: Vec<Scope>,
    variables: Vec<String>,
    /// The indentation of each block that indentation ends.
    open_blocks: Vec<usize>,
    program: String,
    outputs: Vec<Output>,
    /// The offset in `text` of the body of the last piece, and the number of its line.
    offset: usize,
    line: u32,
    /// The end of the body of the last piece that was not ignored.
    body_end: usize,
    /// The indentation of the line of the last piece.
    indentation: usize,
    /// The number of the last line of `program`.
    program_line: u32,
}

impl TemplateSyntax {
    pub fn translate(&self, path: &str, text: &str) -> Translation {
        let pieces = scan_template(self, text);
        let formats: Vec<&str> = get_file_name(path).split('.').skip(1).collect();
        let page = mask_tags(text, &pieces, formats.contains(&"js"));
        let is_page = page.has_elements
            || self.block_end.is_some()
            || formats.iter().any(|format| ["html", "js"].contains(format));
        let is_text = formats.iter().any(|format| TEXT_FORMATS.contains(format));
        let has_escaped_path = self.escaped_paths.as_ref().is_some_and(|paths| paths.matches(path));

        let mut translator = Translator {
            syntax: self,
            text,
            has_sinks: self.output == OutputKind::Sql || self.is_component || is_page && !is_text,
            page,
            scopes: vec![Scope {
                variable: None,
                escaping: if has_escaped_path { Escaping::Always } else { self.escaping },
            }],
            variables: Vec::new(),
            open_blocks: Vec::new(),
            program: self.prologue.clone(),
            outputs: Vec::new(),
            offset: 0,
            line: 1,
            body_end: 0,
            indentation: 0,
            program_line: 1,
        };
        pieces.iter().for_each(|piece| translator.add_piece(piece));
        translator.close_blocks(0);
        translator.end_statement("");

        let has_scripts = !self.is_component && self.output == OutputKind::Html && !is_text;
        let scripts = if has_scripts { translator.page.extract_scripts() } else { String::new() };
        Translation { program: translator.program + "\n", scripts, outputs: translator.outputs }
    }
}

/// Returns the page that `text` produces if each output is an identifier.
fn mask_tags(text: &str, pieces: &[Piece<'_>], is_script: bool) -> Page {
    let mut masked = String::with_capacity(text.len());
    for piece in pieces.iter().filter(|piece| piece.kind != TagKind::Literal) {
        masked.push_str(&text[masked.len()..piece.bytes.start]);
        let tag = &text[piece.bytes.clone()];
        let indentation = tag.len() - tag.trim_start().len();
        let first_line_end = tag[indentation..].find('\n').map_or(tag.len(), |length| indentation + length);
        let is_value = matches!(piece.kind, TagKind::Output | TagKind::Include)
            || tag.starts_with("{{") && piece.kind == TagKind::Bind && !tag.contains('=');
        masked.extend(tag.bytes().enumerate().map(|(index, byte)| match byte {
            b'\n' => '\n',
            _ if is_value && (indentation..first_line_end).contains(&index) => '_',
            _ => ' ',
        }));
    }
    masked.push_str(&text[masked.len()..]);

    let scripts = pieces.iter().filter(|piece| piece.kind == TagKind::Script).map(|piece| piece.body.clone());
    let scripts = is_script.then_some(0..text.len()).into_iter().chain(scripts);
    Page::new(masked, scripts.map(|bytes| Region { kind: RegionKind::Script, bytes }).collect())
}

fn list_words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|character: char| !character.is_alphanumeric() && character != '_').filter(|word| !word.is_empty())
}

/// Returns the number of escapers that `expression` applies, and its other words.
fn separate_escapers(expression: &str) -> (usize, Vec<String>) {
    const MAX_WORDS: usize = 100;
    /// A shorter member, such as `url`, is data.
    const MIN_METHOD_LENGTH: usize = 7;

    let mut escaper_count = 0;
    let mut words = Vec::new();
    for word in list_words(expression).take(MAX_WORDS) {
        let (before, rest) = expression.split_at(word.as_ptr().addr() - expression.as_ptr().addr());
        let after = &rest[word.len()..];
        let has_argument = after
            .strip_prefix(' ')
            .is_some_and(|argument| argument.starts_with(|first: char| first.is_alphabetic() || "@$.".contains(first)));
        let is_applied = before.trim_end().ends_with(['|', '?'])
            || after.starts_with('(')
            || if before.ends_with('.') { word.len() >= MIN_METHOD_LENGTH && word.contains('_') } else { has_argument };
        match is_applied && CATALOG.escapers.matches(word) {
            true => escaper_count += 1,
            false => words.push(word.to_owned()),
        }
    }
    (escaper_count, words)
}

fn is_continuation(code: &str) -> bool {
    code.trim_start().split([' ', '{', '(', ':', '\n']).next().is_some_and(|word| CONTINUATION_WORDS.contains(&word))
}

impl Translator<'_> {
    fn add_piece(&mut self, piece: &Piece<'_>) {
        let body = strip_last_comment(&self.text[piece.body.clone()], self.syntax.line_comment.as_deref());
        // A dash, a tilde or an underscore before the closer only trims whitespace.
        let body = if body.ends_with("--") { body } else { body.trim_end_matches(['-', '~']).trim_end_matches(" _") };
        let mut scope = self.scopes[self.scopes.len() - 1].clone();
        scope.escaping = piece.tag.escaping.unwrap_or(scope.escaping);

        self.close_indented_blocks(piece, body);
        let previous_offset = self.offset;
        self.offset = piece.body.start.max(previous_offset);
        self.line += self.text[previous_offset..self.offset].matches('\n').count() as u32;
        let code = match piece.kind {
            TagKind::Ignore | TagKind::Literal | TagKind::Script => String::new(),
            TagKind::Unsupported => {
                self.text[piece.body.clone()].lines().map(|_| UNSUPPORTED_CODE).collect::<Vec<_>>().join("\n")
            }
            TagKind::Block => body.to_owned(),
            TagKind::Code => {
                piece.tag.code.as_deref().map_or_else(|| body.to_owned(), |code| code.replace("$BODY", body))
            }
            TagKind::Evaluate => self.format_call(VALUE_CALL, piece, body),
            TagKind::Output => self.translate_output(piece, body, scope.escaping),
            TagKind::Bind if !piece.tag.opens_scope && !BINDINGS.iter().any(|form| form.is_match(body.as_bytes())) => {
                self.translate_output(piece, body, scope.escaping)
            }
            TagKind::Bind | TagKind::Each => self.translate_binding(piece, body, &mut scope),
            TagKind::Include => format!("render_template(\"{}\")", read_template_name(body)),
            TagKind::Leave => {
                self.scopes.truncate((self.scopes.len() - 1).max(1));
                String::new()
            }
        };
        self.scopes.extend(piece.tag.opens_scope.then_some(scope));
        if code.trim().is_empty() {
            return;
        }

        self.end_statement(&code);
        self.program.extend((self.program_line..self.line).map(|_| '\n'));
        self.program += &code;
        self.program_line = self.program_line.max(self.line) + code.matches('\n').count() as u32;
    }

    /// Adds a separator, unless the program ends with one or `next_code` continues its last statement.
    fn end_statement(&mut self, next_code: &str) {
        let is_ended = self.program.trim_end().ends_with(['{', ';', ':']) || self.program == self.syntax.prologue;
        if !is_ended && !(self.program.trim_end().ends_with('}') && is_continuation(next_code)) {
            self.program.push(';');
        }
    }

    fn is_block_start(&self, code: &str) -> bool {
        self.syntax.block_start.as_ref().is_some_and(|pattern| pattern.matches(code))
    }

    /// Ends the blocks that the lines up to `piece` have left, and records the block that `body` starts.
    fn close_indented_blocks(&mut self, piece: &Piece<'_>, body: &str) {
        if self.syntax.block_end.is_none() || piece.kind == TagKind::Ignore {
            return;
        }
        let previous_end = std::mem::replace(&mut self.body_end, piece.body.end).min(piece.body.start);
        let mut lines = self.text[previous_end..piece.body.start].split('\n');
        lines.by_ref().take(usize::from(previous_end > 0)).for_each(drop);
        if let Some(own_line) = lines.next_back() {
            self.indentation = measure_indentation(own_line).unwrap_or(own_line.len());
            let own_limit = self.indentation + usize::from(piece.kind == TagKind::Code && is_continuation(body));
            self.close_blocks(lines.filter_map(measure_indentation).fold(own_limit, usize::min));
        }
        let is_code = matches!(piece.kind, TagKind::Code | TagKind::Output) && piece.tag.close.as_deref() == Some("\n");
        self.open_blocks.extend((is_code && self.is_block_start(body)).then_some(self.indentation));
    }

    fn close_blocks(&mut self, min_indentation: usize) {
        while self.open_blocks.pop_if(|indentation| *indentation >= min_indentation).is_some() {
            self.end_statement("");
            self.program += self.syntax.block_end.as_deref().unwrap_or_default();
        }
    }

    fn translate_expression(&self, piece: &Piece<'_>, expression: &str) -> String {
        let Some(syntax) = self.syntax.expressions.as_ref().filter(|_| !piece.tag.is_native) else {
            let code = expression.trim_end_matches([' ', ';']);
            return piece.tag.code.as_deref().map_or_else(|| code.to_owned(), |format| format.replace("$BODY", code));
        };
        let scope = self.scopes[self.scopes.len() - 1].variable.as_deref();
        let code = ExpressionTranslator { syntax, scope, variables: &self.variables, rest: expression }.translate();
        piece.tag.code.as_deref().map_or_else(|| code.clone(), |format| format.replace("$BODY", &code))
    }

    fn format_call(&self, callee: &str, piece: &Piece<'_>, expression: &str) -> String {
        let argument = self.translate_expression(piece, expression);
        match self.syntax.block_start {
            _ if self.syntax.is_component => format!("(() => {callee}({argument}))"),
            // Where a statement is an expression, it needs parentheses of its own to be an argument.
            Some(_) if callee == VALUE_CALL || self.is_block_start(&argument) => argument,
            Some(_) => format!("{callee}(({argument}))"),
            None => format!("{callee}({argument})"),
        }
    }

    fn translate_output(&mut self, piece: &Piece<'_>, body: &str, escaping: Escaping) -> String {
        let raw_marker = self.syntax.raw.as_ref().and_then(|pattern| pattern.find(body));
        let unmarked_body = raw_marker.map_or_else(|| body.to_owned(), |marker| body.replace(marker, " "));
        let (escaper_count, words) = separate_escapers(&unmarked_body);

        let offset = piece.bytes.end.saturating_sub(1).min(piece.body.start);
        let is_html = self.syntax.output == OutputKind::Html && !self.syntax.is_component;
        let depends_on_position = is_html && escaping != Escaping::Contextual;
        let is_raw = raw_marker.is_some()
            || escaping == Escaping::Never
            || depends_on_position && self.page.is_unprotected(offset);
        let is_in_script = depends_on_position && self.page.find_region(offset).is_some();
        if self.has_sinks {
            self.outputs.push(Output {
                line: self.line,
                expression: body.trim().to_owned(),
                words,
                kind: self.syntax.output,
                is_raw,
                is_marked_raw: raw_marker.is_some()
                    || escaping == Escaping::Never && self.scopes[0].escaping != escaping,
                is_always_escaped: !is_raw && escaping != Escaping::Usually && !is_in_script,
                escaper_count,
            });
        }

        // In a supported language, the analysis follows each escaper to the part of the value that it covers.
        let is_escaped = escaper_count > 0 && self.syntax.expressions.is_some();
        let callee = match self.syntax.output {
            _ if !is_raw || is_escaped || !self.has_sinks => VALUE_CALL,
            OutputKind::Html => "raw_output",
            OutputKind::Sql => "raw_query_text",
        };
        self.format_call(callee, piece, body)
    }

    fn translate_binding(&mut self, piece: &Piece<'_>, body: &str, scope: &mut Scope) -> String {
        let captures = BINDINGS.iter().find_map(|binding| binding.captures(body.as_bytes()));
        let get_group = |name| body.get(captures.as_ref()?.name(name)?.range());
        let value = get_group("value").unwrap_or(body);
        if self.syntax.expressions.is_none() {
            return self.format_call(VALUE_CALL, piece, value);
        }

        let subscript = if piece.kind == TagKind::Each { "[loop_index]" } else { "" };
        let value = self.translate_expression(piece, value) + subscript;
        let is_name = |word: &&str| word.is_ascii() && !word.starts_with(|first: char| first.is_ascii_digit());
        let mut names: Vec<_> =
            list_words(get_group("name").unwrap_or_default()).filter(is_name).map(format_identifier).collect();
        if names.is_empty() {
            names.push(format!("item_{}", self.scopes.len()));
        }
        scope.variable = names.last().cloned();
        let declarations: Vec<_> = names.iter().take(4).map(|name| format!("var {name} = {value}")).collect();
        names.retain(|name| !self.variables.contains(name));
        self.variables.extend(names.into_iter().take(1_000_usize.saturating_sub(self.variables.len())));
        declarations.join("; ")
    }
}

/// Returns the first string or path in the `body` of a tag that includes a template.
fn read_template_name(body: &str) -> &str {
    let literal = body.split(['"', '\'']).nth(1).unwrap_or(body);
    let mut names = literal.split(|character: char| !character.is_ascii_alphanumeric() && !"_-./".contains(character));
    names.find(|name| !name.is_empty()).unwrap_or_default()
}

/// Returns the JavaScript that a browser runs in the page that the file at `path` produces.
pub fn extract_scripts(path: &str, text: &str) -> Option<String> {
    let syntax = TemplateSyntax::from_contents(path, text).or_else(|| TemplateSyntax::for_inline_markup(path, text))?;
    Some(syntax.translate(path, text).scripts)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const EXTENSIONS: &[&str] =
        &["vue", "svelte", "erb", "haml", "blade.php", "cshtml", "jsp", "ftl", "vm", "mako", "hbs", "ejs", "html"];
    const FRAGMENTS: &str = "{{ }} {% %} <% <%= %> ${ #{ { } ( ) [ ] @ @if( @{ @: <p </p> > <script> </script> <!-- --> \
                             v-html= onclick= = - | ? . , \" ' ` \\ // /* # a é \n \n\t do for";

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn a_translation_has_no_line_that_its_template_lacks(
            fragments in prop::collection::vec(prop::sample::select(FRAGMENTS.split(' ').collect::<Vec<_>>()), 0..40),
        ) {
            let text = fragments.concat();
            let line_count = text.split('\n').count();
            for path in EXTENSIONS.iter().map(|extension| format!("a.{extension}")) {
                let translation = TemplateSyntax::from_contents(&path, &text).unwrap().translate(&path, &text);
                prop_assert!(translation.program.lines().count() <= line_count, "{path}");
                prop_assert!(translation.scripts.lines().count() <= line_count, "{path}");
            }
        }
    }
}
