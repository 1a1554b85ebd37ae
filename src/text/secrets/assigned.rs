//! Finds credentials by the name or header that they are assigned to.

use std::ops::Range;

use super::context::{get_following, get_line_prefix, is_listed};
use super::pairs::find_paired_value;
use super::value_start::{MAX_NAME_BYTES, ValueStart, parse_assignment, parse_expansion_default, parse_opening_quote};
use super::{Secret, SecretClass, find_run_end, is_word_byte, value};

const MAX_VALUE_BYTES: usize = 2000;
/// Names are compared in lower case, without `_`, `-` and `.`.
const PASSWORD_SUFFIXES: &str = "password passwd passphrase pwd dbpass smtppass mailpass adminpass redispass \
    requirepass masterauth";
/// Last words of a name that also have other meanings, as in `RENDER_PASS`, so the value must be random.
const PASSWORD_ABBREVIATIONS: &str = "pass pw";
/// Words that make a variable such as `CACHE_KEY` or `VITE_MAPS_KEY` an identifier or a public key.
const NON_SECRET_KEY_WORDS: &str = "cache storage partition sort primary foreign row index idempotency routing lock \
    object project site anon search client browser maps pub gpg pgp apt host verify verification instrumentation \
    vite react vue gatsby expo";
const KEY_SUFFIXES: &str = "secret token apikey secretkey accesskey privatekey signingkey encryptionkey masterkey \
    authkey appkey accountkey licensekey jwtkey hmackey secretkeybase";
const VARIANT_SUFFIXES: &str = "prod production live staging stage old new backup primary secondary admin value v";
/// A name that contains one of these is not a credential, even with a credential suffix.
const NON_SECRET_SUBSTRINGS: &str =
    "public publishable pagetoken nexttoken continuation hashed encrypted sealed cipher example dummy fake mock";

/// Calls that take a name and then its value, or its default.
const NAME_VALUE_CALLS: &str = "env( env.get( environ.get( ENV.fetch( .put( .setProperty( define( .setdefault( \
    flag.String( .getProperty( .getOrDefault(";
/// Prefixes of publishable keys, which are designed to be embedded in pages and apps.
const PUBLIC_PREFIXES: &str = "pk_live_ pk_test_ pk.eyJ phc_ pub";

/// Returns the range of the identifier that contains `cue`.
pub fn expand_name(text: &str, cue: Range<usize>) -> Range<usize> {
    let preceding_bytes = text.as_bytes()[..cue.start].iter().rev().take(MAX_NAME_BYTES);
    let start = cue.start - preceding_bytes.take_while(|byte| is_word_byte(**byte) || **byte == b'.').count();
    start..find_run_end(text, cue.end, MAX_NAME_BYTES, is_word_byte)
}

/// Locates the value that is assigned to `name`, in any supported syntax.
pub fn find_value(text: &str, name: Range<usize>) -> Option<ValueStart> {
    if text[..name.start].ends_with("${") && text[name.end..].starts_with([':', '=']) {
        return parse_expansion_default(text, name.start - 2);
    }
    let is_bound = |start: &ValueStart| {
        let operator = &text[name.end..start.offset];
        if operator.contains(',') {
            let callee = get_line_prefix(text, name.start).trim_end_matches(['"', '\'']);
            return NAME_VALUE_CALLS.split(' ').any(|call| callee.ends_with(call))
                || operator.contains("default")
                || text[name.clone()].starts_with("--");
        }
        let get_method_name = || text[name.clone()].to_ascii_lowercase();
        let is_call = operator.trim_start_matches(['"', '\'', ' ']).starts_with('(');
        !is_call || get_method_name().contains("set") || get_method_name().contains("with")
    };
    parse_assignment(text, name.end)
        .filter(is_bound)
        .or_else(|| find_paired_value(text, name.clone()))
        .or_else(|| parse_next_list_item(text, name.clone()))
        .or_else(|| parse_juxtaposition(text, name))
        .map(|start| parse_expansion_default(text, start.offset).unwrap_or(start))
}

