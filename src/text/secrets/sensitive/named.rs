//! Values of any form that are assigned to a credential's name.

use std::ops::Range;

use super::super::assigned::{expand_name, find_value, strip_variant};
use super::super::context::{
    find_parent_line, get_following, get_line_prefix, get_line_suffix, get_preceding, is_listed, read_until_quote,
};
use super::super::pairs::find_terraform_default;
use super::super::value::{is_expression, is_generated, is_identifier, is_possible_password, is_random, split_words};
use super::super::value_start::ValueStart;
use super::{FileFormat, arguments, blocks, literals};

const PASSWORD_SUFFIXES: &str = "password passwd passphrase secret secretkey secretkeybase apikey storepass keypass \
    dbpass sshpass requirepass masterauth rootpw bindpw";
const PASSWORD_WORDS: &str = "pass pwd pw passcode";
const TOKEN_WORDS: &str = "token auth credential credentials salt pepper passwords secrets tokens";
/// Words in the name of a message or an option, such as `error.invalid_password`.
const LABEL_WORDS: &str = "label error message msg invalid forgot reset confirm enter change wrong incorrect missing \
    show hide is has use require form page action title";
const SETTING_PREFIXES: &str = "export - ENV ARG set # ; // $env: $ readonly local";
const TYPE_NAMES: &str = "str string bytes secretstr text any bool boolean int integer number self await new";
/// Functions that take a password or a signing key among other strings.
const SECRET_CALLS: &str = "create_user create_superuser jwt.sign jwt.verify jwt.encode jwt.decode btoa b64encode";
const CONTEXT_BYTES: usize = 300;

/// The kind of credential that a name implies, which determines the values that are masked.
#[derive(Clone, Copy, PartialEq)]
enum NameKind {
    /// Any text can be the value.
    Password,
    /// The value is generated, so words are not one.
    Token,
    /// Most keys are map or cache keys, so only a random value counts.
    Key,
}

impl NameKind {
    fn from_name(name: &str) -> Option<Self> {
        let words = split_words(strip_variant(name));
        let last_word = words.last()?;
        let joined = words.concat().to_ascii_lowercase();
        if is_listed(PASSWORD_WORDS, last_word) || PASSWORD_SUFFIXES.split(' ').any(|suffix| joined.ends_with(suffix)) {
            let is_label = words.iter().any(|word| is_listed(LABEL_WORDS, word));
            Some(if is_label { Self::Token } else { Self::Password })
        } else if is_listed(TOKEN_WORDS, last_word) || joined.ends_with("token") {
            Some(Self::Token)
        } else {
            (joined.ends_with("key") || joined.ends_with("keys")).then_some(Self::Key)
        }
    }

    fn accepts_value(self, value: &str) -> bool {
        let is_generated = || value.len() >= 8 && value.is_ascii() && !value.contains(' ');
        let has_digit = || value.contains(|character: char| character.is_ascii_digit());
        is_possible_password(value)
            && match self {
                Self::Password => true,
                Self::Token => is_generated() && (has_digit() || is_random(value)),
                Self::Key => is_generated() && value.len() >= 12 && is_random(value),
            }
    }
}

pub fn read_named_value(text: &str, cue: Range<usize>, format: FileFormat) -> Vec<&str> {
    let name = expand_name(text, cue);
    let mut values = arguments::read_call_arguments(text, name.clone());
    let kind = NameKind::from_name(&text[name.clone()]);
    let is_secret_call = || SECRET_CALLS.split(' ').any(|call| text[name.clone()].ends_with(call));
    if kind.map_or_else(is_secret_call, |kind| kind != NameKind::Key) {
        values.extend(literals::read_statement_literals(text, name.clone(), kind == Some(NameKind::Password)));
    }
    let Some(kind) = kind else { return values };
    let Some(start) = find_value(text, name.clone()) else {
        values.extend(read_directive(text, name).filter(|value| kind.accepts_value(value)));
        return values;
    };
    if kind != NameKind::Key && text[..name.start].ends_with("variable \"") {
        values.extend(literals::read_collection_values(text, start.offset));
    }
    match blocks::read_multiline_value(text, start) {
        Some(lines) => {
            values.extend(lines.into_iter().filter(|line| kind == NameKind::Password || kind.accepts_value(line)))
        }
        None => values.extend(read_value(text, name, start, format).filter(|value| kind.accepts_value(value))),
    }
    values
}

/// Reads the default of a Terraform variable that has `sensitive = true`, whatever its name.
pub fn read_sensitive_variable(text: &str, cue: Range<usize>) -> Vec<&str> {
    let read_default = || {
        let is_enabled = get_line_suffix(text, cue.end).trim_matches([' ', '=']) == "true";
        let header = is_enabled
            .then(|| find_parent_line(text, cue.start, 2 * CONTEXT_BYTES))?
            .filter(|line| line.starts_with("variable "))?;
        let start = find_terraform_default(text, text.substr_range(header)?.end)?;
        let Some(quote) = start.quote else { return Some(literals::read_collection_values(text, start.offset)) };
        Some(vec![read_until_quote(&text[start.offset..], quote).filter(|value| is_possible_password(value))?])
    };
    read_default().unwrap_or_default()
}

