//! Finds credentials in text, for masking and for the secrets check.
//!
//! One Aho-Corasick search finds cues (keywords and token prefixes), and a parser for each cue reads the value.
//! No regular expression is compiled.

mod assigned;
mod ciphertext;
mod context;
mod dsn;
mod formats;
mod pairs;
mod sensitive;
mod value;
mod value_start;

use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};

pub(crate) use ciphertext::is_sealed_value;
pub(crate) use context::{find_parent_line, is_listed, measure_indent};
pub(crate) use formats::GOOGLE_API_KEY;
use sensitive::FileFormat;
pub(crate) use value::{is_generated, is_random};

/// The kind and location of a credential. It does not hold the value.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Secret {
    /// The display name, such as `GitHub token`.
    pub kind: &'static str,
    /// The byte range of the value.
    pub value: Range<usize>,
    pub class: SecretClass,
}

/// The evidence that a value is a secret.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SecretClass {
    /// The value has a provider's token format.
    ProviderFormat,
    PrivateKey,
    /// The value is in a credential's position and looks like a credential.
    Contextual,
    /// The value is in a credential's position but may be a local default. It is masked and does not block.
    Possible,
    /// The value may be sensitive. It is masked and never reported.
    MaskOnly,
}

/// Reads the secret that belongs to the cue at the given range.
type SecretReader = fn(&str, Range<usize>) -> Option<Secret>;

const READERS: &[(&str, SecretReader)] = &[
    ("private key", formats::read_private_key),
    ("://", formats::read_url_password),
    ("@tcp(", dsn::read_mysql_password),
    ("@unix(", dsn::read_mysql_password),
    ("jdbc:oracle:", dsn::read_oracle_password),
    ("eyJ", formats::read_json_web_token),
    ("bearer ", assigned::read_authorization),
    ("basic ", assigned::read_authorization),
    ("\"token ", assigned::read_authorization),
    ("'token ", assigned::read_authorization),
    ("ion: token ", assigned::read_authorization),
    ("identified by '", assigned::read_sql_password),
    (" -u ", assigned::read_curl_password),
    (" --user ", assigned::read_curl_password),
    ("auth", assigned::read_named_credential),
    ("pass", assigned::read_named_credential),
    ("pw", assigned::read_named_credential),
    ("secret", assigned::read_named_credential),
    ("token", assigned::read_named_credential),
    ("key", assigned::read_named_credential),
];

static CUES: LazyLock<AhoCorasick> = LazyLock::new(|| {
    let cues = READERS.iter().map(|(cue, _)| *cue).chain(formats::TOKEN_FORMATS.iter().map(|format| format.prefix));
    build_cue_search(cues)
});

fn build_cue_search<'a>(cues: impl IntoIterator<Item = &'a str>) -> AhoCorasick {
    let mut search = AhoCorasick::builder();
    search.ascii_case_insensitive(true).match_kind(MatchKind::LeftmostLongest).kind(Some(AhoCorasickKind::DFA));
    search.build(cues).expect("the cues are few and short")
}

/// Like [`find_secrets`], for the contents of the file at `path`.
pub fn find_in_file(path: &str, text: &str) -> Vec<Secret> {
    let mut secrets = find_in_format(text, FileFormat::from_path(path));
    secrets.extend(sensitive::read_secret_file(path, text).and_then(|value| create_mask_only_secret(text, value)));
    secrets
}

/// Returns the reportable secrets, ordered and disjoint, followed by [`SecretClass::MaskOnly`] values that may
/// overlap them.
pub fn find_secrets(text: &str) -> Vec<Secret> {
    find_in_format(text, FileFormat::Unknown)
}

fn find_in_format(text: &str, format: FileFormat) -> Vec<Secret> {
    let mut secrets = find_credentials(text);
    let sensitive = sensitive::find_sensitive_values(text, format);
    for secret in sensitive.command_passwords.into_iter().filter_map(|value| create_command_secret(text, value)) {
        let index = secrets.partition_point(|other| other.value.end <= secret.value.start);
        if secrets.get(index).is_none_or(|next| secret.value.end <= next.value.start) {
            secrets.insert(index, secret);
        }
    }
    secrets.extend(sensitive.values.into_iter().filter_map(|value| create_mask_only_secret(text, value)));
    secrets
}

/// Returns a reportable secret if `password`, a slice of `text`, is random. A short flag alone is weak evidence.
fn create_command_secret(text: &str, password: &str) -> Option<Secret> {
    let class = value::classify_value(password).filter(|_| is_generated(password))?;
    Some(Secret { kind: "password in a command", value: text.substr_range(password)?.into(), class })
}

/// `value` must be a slice of `text`.
fn create_mask_only_secret(text: &str, value: &str) -> Option<Secret> {
    Some(Secret { kind: "sensitive value", value: text.substr_range(value)?.into(), class: SecretClass::MaskOnly })
}

