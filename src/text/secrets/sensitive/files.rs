//! Files that exist to hold credentials: `.netrc`, `.pgpass`, `.htpasswd`, and files with one secret each.

use super::super::context::{is_listed, read_literal};
use super::super::value::{is_possible_password, is_random, split_words};

const HASH_PREFIXES: &[&str] =
    &["$apr1$", "$2a$", "$2b$", "$2y$", "$1$", "$5$", "$6$", "$y$", "$argon2", "{SHA}", "{SSHA}"];
const SECRET_FILE_WORDS: &str = "password passwd pass passphrase secret secrets token key apikey";

/// What a path says about unquoted values.
#[derive(Clone, Copy, PartialEq)]
pub enum FileFormat {
    /// YAML, INI, properties or `.env`, where an unquoted value is a literal.
    Configuration,
    Unknown,
}

impl FileFormat {
    pub fn from_path(path: &str) -> Self {
        const EXTENSIONS: &str = "yml yaml ini cfg cnf conf properties env pypirc npmrc";
        let name = path.rsplit('/').next().unwrap_or(path);
        let extension = name.rsplit('.').find(|part| !is_listed("example sample template dist tpl j2 erb", part));
        let is_configuration = name.starts_with(".env.")
            || name.contains('.') && extension.is_some_and(|extension| is_listed(EXTENSIONS, extension));
        if is_configuration { Self::Configuration } else { Self::Unknown }
    }
}

/// Returns the passwords and password hashes in lines that have the syntax of a credential file.
pub fn read_credential_records(text: &str) -> Vec<&str> {
    let mut values = Vec::new();
    let mut is_in_netrc_entry = false;
    for line in text.lines().map(str::trim_ascii) {
        let keyword = line.split([' ', '\t']).next().unwrap_or(line);
        is_in_netrc_entry = match keyword {
            "machine" | "default" => true,
            "login" | "user" | "account" | "password" | "port" | "" | "#" => is_in_netrc_entry,
            _ => false,
        };
        if is_in_netrc_entry || line.contains("\"machine ") || line.contains("'machine ") {
            values.extend(read_netrc_password(line));
        } else if keyword.contains(':') {
            values.extend(read_pgpass_password(line).or_else(|| read_password_hash(line)));
        }
    }
    values
}

fn read_netrc_password(line: &str) -> Option<&str> {
    let keyword = line.split_ascii_whitespace().find(|word| *word == "password")?;
    let rest = line[line.substr_range(keyword)?.end..].trim_start();
    let password = read_literal(rest).or_else(|| rest.split_ascii_whitespace().next())?;
    Some(password.trim_end_matches(['"', '\''])).filter(|password| is_possible_password(password))
}

/// Reads `host:port:database:user:password`.
fn read_pgpass_password(line: &str) -> Option<&str> {
    let mut fields = line.splitn(5, ':');
    let [host, port, database, user, password] = [(); 5].map(|()| fields.next().unwrap_or_default());
    let is_name = |field: &str| {
        field.contains(|character: char| character.is_alphabetic() || character == '*')
            && !field.contains([' ', '/', '"'])
    };
    let has_port = port == "*" || port.len() >= 4 && port.parse::<u16>().is_ok();
    let has_connection_fields = has_port && !host.is_empty() && is_name(database) && is_name(user);
    (has_connection_fields && is_possible_password(password)).then_some(password)
}

/// Reads `user:hash`, as in `.htpasswd` and `/etc/shadow`.
fn read_password_hash(line: &str) -> Option<&str> {
    let hash = line.split(':').nth(1)?;
    let is_des_crypt = hash.len() == 13 && !hash.contains(' ') && is_random(hash);
    (is_des_crypt || HASH_PREFIXES.iter().any(|prefix| hash.starts_with(prefix))).then_some(hash)
}

/// Returns the only line of a file such as `secrets/db_password.txt` or `master.key`, where nothing but `path` names it.
pub fn read_secret_file<'a>(path: &str, text: &'a str) -> Option<&'a str> {
    let value = text.trim();
    if value.contains('\n') {
        return None;
    }
    let (directory, name) = path.rsplit_once('/').unwrap_or(("", path));
    let extension = name.trim_start_matches('.').rsplit_once('.').map_or("txt", |(_, extension)| extension);
    let is_plain_text = extension == "txt" || is_listed(SECRET_FILE_WORDS, extension);
    let is_named =
        directory.ends_with("secrets") || split_words(name).iter().any(|word| is_listed(SECRET_FILE_WORDS, word));
    let is_token =
        !value.contains([' ', '.']) && is_random(value) && !value.bytes().all(|byte| byte.is_ascii_hexdigit());
    Some(value).filter(|value| is_plain_text && (is_named || is_token) && is_possible_password(value))
}
