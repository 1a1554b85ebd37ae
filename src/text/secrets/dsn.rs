//! Finds passwords in data source names that are not URLs.

use std::ops::Range;

use super::context::{get_following, get_line_prefix};
use super::formats::is_local_host;
use super::value::{classify_value, is_possible_password};
use super::{Secret, SecretClass};

const MAX_DSN_BYTES: usize = 300;
const DELIMITERS: [char; 5] = ['"', '\'', '`', ' ', '\n'];

/// Reads the password in Go's `user:password@tcp(host)/database`. `cue` is the `@tcp(`.
pub fn read_mysql_password(text: &str, cue: Range<usize>) -> Option<Secret> {
    let account = get_line_prefix(text, cue.start).rsplit(DELIMITERS).next()?;
    let (user, password) = account.rsplit("://").next()?.split_once(':')?;
    create_secret(text, user, password, get_following(text, cue.end, MAX_DSN_BYTES))
}

/// Reads the password in `jdbc:oracle:thin:user/password@host`. `cue` is the `jdbc:oracle:`.
pub fn read_oracle_password(text: &str, cue: Range<usize>) -> Option<Secret> {
    let dsn = get_following(text, cue.end, MAX_DSN_BYTES).split(DELIMITERS).next()?;
    let (account, address) = dsn.split_once(':')?.1.rsplit_once('@')?;
    let (user, password) = account.split_once('/')?;
    create_secret(text, user, password, address.trim_start_matches('/'))
}

/// `password` must be a slice of `text`, and `address` must start with the host.
fn create_secret(text: &str, user: &str, password: &str, address: &str) -> Option<Secret> {
    let host = address.split([':', ')', '/']).next()?;
    let class = match classify_value(password) {
        _ if password == user => return None,
        Some(_) if is_local_host(host) => SecretClass::Possible,
        Some(class) => class,
        None => is_possible_password(password).then_some(SecretClass::MaskOnly)?,
    };
    Some(Secret { kind: "password in a connection string", value: text.substr_range(password)?.into(), class })
}