/// Reads the value assigned to a name such as `DB_PASSWORD`. `cue` is part of the name.
pub fn read_named_credential(text: &str, cue: Range<usize>) -> Option<Secret> {
    let name_range = expand_name(text, cue);
    let start = find_value(text, name_range.clone()).or_else(|| parse_redis_directive(text, name_range.clone()))?;
    let stem = strip_variant(&text[name_range.clone()]);
    let words = value::split_words(stem);
    let name = stem.replace(['_', '-', '.'], "").to_ascii_lowercase();
    let has_suffix = |suffixes: &str| suffixes.split_whitespace().any(|suffix| name.ends_with(suffix));
    let has_password_suffix = has_suffix(PASSWORD_SUFFIXES) || name == "pass";
    let is_abbreviated = !has_password_suffix && is_listed(PASSWORD_ABBREVIATIONS, words.last()?);
    let is_password = has_password_suffix || is_abbreviated;
    let is_auth_field = name == "auth";
    let is_service_key = !has_suffix(KEY_SUFFIXES) && is_key_variable(text, name_range.clone(), &words);
    let is_credential_name = is_password || is_auth_field || is_service_key || has_suffix(KEY_SUFFIXES);
    if !is_credential_name || NON_SECRET_SUBSTRINGS.split(' ').any(|substring| name.contains(substring)) {
        return None;
    }

    let (range, class) = read_assigned_value(text, name_range, start, is_auth_field)?;
    let literal = &text[range.clone()];
    let has_generated_part = || literal.split(['-', '_']).any(|part| part.len() >= 12 && value::is_generated(part));
    if is_abbreviated && !value::is_generated(literal) || is_service_key && !has_generated_part() {
        return None;
    }

    // Keys are generated, so a value that reads like words is more likely an identifier.
    let is_non_random_key = !is_password && !name.contains("secret") && !value::is_generated(literal);
    let is_local_default = start.quote == Some(b'}') && !value::is_generated(literal);
    let is_public = !is_password && PUBLIC_PREFIXES.split(' ').any(|prefix| literal.starts_with(prefix));
    let repeats_name = literal.replace(['_', '-'], "").to_ascii_lowercase().starts_with(&name)
        && name.len() > 10
        && !value::is_random(literal);
    let class =
        if is_non_random_key || is_local_default || is_public || repeats_name { SecretClass::Possible } else { class };
    Some(Secret { kind: if is_password { "password" } else { "key or token" }, value: range, class })
}

/// True if `name`, which consists of `words`, is an environment variable for a service's key, such as `STRIPE_KEY`.
fn is_key_variable(text: &str, name: Range<usize>, words: &[&str]) -> bool {
    matches!(words, [_, .., "KEY"])
        && text[name.end..].starts_with(['=', ':'])
        && is_setting_name(text, name)
        && !words.iter().any(|word| is_listed(NON_SECRET_KEY_WORDS, word))
}

/// Locates the value after `requirepass` or `masterauth` in `redis.conf`.
fn parse_redis_directive(text: &str, name: Range<usize>) -> Option<ValueStart> {
    let is_directive = text[name.end..].starts_with(' ') && matches!(&text[name.clone()], "requirepass" | "masterauth");
    let offset = is_directive.then_some(name.end + 1)?;
    parse_opening_quote(text, offset).or(Some(ValueStart { offset, quote: None }))
}

/// Locates the YAML list item after the item that holds the flag `name`, as in `- --password`.
fn parse_next_list_item(text: &str, name: Range<usize>) -> Option<ValueStart> {
    if !text[name.clone()].starts_with('-') {
        return None;
    }
    let (line_suffix, next_line) = get_following(text, name.end, MAX_NAME_BYTES).split_once('\n')?;
    let item = next_line.trim_start().strip_prefix("- ")?;
    let ends_item = line_suffix.trim_matches(['"', '\'', ' ', '\r']).is_empty();
    let is_flag = item.trim_start_matches(['"', '\'']).starts_with('-');
    let offset = text.substr_range(item).filter(|_| ends_item && !is_flag)?.start;
    parse_opening_quote(text, offset).or(Some(ValueStart { offset, quote: None }))
}

/// Returns the range and class of the value of `name` at `start`. With `requires_random`, only a random value counts.
fn read_assigned_value(
    text: &str,
    name: Range<usize>,
    start: ValueStart,
    requires_random: bool,
) -> Option<(Range<usize>, SecretClass)> {
    let ValueStart { offset, quote } = start;
    let classify = |end: usize| {
        let literal = &text[offset..end];
        value::classify_value(literal).filter(|_| !requires_random || value::is_random(literal))
    };
    if let Some(quote) = quote {
        let end = find_run_end(text, offset, MAX_VALUE_BYTES, |byte| byte != quote && byte != b'\n');
        return Some((offset..end, classify(end)?));
    }

    // In `.env` and `.properties` files, the value is the rest of the line. In a URL, it ends at an `&`.
    let operator = text.get(name.end..offset).unwrap_or_default();
    let is_whole_line = operator == "=" && is_setting_name(text, name);
    let find_end = |terminators: &[u8]| {
        find_run_end(text, offset, MAX_VALUE_BYTES, |byte| byte.is_ascii_graphic() && !terminators.contains(&byte))
    };
    let parameter_end = find_end(b"\"'`;,\\&");
    let value_end = if is_whole_line { find_end(b"\"'`;,\\") } else { parameter_end };
    let classify_unquoted = |end: usize| classify(end).filter(|_| !is_code(text, offset..end, operator, is_whole_line));
    let class = classify_unquoted(value_end).or_else(|| classify_unquoted(parameter_end))?;
    Some((offset..value_end, class))
}

