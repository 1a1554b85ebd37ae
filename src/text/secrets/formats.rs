//! Finds credentials by their format: provider tokens, private keys, URL passwords and JSON Web Tokens.

use std::ops::Range;

use super::{Secret, SecretClass, find_run_end, is_word_byte, value};

/// The `kind` of a Google API key, which the secrets check treats specially.
pub const GOOGLE_API_KEY: &str = "Google API key";

/// The syntax of one provider's tokens.
pub struct TokenFormat {
    kind: &'static str,
    pub prefix: &'static str,
    /// The allowed lengths of the body, which follows `prefix`.
    pub length: Range<usize>,
    /// The characters allowed in the body besides letters and digits.
    extra_characters: &'static str,
}

const fn define_format(
    kind: &'static str,
    prefix: &'static str,
    length: Range<usize>,
    extra_characters: &'static str,
) -> TokenFormat {
    TokenFormat { kind, prefix, length, extra_characters }
}

pub const TOKEN_FORMATS: &[TokenFormat] = &[
    define_format("1Password token", "ops_eyJ", 100..2000, "-_=+/"),
    define_format("age key", "AGE-SECRET-KEY-1", 58..59, ""),
    define_format("Anthropic key", "sk-ant-", 24..200, "-_"),
    define_format("Atlassian token", "ATATT3", 100..300, "-_="),
    define_format("AWS access key", "AKIA", 16..17, ""),
    define_format("AWS access key", "ASIA", 16..17, ""),
    define_format("Brevo key", "xkeysib-", 81..82, "-"),
    define_format("Buildkite token", "bkua_", 40..60, ""),
    define_format("CircleCI token", "CCIPAT_", 60..70, "_"),
    define_format("Databricks token", "dapi", 32..33, ""),
    define_format("DigitalOcean token", "doo_v1_", 64..65, ""),
    define_format("DigitalOcean token", "dop_v1_", 64..65, ""),
    define_format("Discord webhook", "discord.com/api/webhooks/", 70..120, "-_/"),
    define_format("Docker Hub token", "dckr_pat_", 27..60, "-_"),
    define_format("Doppler token", "dp.pt.", 40..45, ""),
    define_format("Doppler token", "dp.st.", 40..80, "-_."),
    define_format("Figma token", "figd_", 36..60, "-_"),
    define_format("Fly.io token", "fm2_", 100..2000, "+/="),
    define_format("GitHub token", "gho_", 30..256, ""),
    define_format("GitHub token", "ghp_", 30..256, ""),
    define_format("GitHub token", "ghr_", 30..256, ""),
    define_format("GitHub token", "ghs_", 30..256, ""),
    define_format("GitHub token", "ghu_", 30..256, ""),
    define_format("GitHub token", "github_pat_", 40..256, "_"),
    define_format("GitLab token", "gldt-", 20..300, "-_."),
    define_format("GitLab token", "glpat-", 20..300, "-_."),
    define_format("GitLab token", "glptt-", 20..300, "-_."),
    define_format("GitLab token", "glrt-", 20..300, "-_."),
    define_format("Google access token", "ya29.", 60..2000, "-_."),
    define_format(GOOGLE_API_KEY, "AIza", 35..36, "-_"),
    define_format("Google client secret", "GOCSPX-", 28..29, "-_"),
    define_format("Grafana token", "glc_", 32..400, "+/="),
    define_format("Grafana token", "glsa_", 41..42, "_"),
    define_format("Groq key", "gsk_", 52..53, ""),
    define_format("Heroku key", "HRKU-", 36..80, "-_"),
    define_format("Hugging Face token", "hf_", 34..41, ""),
    define_format("Linear key", "lin_api_", 40..41, ""),
    define_format("Netlify token", "nfp_", 36..37, ""),
    define_format("New Relic key", "NRAK-", 27..28, ""),
    define_format("Notion token", "ntn_", 46..47, ""),
    define_format("npm token", "npm_", 36..37, ""),
    define_format("OpenAI key", "sk-", 32..65, ""),
    define_format("OpenAI key", "sk-admin-", 24..256, "-_"),
    define_format("OpenAI key", "sk-proj-", 24..256, "-_"),
    define_format("OpenAI key", "sk-svcacct-", 24..256, "-_"),
    define_format("OpenRouter key", "sk-or-v1-", 64..65, ""),
    define_format("Perplexity key", "pplx-", 48..49, ""),
    define_format("PlanetScale password", "pscale_pw_", 32..65, "-_"),
    define_format("PlanetScale token", "pscale_tkn_", 32..65, "-_"),
    define_format("Postman key", "PMAK-", 59..60, "-"),
    define_format("Pulumi token", "pul-", 40..41, ""),
    define_format("PyPI token", "pypi-AgE", 50..1000, "-_"),
    define_format("Replicate token", "r8_", 37..38, ""),
    define_format("RubyGems key", "rubygems_", 48..49, ""),
    define_format("SendGrid key", "SG.", 66..67, "-_."),
    define_format("Sentry token", "sntrys_", 60..400, "+/=_"),
    define_format("Sentry token", "sntryu_", 64..65, ""),
    define_format("Shopify token", "shpat_", 32..33, ""),
    define_format("Shopify token", "shpss_", 32..33, ""),
    define_format("Slack token", "xapp-", 24..200, "-"),
    define_format("Slack token", "xoxa-", 24..200, "-"),
    define_format("Slack token", "xoxb-", 24..200, "-"),
    define_format("Slack token", "xoxp-", 24..200, "-"),
    define_format("Slack token", "xoxs-", 24..200, "-"),
    define_format("Slack webhook", "hooks.slack.com/services/", 40..80, "/"),
    define_format("SonarQube token", "squ_", 40..41, ""),
    define_format("Square token", "sq0atp-", 22..23, "-_"),
    define_format("Square token", "sq0csp-", 43..44, "-_"),
    define_format("Stripe key", "rk_live_", 20..250, ""),
    define_format("Stripe key", "sk_live_", 20..250, ""),
    define_format("Stripe webhook secret", "whsec_", 32..100, ""),
    define_format("Supabase key", "sb_secret_", 30..60, "-_"),
    define_format("Supabase token", "sbp_", 40..41, ""),
    define_format("Tailscale key", "tskey-", 30..100, "-"),
    define_format("Vault token", "hvs.", 24..300, "-_"),
    define_format("xAI key", "xai-", 80..81, ""),
];