/// Returns the credentials in `text`, ordered and disjoint. Placeholders are excluded.
fn find_credentials(text: &str) -> Vec<Secret> {
    let mut secrets: Vec<Secret> = Vec::new();
    for cue in CUES.find_iter(text) {
        let previous = secrets.last().filter(|previous| cue.start() < previous.value.end);
        let secret = match READERS.get(cue.pattern().as_usize()) {
            Some(_) if previous.is_some_and(|previous| previous.value.start <= cue.start()) => None,
            Some((_, read)) => read(text, cue.range()),
            None if previous.is_some_and(|previous| {
                matches!(previous.class, SecretClass::ProviderFormat | SecretClass::PrivateKey)
            }) =>
            {
                None
            }
            None => formats::TOKEN_FORMATS[cue.pattern().as_usize() - READERS.len()].read_token(text, cue.start()),
        };
        let Some(mut secret) = secret else { continue };
        // Overlapping secrets merge into one range, and a provider format takes precedence over context.
        while let Some(previous) = secrets.pop_if(|previous| secret.value.start < previous.value.end) {
            let value = previous.value.start.min(secret.value.start)..previous.value.end.max(secret.value.end);
            let has_precedence = secret.class == SecretClass::ProviderFormat || previous.class == SecretClass::MaskOnly;
            secret = Secret { value, ..if has_precedence { secret } else { previous } };
        }
        secrets.push(secret);
    }
    secrets
}