/// Reads `name value` without an operator: a Redis or OpenLDAP directive, or SQL's `PASSWORD 'value'`.
fn read_directive(text: &str, name: Range<usize>) -> Option<&str> {
    let argument = get_line_suffix(text, name.end).strip_prefix([' ', '\t'])?.trim();
    let prefix = get_line_prefix(text, name.start);
    if let Some(literal) = argument.strip_prefix('\'') {
        return read_until_quote(literal, b'\'').filter(|_| !prefix.ends_with('\''));
    }
    let is_directive = is_listed("requirepass masterauth rootpw bindpw auth_pass", &text[name]);
    argument.split(' ').next().filter(|_| is_directive).map(|value| value.trim_matches('"'))
}

fn read_value(text: &str, name: Range<usize>, start: ValueStart, format: FileFormat) -> Option<&str> {
    let prefix = get_line_prefix(text, name.start);
    let suffix = get_line_suffix(text, start.offset);
    if let Some(quote) = start.quote {
        let is_ternary_branch = prefix.trim_end_matches(['"', '\'']).ends_with("? ");
        // In `"password=" + value`, the quote closes a string.
        let quote_count = get_line_prefix(text, start.offset).bytes().filter(|byte| *byte == quote).count();
        let is_closing_quote =
            quote_count.is_multiple_of(2) && suffix.starts_with([' ', ',', ')', '+', ';', '.', ']', '}']);
        return read_until_quote(suffix, quote).filter(|_| !is_ternary_branch && !is_closing_quote);
    }

    let operator = text.get(name.end..start.offset)?;
    let name_text = &text[name.clone()];
    let is_environment_name = !name_text.contains(char::is_lowercase);
    let lead = prefix.trim();
    let is_flag = name_text.starts_with('-');
    if is_flag && operator.contains('\n') {
        return read_setting(suffix, true);
    }
    let is_literal_format = format == FileFormat::Configuration;
    if operator.trim() == ":" && lead.ends_with(['{', ',']) && lead.contains('{') {
        // A YAML flow mapping has the syntax of a JavaScript object, whose unquoted values are variables.
        let value = suffix.split([',', '}']).next()?.trim_end();
        let is_literal = !value.starts_with(['$', '{', '*', '!']) && !is_expression(value);
        return Some(value).filter(|value| is_literal && (is_literal_format || is_generated(value)));
    }
    if !is_flag && (lead.is_empty() || is_listed(SETTING_PREFIXES, lead)) || operator.contains("alue") {
        let is_setting = matches!(operator, "=" | " ") && (is_environment_name || name_text.contains('.'));
        let line = if is_literal_format { suffix.trim_end_matches(',') } else { suffix };
        return read_setting(line, is_setting || is_literal_format || is_configuration(text, name.start));
    }
    if operator != "=" && operator != " " {
        return None;
    }

    let terminators: &[char] = match prefix.chars().next_back() {
        Some('"') if is_environment_name => &['"'],
        Some('\'') if is_environment_name => &['\''],
        Some('?' | '&') => &['&', '"', '\'', '`', ' '],
        _ if lead.ends_with(';') && lead.contains('=') => &[';', '"', '\''],
        _ if lead.ends_with([',', '(']) && !is_flag => return None,
        _ => &[' ', '"', '\'', '`'],
    };
    let value = suffix.split(terminators).next()?.trim_end_matches([',', ';', '\\']);
    let is_literal =
        is_flag || is_environment_name || lead.contains('=') || lead.ends_with("/:") || !is_identifier(value);
    Some(value).filter(|value| is_literal && !is_expression(value))
}

/// Reads an unquoted value that extends to the end of its line. Outside configuration, an identifier is a variable.
fn read_setting(line: &str, is_configuration: bool) -> Option<&str> {
    let value = line.split(" #").next()?.trim_end_matches([' ', '\\']);
    let first_word = value.split(' ').next()?;
    if !is_configuration && !is_generated_word(value) {
        let has_operator = value.contains([' ', '.', ':', '(', '[', '<', '/', '*', '&']) || value.ends_with([',', ';']);
        return Some(value).filter(|value| !has_operator && !is_identifier(value.trim_matches(['@', '!', '?'])));
    }
    if is_expression(value) && value.contains(['(', '[']) && !value.contains([';', '$']) {
        return None;
    }

    // In `PASSWORD=value command --flag`, the command must stay readable.
    let has_command =
        [" -", " ./", " /", " $", " \"", " |", " &&", " >", " <", "; "].iter().any(|syntax| value.contains(syntax));
    let has_assignment = value[first_word.len()..].contains('=');
    let value = if has_command || has_assignment { first_word.trim_end_matches(';') } else { value };
    Some(value).filter(|value| !is_expression(value) && !is_listed(TYPE_NAMES, first_word))
}

fn is_generated_word(value: &str) -> bool {
    value.bytes().all(|byte| byte.is_ascii_alphanumeric()) && is_generated(value)
}

/// Guesses the format of text without a known one: true if the lines around `offset` have no program syntax.
fn is_configuration(text: &str, offset: usize) -> bool {
    let earlier_lines = get_preceding(text, offset, CONTEXT_BYTES).rsplit('\n').skip(1);
    let later_lines = get_following(text, offset, CONTEXT_BYTES).split('\n').skip(1);
    let mut lines = earlier_lines.chain(later_lines).map(str::trim).peekable();
    let is_code = |line: &str| {
        let has_keyword =
            ["def ", "class ", "return ", "import ", "const ", "let "].iter().any(|word| line.starts_with(word));
        !line.starts_with('#')
            && (has_keyword || line == "end" || line.ends_with([')', '(', '{', ';', ',']) || line.ends_with("):"))
    };
    lines.peek().is_some() && !lines.any(is_code)
}