impl TokenFormat {
    /// Reads the token of this format at the offset `start`.
    pub fn read_token(&self, text: &str, start: usize) -> Option<Secret> {
        let body_start = start + self.prefix.len();
        let is_body_byte = |byte: u8| byte.is_ascii_alphanumeric() || self.extra_characters.as_bytes().contains(&byte);
        let end = find_run_end(text, body_start, self.length.end, is_body_byte);
        let body = &text[body_start..end];
        let is_token = text[start..].starts_with(self.prefix)
            && starts_word(text, start)
            && self.length.contains(&body.len())
            && (body.contains(|character: char| character.is_ascii_digit())
                || value::is_random(body)
                || self.prefix == "AKIA");
        // A sample token is often a real one with a few characters changed, so it is still masked.
        let class = if value::is_sample_token(body) { SecretClass::MaskOnly } else { SecretClass::ProviderFormat };
        let is_placeholder = body.contains("EXAMPLE") || body.to_ascii_lowercase().contains("xxxxxxxx");
        (is_token && !is_placeholder).then_some(Secret { kind: self.kind, value: start..end, class })
    }
}

/// True if `start` is not inside a word or a Base64 string. An escape such as `\n` or `%20` counts as a boundary.
fn starts_word(text: &str, start: usize) -> bool {
    match text.as_bytes()[..start] {
        [.., b'\\', _] | [.., b'%', _, _] | [] => true,
        [.., last] => !last.is_ascii_alphanumeric() && last != b'+',
    }
}