/// Returns the end of the run of bytes from `start` that satisfy `predicate`. `max_bytes` prevents quadratic time.
fn find_run_end(text: &str, start: usize, max_bytes: usize, predicate: impl Fn(u8) -> bool) -> usize {
    let length = text.as_bytes()[start..].iter().take(max_bytes).take_while(|byte| predicate(**byte)).count();
    text.floor_char_boundary(start + length)
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-')
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// Builds the value at run time, so that the source contains no token.
    fn generate_token(length: usize) -> String {
        (0..length).map(|index| char::from(b"q7Rk2WzT9mBv4HdX8cLp3YfN6gJs5"[index * 7 % 29])).collect()
    }

    fn list_credentials(text: &str) -> Vec<(SecretClass, &str)> {
        find_credentials(text).into_iter().map(|secret| (secret.class, &text[secret.value])).collect()
    }

    #[test]
    fn every_provider_format_is_found_once() {
        for format in formats::TOKEN_FORMATS {
            let token = format!("{}{}", format.prefix, generate_token(format.length.start).to_uppercase());
            assert_eq!(
                list_credentials(&format!("token = '{token}'")),
                [(SecretClass::ProviderFormat, token.as_str())]
            );
        }
    }

    #[test]
    fn credentials_are_found_by_their_context() {
        let value = generate_token(14);
        for line in [
            "DB_PASSWORD = \"@\"",
            "const apiKey: string = '@';",
            "{\"client_secret\": \"@\"}",
            "config['SECRET_KEY'] = b'@'",
            ":password => '@'",
            "token := `@`",
            "source.setPassword(\"@\");",
            "export API_TOKEN=@",
            "  password: @ # production",
            "Server=db;Password=@;Encrypt=true",
            "os.environ.get('DB_PASSWORD', '@')",
            "process.env.JWT_SECRET || '@'",
            "const apiKey =\n  '@';",
            "SECRET_KEY = (\n    '@'\n)",
            "API_KEY_PROD = '@'",
            "password_2 = '@'",
            "<password>@</password>",
            "<add key=\"ApiKey\" value=\"@\" />",
            "- name: DB_PASSWORD\n  value: @",
            "- value: @\n  name: DB_PASSWORD",
            "{\"key\": \"DB_PASSWORD\", \"value\": \"@\"}",
            "{\"value\": \"@\", \"name\": \"DB_PASSWORD\"}",
            "{\"Name\": \"DB_PASSWORD\", \"Type\": \"String\", \"Value\": \"@\"}",
            "{\n  \"ParameterKey\": \"DbPassword\",\n  \"ParameterValue\": \"@\"\n}",
            "<name>db.password</name>\n<value>@</value>",
            "<entry key=\"db.password\">@</entry>",
            "<key>ApiKey</key>\n<string>@</string>",
            "variable \"db_password\" {\n  type = string\n  default = \"@\"\n}",
            "define('DB_PASSWORD', '@');",
            "ENV DB_PASSWORD @",
            "psql --password @ orders",
            "curl -s -u deploy:@ https://ci.corp.net",
            "CREATE ROLE app WITH PASSWORD '@';",
            "CREATE USER app IDENTIFIED BY '@';",
            "//registry.corp.net/:_authToken=@",
            "{\"auth\": \"@\"}",
            "var jwtSecret = []byte(\"@\")",
            "let password = String::from(\"@\");",
            "settings.put(\"password\", \"@\");",
        ] {
            assert_eq!(
                list_credentials(&line.replace('@', &value)),
                [(SecretClass::Contextual, value.as_str())],
                "{line}"
            );
        }
        assert_eq!(
            list_credentials(&format!("postgres://app:{value}@db.corp.net/app")),
            [(SecretClass::Contextual, value.as_str())]
        );
        assert_eq!(
            list_credentials(&format!("postgres://app:{value}@localhost/app")),
            [(SecretClass::Possible, value.as_str())]
        );
    }

    #[test]
    fn a_secret_with_punctuation_is_found_in_full() {
        let start = generate_token(9);
        let end = generate_token(30).to_lowercase();
        for (line, value) in [
            ("DB_PASSWORD=@", format!("{start}&{end}")),
            ("export DB_PASSWORD=@", format!("{end}&4Hd(X8p")),
            ("  - API_TOKEN=@", format!("{end}&mode=test")),
            ("spring.datasource.password=@", format!("{start}.{end}")),
            ("SECRET_KEY = '@'", format!("{start}$({end}%s)")),
            ("SECRET_KEY = '@'", format!("${start}{end}")),
            ("{'Authorization': 'Token @'}", end.clone()),
        ] {
            assert_eq!(
                list_credentials(&line.replace('@', &value)),
                [(SecretClass::Contextual, value.as_str())],
                "{line}"
            );
        }
    }

    #[test]
    fn a_public_key_and_a_value_that_repeats_its_name_are_only_possible_secrets() {
        for line in
            [format!("stripeApiKey = 'pk_live_{}'", generate_token(24)), "resetPassword: 'ResetPasswordV2'".into()]
        {
            assert_eq!(list_credentials(&line)[0].0, SecretClass::Possible, "{line}");
        }
    }

    #[test]
    fn a_private_key_is_found_in_a_file_and_in_a_string() {
        for line_end in ["\n", "\\n"] {
            let body = [generate_token(64), generate_token(64), generate_token(12)].join(line_end);
            let key = format!("-----BEGIN RSA {0}-----{line_end}{body}{line_end}-----END RSA {0}-----", "PRIVATE KEY");
            assert_eq!(list_credentials(&key), [(SecretClass::PrivateKey, body.as_str())]);
        }
    }

    #[test]
    fn placeholders_and_references_are_not_secrets() {
        for line in [
            "password = 'changeme123'",
            "API_KEY=your-api-key-here",
            "token = \"${GITHUB_TOKEN}\"",
            "secret: ${{ secrets.DEPLOY_2 }}",
            "password = request.form['password1']",
            "password = password1",
            &format!("- name: DB_PASSWORD\n- name: BUILD\n  value: {}", generate_token(14)),
            &format!("- name: BUILD\n  value: {}\n- name: DB_PASSWORD", generate_token(14)),
            &format!("[{{\"name\": \"DB_PASSWORD\"}}, {{\"value\": \"{}\"}}]", generate_token(14)),
            "CLIENT_SECRET: $AUTH0_M2M_E2E_PRODUCTION_CLIENT_SECRET",
            "password: \"$(K8S_E2E_S3_REGISTRY_PUSH_PASSWORD)\"",
            "password=cfg.auth0.oauth2ClientB2cPassword",
            "login(user, password=password1)",
            "TOKEN = 'x-auth-token'",
            "\"label.password\": \"Wachtwoord\"",
            "password_field = 'id_password1'",
            "cache_key = 'v2Users9Qx7LmA'",
            "Token: '#a1b2c3'",
            "\"jsonwebtoken\": \"9.0.0-beta.1\"",
            "auth: 'oauth2'",
            "jsonwebtoken: \"npm:^9.0.2\"",
            "get '/reset_password' => 'login#reset_password'",
            "print(\"Next token: \"+reply.Next2+\".\")",
            "docker run -u 1000:1000abc image",
            "login --password --interactive1",
            &format!("token = '0x{}'", "a1b2c3d4e5".repeat(4)),
            "tokenizer = 'bert-base-v2.1A'",
            "postgres://user:password@db.corp.net/app",
            "if line == '-----BEGIN PRIVATE KEY-----':",
            &format!("ghp_{}", "x".repeat(36)),
            &format!("AKIA{}EXAMPLE", generate_token(9).to_uppercase()),
        ] {
            assert_eq!(list_credentials(line), [], "{line}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn ranges_are_ordered_and_on_character_boundaries(text in "(password|://|eyJ|Bearer |ghp_|é|name|value|mysql -p|@tcp\\(|jdbc:oracle:|\\$\\{|- --|[/{}]|auth|<<|[=:'\"@ \n.|(,<>\\\\]|[a-zA-Z0-9]{9}){0,30}") {
            let secrets = find_secrets(&text);
            prop_assert!(secrets.iter().all(|secret| text.get(secret.value.clone()).is_some()));
            let reportable = secrets.iter().filter(|secret| secret.class != SecretClass::MaskOnly);
            prop_assert!(reportable.is_sorted_by(|left, right| left.value.end <= right.value.start));
        }
    }
}
