//! Recognizes security results that a scanner does not tag as such, and sets their minimum severity.

use std::sync::LazyLock;

use regex::Regex;

use super::redact;
use super::severity::ERROR_CONFIDENCE;
use crate::verdict::scanner::{Scanner, ScannerKind};
use crate::verdict::{CREDENTIAL_CWE, Finding, LineRange, Severity};

/// The flake8-bandit rules of Ruff and Flake8 for `eval`, shells, SQL, deserialization and templates.
const PYTHON_INJECTION_RULES: &[&str] =
    &["S102", "S301", "S302", "S307", "S506", "S602", "S604", "S605", "S608", "S610", "S611", "S701", "S704"];

static VULNERABILITY_TERM: LazyLock<Regex> = LazyLock::new(|| {
    compile_pattern(
        r"injection|vulnerab|\b(?:xss|xxe|ssrf|csrf|ssti|sqli|rce|redos|owasp)\b|cross.site.(?:scripting|request)|(?:code|command).execution|(?:path|directory).traversal|zip.slip|prototype.pollution|open.redirect|(?:unsafe|insecure|untrusted).deseriali[sz]",
    )
});

/// Text that may contain such a term without reporting a vulnerability: a quoted identifier, or dependency injection.
static UNRELATED_TEXT: LazyLock<Regex> = LazyLock::new(|| {
    compile_pattern(
        r#"`[^`]*`|"[^"]*"|\B'[^']*'\B|(?:dependency|field|constructor|setter|property|parameter|member|method|fault).?injection|injection.?(?:token|context|point|key)"#,
    )
});

fn compile_pattern(pattern: &str) -> Regex {
    Regex::new(&format!("(?i){}", pattern.replace(r"\b", r"(?-u:\b)"))).expect("the classification patterns are valid")
}

/// What a report says about a result, beyond the fields of its `Finding`.
#[derive(Default)]
pub struct ResultMetadata<'a> {
    pub scanner: Option<&'static Scanner>,
    pub tags: Vec<&'a str>,
    /// The rule's name and short description.
    pub rule_titles: Vec<&'a str>,
    /// The matched source text.
    pub snippet: Option<&'a str>,
    pub has_security_score: bool,
    /// The report assigns every result the same default level, whatever its impact.
    pub has_constant_level: bool,
}

pub fn classify_finding(mut finding: Finding, metadata: &ResultMetadata<'_>) -> Finding {
    let scanner_kind = metadata.scanner.map(|scanner| scanner.kind);
    let is_advisory = !finding.find_advisory_ids().is_empty();
    let is_secret = scanner_kind == Some(ScannerKind::Secrets) || is_secret_rule(&finding, metadata);
    let is_unrated_advisory = is_advisory && metadata.has_constant_level && !metadata.has_security_score;
    if is_secret {
        finding.cwe = Some(CREDENTIAL_CWE.into());
    }
    if is_secret || is_unrated_advisory {
        finding.severity = finding.severity.max(Severity::Major);
        finding.confidence = finding.confidence.map(|confidence| confidence.max(ERROR_CONFIDENCE));
    }
    let is_security_scanner = scanner_kind.is_some_and(|kind| kind != ScannerKind::Linter);
    if is_secret || is_advisory || is_security_scanner || is_security_rule(&finding, metadata) {
        finding.category = Some("security".into());
    }
    if is_advisory && scanner_kind == Some(ScannerKind::Dependencies) && has_placeholder_line(&finding) {
        finding.line_range.clear();
    }
    if finding.is_credential_match() {
        redact::redact_credential(&mut finding, metadata.snippet);
    }
    finding
}

/// Matches the secret detection rules of general scanners: Trivy's tag, and Checkov's and Semgrep's rule ids.
fn is_secret_rule(finding: &Finding, metadata: &ResultMetadata<'_>) -> bool {
    let is_secret_tag = |tag: &&str| tag.eq_ignore_ascii_case("secret") || tag.eq_ignore_ascii_case("secrets");
    metadata.tags.iter().any(is_secret_tag)
        || finding.rule_id.starts_with("CKV_SECRET_")
        || finding.rule_id.split('.').any(|segment| segment == "secrets")
}

fn is_security_rule(finding: &Finding, metadata: &ResultMetadata<'_>) -> bool {
    let names_vulnerability = |text: &str| VULNERABILITY_TERM.is_match(&UNRELATED_TEXT.replace_all(text, " "));
    let own_texts = [finding.rule_id.as_str(), finding.description.as_str()];
    let mut texts = own_texts.iter().chain(&metadata.rule_titles).chain(&metadata.tags);
    let is_linter = metadata.scanner.is_some_and(|scanner| scanner.kind == ScannerKind::Linter);
    metadata.has_security_score
        || is_linter && PYTHON_INJECTION_RULES.contains(&finding.rule_id.as_str())
        || metadata.tags.iter().any(|tag| tag.eq_ignore_ascii_case("security"))
        || texts.any(|text| VULNERABILITY_TERM.is_match(text) && names_vulnerability(text))
}

/// Dependency scanners report line 1 when they have no position. `--base` must not take that for an unchanged line.
fn has_placeholder_line(finding: &Finding) -> bool {
    // Only a requirements file can have a package on its first line, and only Trivy gives positions in one.
    let is_real_position = finding.file_path.ends_with(".txt") && finding.description.starts_with("Package: ");
    finding.get_lines() == Some(LineRange::from_line(1)) && !is_real_position
}