/// Reads the PEM body between `BEGIN` and `END`, in any quoting. Without `END`, reads the Base64 lines that follow.
pub fn read_private_key(text: &str, cue: Range<usize>) -> Option<Secret> {
    let preceding = &text[text.floor_char_boundary(cue.start.saturating_sub(24))..cue.start];
    let rest =
        text[cue.end..].trim_start_matches(" BLOCK").strip_prefix("-----").filter(|_| preceding.contains("BEGIN"))?;
    let rest_start = text.len() - rest.len();
    let rest = &rest[..rest.floor_char_boundary(16_000)];
    let (body, is_closed) =
        rest.split_once("-----").map_or((rest, false), |(body, footer)| (body, footer.starts_with("END")));

    let is_base64 = |character: char| character.is_ascii_alphanumeric() || matches!(character, '+' | '/' | '=');
    let unescaped = body.replace("\\n", "  ").replace("\\r", "  ");
    let mut offset = rest_start;
    let mut value: Option<Range<usize>> = None;
    for piece in unescaped.split_inclusive(|character| !is_base64(character)) {
        let line = piece.trim_end_matches(|character| !is_base64(character));
        match &mut value {
            None if line.len() >= 40 && offset - rest_start < 200 => value = Some(offset..offset + line.len()),
            Some(value) if line.len() > 1 => {
                value.end = offset + line.len();
                if line.len() < 40 && !is_closed {
                    break;
                }
            }
            _ => {}
        }
        offset += piece.len();
    }

    let value = value?;
    let is_truncated = is_closed && (body.contains("...") || body.contains('…'));
    let first_line = &text[value.start..value.start + 40];
    let is_sample =
        is_truncated || value::has_sequence(first_line) || first_line.to_ascii_lowercase().contains("xxxxxxxx");
    Some(Secret {
        kind: "private key",
        value,
        class: if is_sample { SecretClass::MaskOnly } else { SecretClass::PrivateKey },
    })
}

/// Reads the password in `scheme://user:password@host`.
pub fn read_url_password(text: &str, cue: Range<usize>) -> Option<Secret> {
    let end = find_run_end(text, cue.end, 500, |byte| byte.is_ascii_graphic() && !b"/\"'`<>\\".contains(&byte));
    let (user_info, host) = text[cue.end..end].rsplit_once('@')?;
    let (user, password) = user_info.split_once(':')?;
    let is_local = is_local_host(host.split(':').next()?);
    let value_class = value::classify_value(password).filter(|_| password != user)?;
    let start = cue.end + user.len() + 1;
    let class = if is_local || value_class == SecretClass::Possible && password.len() < 8 {
        SecretClass::Possible
    } else {
        SecretClass::Contextual
    };
    Some(Secret { kind: "password in a URL", value: start..start + password.len(), class })
}

/// True for a loopback address, a reserved domain or a bare service name.
pub fn is_local_host(host: &str) -> bool {
    !host.contains('.')
        || ["127.", "0.0.0.0", "example.", ".local", ".test", ".invalid"].iter().any(|part| host.contains(part))
}

/// Reads a signed JSON Web Token. It is only a possible secret, because many are short-lived or public.
pub fn read_json_web_token(text: &str, cue: Range<usize>) -> Option<Secret> {
    let find_segment_end = |start| find_run_end(text, start, 8000, is_word_byte);
    let starts_token =
        &text[cue.clone()] == "eyJ" && text[..cue.start].bytes().next_back().is_none_or(|byte| !is_word_byte(byte));
    let header_end = starts_token.then(|| find_segment_end(cue.end))?;
    let claims_end = text[header_end..].starts_with(".eyJ").then(|| find_segment_end(header_end + 1))?;
    let end = text[claims_end..].starts_with('.').then(|| find_segment_end(claims_end + 1))?;
    (end - claims_end > 20).then_some(Secret {
        kind: "JSON Web Token",
        value: cue.start..end,
        class: SecretClass::Possible,
    })
}
