//! Infers the category of a finding, and the categories that a persona covers.

use std::collections::BTreeSet;

use super::defect_kind::DefectKind;
use crate::verdict::Finding;

/// Each category, with the keywords that select it in a persona name, a stated category or a rule id.
const CATEGORY_KEYWORDS: [(&str, &[&str]); 7] = [
    (
        "security",
        &["security", "sec", "appsec", "vulnerability", "vulnerabilities", "sast", "secrets", "owasp", "injection"],
    ),
    ("performance", &["performance", "perf", "efficiency", "scalability", "latency"]),
    ("api", &["api", "compatibility", "compat", "breaking", "semver"]),
    ("tests", &["tests", "test", "testing", "coverage"]),
    ("dependencies", &["dependencies", "dependency", "deps", "licence", "license"]),
    ("style", &["style", "formatting", "naming", "readability", "nit", "docs", "documentation"]),
    ("correctness", &["correctness", "bug", "bugs", "logic", "dynamic"]),
];

fn find_categories(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_ascii_alphabetic()).filter_map(|word| {
        let has_keyword =
            |(_, keywords): &&(&str, &[&str])| keywords.iter().any(|keyword| keyword.eq_ignore_ascii_case(word));
        CATEGORY_KEYWORDS.iter().find(has_keyword).map(|(category, _)| *category)
    })
}

pub fn canonicalize_category(name: &str) -> &str {
    find_categories(name).next().unwrap_or(name)
}

/// Returns the categories in the persona's `name`. A generalist has none.
pub fn infer_persona_categories(name: &str) -> impl Iterator<Item = &str> {
    // A personal reviewer is named `login/persona`, and the login is irrelevant.
    find_categories(name.rsplit('/').next().unwrap_or(name))
}

/// Returns whether the persona named `persona` looks for defects in `category`.
pub fn covers_category(persona: &str, category: &str) -> bool {
    infer_persona_categories(persona).next().is_none()
        || infer_persona_categories(persona).any(|covered| covered == canonicalize_category(category))
}

/// Returns the stated category of `finding`, or else the one that `kind`, its rule id or `mandate` implies.
pub fn infer_finding_category<'a>(
    finding: &'a Finding,
    kind: Option<DefectKind>,
    mandate: &BTreeSet<&'a str>,
) -> Option<&'a str> {
    (finding.category.as_deref().map(canonicalize_category))
        .or_else(|| kind?.get_category())
        .or_else(|| find_categories(&finding.rule_id).next())
        .or_else(|| mandate.first().copied().filter(|_| mandate.len() == 1))
        .or_else(|| finding.cwe.as_ref().map(|_| "security"))
}
