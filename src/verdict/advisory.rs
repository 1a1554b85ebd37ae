//! Advisory identifiers, such as CVE and GHSA ids, in findings.

use std::sync::LazyLock;

use regex::Regex;

use super::Finding;

static ADVISORY_ID: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?x-u) \b (?:
        (?i: CVE | RUSTSEC | PYSEC | HSEC | RSEC | GSD | OSV | MAL | GO | GMS | ALAS2? | ELSA | RHSA | ALSA | RLSA )
            - \d{4} [-:] \d+
        | (?i: GHSA - [a-z0-9]+ (?: - [a-z0-9]{4} ){0,2} )
        | (?: DSA | DLA | USN ) - \d+ - \d+
        | SNYK (?: - [A-Z0-9]+ )+ - \d+
    )";
    Regex::new(pattern).expect("the advisory id pattern is valid")
});

impl Finding {
    /// Returns the id of the advisory that this finding reports, followed by its aliases.
    ///
    /// The id is the first one in `rule_id`, or else in `description`. Aliases are the ids in a parenthesis that
    /// directly follows it in `description`. Any other id there may be a reference to a different advisory.
    pub fn find_advisory_ids(&self) -> Vec<&str> {
        let Some(primary) = ADVISORY_ID.find(&self.rule_id).or_else(|| ADVISORY_ID.find(&self.description)) else {
            return Vec::new();
        };
        let primary_id = primary.as_str();
        let alias_list = self.description.split_once(primary_id).and_then(|(_, suffix)| {
            let parenthesis = suffix.trim_start_matches([' ', '\'', '"', '`']).strip_prefix('(')?;
            parenthesis.split(')').next()
        });
        let aliases = ADVISORY_ID.find_iter(alias_list.unwrap_or_default()).map(|alias| alias.as_str());
        std::iter::once(primary_id).chain(aliases).collect()
    }
}