/// Removes a number or an environment suffix from `name`, as in `password2` and `API_KEY_PROD`.
pub fn strip_variant(name: &str) -> &str {
    let name = name.trim_end_matches(|character: char| character.is_ascii_digit() || matches!(character, '_' | '-'));
    let strip_suffix = |variant: &str| {
        let (stem, suffix) = name.split_at_checked(name.len().checked_sub(variant.len())?)?;
        suffix.eq_ignore_ascii_case(variant).then_some(stem)
    };
    VARIANT_SUFFIXES.split(' ').find_map(strip_suffix).unwrap_or(name)
}

/// Locates a value that follows `name` without an operator: in XML, a Dockerfile, a command line or SQL.
fn parse_juxtaposition(text: &str, name: Range<usize>) -> Option<ValueStart> {
    let before = &text[..name.start];
    let after = &text[name.end..];
    let offset = name.end + 1;
    if before.ends_with('<') && after.starts_with('>') {
        Some(ValueStart { offset, quote: Some(b'<') })
    } else if after.starts_with(' ') && (before.ends_with("ENV ") || text[name.start..].starts_with('-')) {
        parse_opening_quote(text, offset)
            .or(Some(ValueStart { offset, quote: None }))
            .filter(|_| !after.starts_with(" -"))
    } else if &text[name] == "PASSWORD" && after.starts_with(" '") {
        parse_opening_quote(text, offset)
    } else {
        None
    }
}

/// Reads the password after SQL's `IDENTIFIED BY '`.
pub fn read_sql_password(text: &str, cue: Range<usize>) -> Option<Secret> {
    let value = cue.end..find_run_end(text, cue.end, MAX_VALUE_BYTES, |byte| byte != b'\'' && byte != b'\n');
    Some(Secret { kind: "password", class: value::classify_value(&text[value.clone()])?, value })
}

/// Reads the password in `curl -u user:password`.
pub fn read_curl_password(text: &str, cue: Range<usize>) -> Option<Secret> {
    let command = &text[text.floor_char_boundary(cue.start.saturating_sub(200))..cue.start];
    let start = find_run_end(text, cue.end, 1, |byte| b"\"'".contains(&byte));
    let end = find_run_end(text, start, 200, |byte| byte.is_ascii_graphic() && !b"\"'`".contains(&byte));
    let (user, password) = text[start..end].split_once(':').filter(|_| command.contains("curl "))?;
    Some(Secret { kind: "password", class: value::classify_value(password)?, value: start + user.len() + 1..end })
}

/// True if `name` starts its line and is upper case or dotted, as in `.env` and `.properties` files.
fn is_setting_name(text: &str, name: Range<usize>) -> bool {
    let before = &text[text.floor_char_boundary(name.start.saturating_sub(MAX_NAME_BYTES))..name.start];
    let lead = before.rsplit('\n').next().unwrap_or_default().trim();
    let name = &text[name];
    ["", "export", "-", "ENV"].contains(&lead) && (name.contains('.') || !name.contains(char::is_lowercase))
}

/// True if the unquoted `value` after `operator` is more likely an expression than a literal.
fn is_code(text: &str, value: Range<usize>, operator: &str, is_whole_line: bool) -> bool {
    let end = value.end;
    let literal = &text[value];
    let could_be_name = literal.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.?!:*@".contains(&byte));
    let is_setting = operator == "=" && !text[end..].starts_with(',') && !literal.contains(['.', '_']);
    literal.contains(['(', ')', '[', ']', '<', '>', '{', '}'])
        || literal.starts_with(['@', '*', '!', ':'])
        || could_be_name && literal.contains('.') && !(is_whole_line && value::is_random(literal))
        || could_be_name && !value::is_generated(literal) && !is_setting && !literal.trim_end_matches('!').contains('@')
}

/// Reads the token after `Bearer`, `Basic` or `Token`.
pub fn read_authorization(text: &str, cue: Range<usize>) -> Option<Secret> {
    let end = find_run_end(text, cue.end, MAX_VALUE_BYTES, |byte| is_word_byte(byte) || b".+/=~".contains(&byte));
    let token = &text[cue.end..end];
    let is_credential = token.len() >= 20 && value::is_random(token) && !value::is_placeholder(token);
    is_credential.then_some(Secret {
        kind: "authorization header",
        value: cue.end..end,
        class: SecretClass::Contextual,
    })
}
