//! Credentials that are identified by position: in a command line, a call, a URL, a header or an SQL statement.

use std::ops::Range;

use super::super::context::{get_following, get_line_prefix, get_line_suffix, is_listed, read_literal};
use super::super::value::{is_identifier, is_possible_password};
use super::super::value_start::CONVERSION_CALLS;
use super::super::{find_run_end, is_word_byte};

const MAX_ARGUMENT_BYTES: usize = 500;

/// How a command takes a password.
#[derive(Clone, Copy)]
enum PasswordSyntax {
    /// `-pVALUE` only: after a space comes another argument.
    Attached(&'static str),
    /// `-p VALUE` or `-pVALUE`.
    Flag(&'static str),
    /// `-u user:VALUE`.
    Account(&'static str),
    LastArgument,
    /// `echo VALUE | command`.
    StandardInput,
}

/// Command names, separated by `|`. A name also matches as a prefix, so `mysql` covers `mysqldump`.
const COMMANDS: &[(&str, PasswordSyntax)] = &[
    ("mysql|mariadb|7z|unrar", PasswordSyntax::Attached("-p")),
    ("sshpass|mongo|docker login|podman login|registry login|az login|oc login|cqlsh", PasswordSyntax::Flag("-p")),
    ("redis-cli|valkey-cli", PasswordSyntax::Flag("-a")),
    ("sqlcmd|zip |unzip |mosquitto_|ipmitool", PasswordSyntax::Flag("-P")),
    ("ldapsearch|ldapadd|ldapmodify", PasswordSyntax::Flag("-w")),
    ("openssl", PasswordSyntax::Attached("pass:")),
    ("ConvertTo-SecureString", PasswordSyntax::Flag("ConvertTo-SecureString -String")),
    ("curl|smbclient", PasswordSyntax::Account("-u -U --user --proxy-user")),
    ("htpasswd -|rabbitmqctl add_user", PasswordSyntax::LastArgument),
    ("echo |printf ", PasswordSyntax::StandardInput),
];

/// Suffixes of the functions and options that take a user name and then a password.
const CREDENTIAL_CALLS: &str = "auth login credential credentials authentication authenticationtoken authenticate \
    getconnection connect pdo mysqli sequelize password";

pub fn list_command_cues() -> impl Iterator<Item = &'static str> {
    COMMANDS.iter().flat_map(|(names, _)| names.split('|'))
}

pub fn read_command(text: &str, cue: Range<usize>) -> Vec<&str> {
    let is_command = |names: &str| names.split('|').any(|name| name == &text[cue.clone()]);
    let starts_word = !text[..cue.start].ends_with(char::is_alphanumeric);
    let Some((_, syntax)) = COMMANDS.iter().find(|(names, _)| starts_word && is_command(names)) else {
        return Vec::new();
    };
    let (words, rest) = split_command(get_following(text, cue.start, MAX_ARGUMENT_BYTES));
    // `sshpass -p` and `mysql -p` come once; a later `-p` belongs to another program.
    let find_option = |flags: &str, allows_space: bool| {
        words.iter().enumerate().find_map(|(index, word)| {
            let attached = flags.split(' ').find_map(|flag| word.strip_prefix(flag))?;
            let separate = words[index + 1..].iter().find(|word| allows_space && **word != "-String");
            if attached.is_empty() { separate.copied() } else { Some(attached.trim_start_matches('=')) }
        })
    };

    let password = match *syntax {
        PasswordSyntax::Attached(flag) => find_option(flag, false).filter(|value| !is_port_mapping(value)),
        PasswordSyntax::Flag(flag) => find_option(flag, true).filter(|value| !is_port_mapping(value)),
        PasswordSyntax::Account(flags) => find_option(flags, true).and_then(|account| {
            let (user, password) = account.split_once([':', '%'])?;
            Some(if password.is_empty() { user } else { password })
        }),
        PasswordSyntax::LastArgument => {
            let takes_password =
                words.iter().any(|word| *word == "add_user" || word.starts_with('-') && word.contains('b'));
            words.last().copied().filter(|_| takes_password)
        }
        PasswordSyntax::StandardInput => {
            let consumer = get_line_suffix(rest, 0);
            let is_password_input =
                ["-stdin", "passwd", "sudo -S", "secret create"].iter().any(|name| consumer.contains(name));
            words.last().copied().filter(|_| consumer.starts_with('|') && is_password_input)
        }
    };

    let password = password.map(|value| read_literal(value).unwrap_or(value.trim_end_matches(['"', '\''])));
    Vec::from_iter(password.filter(|value| !value.starts_with('-') && is_possible_password(value)))
}

fn is_port_mapping(value: &str) -> bool {
    value.contains(':') && value.bytes().all(|byte| byte.is_ascii_digit() || b":.".contains(&byte))
}

/// Splits one shell command into words, also where it is written as a list of strings. Returns the text after it too.
fn split_command(mut text: &str) -> (Vec<&str>, &str) {
    let mut words = Vec::new();
    loop {
        text = text.trim_start_matches([' ', '\t', ',']);
        if let Some(continued) = text.strip_prefix("\\\n") {
            text = continued;
            continue;
        }
        if text.is_empty() || text.starts_with(['\n', '\r', '|', '&', ';', '>', '<', '#', ']', ')']) {
            return (words, text);
        }
        if let Some(literal) = read_literal(text) {
            words.push(literal);
            text = &text[literal.len() + 2..];
            continue;
        }
        let mut length = text.find([' ', '\t', '\r', '\n', '"', '\'', '`']).unwrap_or(text.len());
        let quoted_part = read_literal(&text[length..]).filter(|literal| !literal.starts_with([',', ' ', ')']));
        length += quoted_part.map_or(0, |literal| literal.len() + 2);
        words.push(&text[..length]);
        text = &text[length..];
        // A quote that opens no literal closes the string that holds the command.
        text = text.strip_prefix(['"', '\'', '`']).unwrap_or(text);
    }
}

/// Reads the string literals after the first argument in `login("user", "password")` or `auth=("user", "password")`.
pub fn read_call_arguments(text: &str, name: Range<usize>) -> Vec<&str> {
    let Some(mut rest) = find_argument_list(text, name.clone()) else { return Vec::new() };
    let callee = text[name].to_ascii_lowercase();
    if callee.ends_with("oauth") || !CREDENTIAL_CALLS.split(' ').any(|suffix| callee.ends_with(suffix)) {
        return Vec::new();
    }

    let mut literals = Vec::new();
    let mut depth = 0;
    let mut argument_index = 0;
    let mut starts_argument = true;
    while let Some(character) = rest.chars().next() {
        if starts_argument && let Some(argument) = CONVERSION_CALLS.iter().find_map(|call| rest.strip_prefix(call)) {
            depth += 1;
            rest = argument;
            continue;
        }
        let literal = read_literal(rest);
        match character {
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' if depth == 0 => break,
            ')' | ']' | '}' => depth -= 1,
            ',' if depth == 0 => argument_index += 1,
            _ => literals.extend(literal.filter(|_| starts_argument && argument_index > 0)),
        }
        starts_argument = depth == 0 && character == ',' || starts_argument && character.is_whitespace();
        rest = &rest[literal.map_or(character.len_utf8(), |literal| literal.len() + 2)..];
    }

    literals.retain(|value| value.split('.').count() < 3 || !value.split('.').all(is_identifier));
    // With two arguments, `connect` takes a signal, a port or a database name.
    literals.retain(|value| is_possible_password(value) && (argument_index > 1 || !callee.ends_with("connect")));
    literals
}

/// Returns the text from the first argument of the function, constructor or option `name`.
fn find_argument_list(text: &str, name: Range<usize>) -> Option<&str> {
    let following = get_following(text, name.end, MAX_ARGUMENT_BYTES);
    let after_callee = ["::new", ".new"].iter().find_map(|method| following.strip_prefix(method)).unwrap_or(following);
    let after_operator = after_callee.trim_start_matches(['"', '\'', ' ', '=', ':', '>']);
    after_operator.strip_prefix(['(', '[']).or_else(|| {
        // Ruby omits the parentheses. A bare word before the arguments is more likely prose.
        let is_method = text[name].contains(['.', '_']);
        let arguments = after_callee.strip_prefix(' ').filter(|_| is_method)?.lines().next()?;
        let (first_argument, _) = arguments.split_once(',')?;
        let is_operand = !first_argument.contains(' ') && !first_argument.starts_with(['=', ':']);
        (is_operand || read_literal(first_argument).is_some()).then_some(arguments)
    })
}

/// Reads the password in `scheme://user:password@host`, which may hold reserved characters.
pub fn read_url_credential(text: &str, cue: Range<usize>) -> Vec<&str> {
    let url = get_following(text, cue.end, 300).split([' ', '\n', '"', '\'', '`', '<']).next().unwrap_or_default();
    let read_password = || {
        let (user, rest) = url.split_once(':').filter(|(user, _)| !user.contains(['/', '[']))?;
        let (password, _) = rest.rsplit_once('@')?;
        let is_port = password.split_once(['/', '?']).is_some_and(|(port, _)| port.parse::<u16>().is_ok());
        Some(password).filter(|password| !is_port && *password != user && is_possible_password(password))
    };
    Vec::from_iter(read_password())
}

/// Reads the value of an `Authorization` or `Cookie` header.
pub fn read_header(text: &str, cue: Range<usize>) -> Vec<&str> {
    let suffix = get_line_suffix(text, cue.end);
    let field = suffix.trim_start_matches(['"', '\'', '`', ']', ':', '=', '>', ',', ' ']);
    let separator = &suffix[..suffix.len() - field.len()];
    let (scheme, after_scheme) = field.split_once(' ').unwrap_or_default();
    let has_scheme = is_listed("Basic Bearer Token Bot ApiKey Api-Key Key Negotiate NTLM SSWS", scheme);
    let credential = if has_scheme { after_scheme } else { field };
    let end = find_run_end(credential, 0, MAX_ARGUMENT_BYTES, |byte| is_word_byte(byte) || b"+/=.~:%".contains(&byte));
    let value = &credential[..end];

    let is_quoted = separator.trim_end().ends_with(['"', '\''])
        || get_line_prefix(text, cue.start).ends_with(['"', '\'']) && separator == ": ";
    let is_opaque = value.contains(|character: char| character.is_ascii_digit() || character == '=');
    let is_literal =
        if has_scheme { is_opaque || value.len() >= 12 } else { is_quoted && is_opaque && !is_identifier(value) };
    let is_header = separator.contains([':', '=', ',']) && value.len() >= 8;
    Vec::from_iter(Some(value).filter(|value| is_header && is_literal && is_possible_password(value)))
}

/// Reads the password in `IDENTIFIED [WITH plugin] BY password`.
pub fn read_sql_password(text: &str, cue: Range<usize>) -> Vec<&str> {
    let (words, _) = split_command(get_following(text, cue.end, 300));
    let keyword_index = words.iter().take(3).position(|word| is_listed("by as", word));
    let password = keyword_index.and_then(|index| words[index + 1..].iter().find(|word| !is_listed("password", word)));
    // In lower case and without quotes, the phrase is prose.
    let is_statement = |word: &&str| {
        &text[cue.clone()] == "IDENTIFIED "
            || text.substr_range(word).is_some_and(|range| text[..range.start].ends_with('\''))
    };
    let password = password.copied().filter(is_statement).map(|word| word.trim_end_matches([';', '"']));
    Vec::from_iter(password.filter(|value| is_possible_password(value)))
}
