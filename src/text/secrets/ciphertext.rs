//! Recognizes encrypted values that are meant to be committed.

use std::ops::Range;

use super::context::{find_parent_line, get_preceding};

/// Prefixes of values encrypted by SOPS, eyaml, Jasypt, Spring Cloud Config, Vault transit, ejson, AWS KMS and Ansible
/// Vault.
const PREFIXES: &[&str] = &["ENC[", "ENC(", "{cipher", "vault:v", "EJ[", "AQICAH", "$ANSIBLE_VAULT"];
/// Values encrypted by dotenvx and Sealed Secrets include key material, so they are longer than a password.
const MIN_ENCODED_BYTES: usize = 64;
/// The Base64 length of a session key that is encrypted with 2048-bit RSA.
const MIN_SESSION_KEY_BYTES: usize = 344;
const MAX_MAPPING_BYTES: usize = 32_000;

/// True if `value` has the prefix that an encryption tool writes.
pub fn has_ciphertext_prefix(value: &str) -> bool {
    PREFIXES.iter().any(|prefix| value.starts_with(prefix))
        || value.strip_prefix("encrypted:").is_some_and(|encoded| encoded.len() >= MIN_ENCODED_BYTES)
}

/// True if the range `value` of `text` is the ciphertext of a SealedSecret.
pub fn is_sealed_value(text: &str, value: Range<usize>) -> bool {
    let encoded = &text[value.clone()];
    let is_base64 = encoded.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/=".contains(&byte));
    if !is_base64 || encoded.len() < MIN_ENCODED_BYTES {
        return false;
    }

    // The first two bytes are the length of the session key, for 2048, 3072 or 4096 bits.
    let has_length_prefix = ["AQ", "AY", "Ag"].iter().any(|prefix| encoded.starts_with(prefix));
    let follows_field = || get_preceding(text, value.start, MAX_MAPPING_BYTES).contains("encryptedData");
    has_length_prefix && (encoded.len() >= MIN_SESSION_KEY_BYTES || follows_field())
        || find_parent_line(text, value.start, MAX_MAPPING_BYTES)
            .is_some_and(|line| line.trim().trim_start_matches('"').starts_with("encryptedData"))
}
