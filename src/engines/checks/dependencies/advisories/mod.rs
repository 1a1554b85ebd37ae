//! Reports the known vulnerabilities that the change introduces.

mod rating;
mod record;
mod sources;
mod versions;

use std::cmp::Reverse;
use std::collections::BTreeSet;

pub use sources::get_database_directory;

use self::rating::Rating;
use self::record::Advisory;
use self::sources::AdvisoryIndex;
use super::changes::AddedPackage;
use super::notices::{describe_private_packages, format_package_list};
use super::package::Package;
use super::privacy::Visibility;
use crate::engines::checks::{CheckOutput, Diagnostic};
use crate::engines::task::AuditContext;
use crate::text;

/// One vulnerability, which several databases may each have an advisory for.
struct Vulnerability<'a> {
    /// The advisory with the highest rating.
    primary: &'a Advisory,
    /// The ids and aliases of all its advisories, in upper case.
    ids: BTreeSet<String>,
    fixed_version: Option<&'a str>,
}

/// Selects the rule that reports a vulnerability. The variants are in ascending order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum RiskLevel {
    Low,
    Vulnerable,
    Dangerous,
}

impl RiskLevel {
    fn get_rule_id(self) -> &'static str {
        match self {
            Self::Low => "low-risk-advisory",
            Self::Vulnerable => "vulnerable-dependency",
            Self::Dangerous => "dangerous-dependency",
        }
    }
}

/// Adds a diagnostic to `output` for each of `packages` that has a new advisory. A failed lookup elevates.
pub fn check_advisories(context: &AuditContext, packages: &[AddedPackage<'_>], output: &mut CheckOutput) {
    let policy = &context.config.policy.dependencies;
    let (releases, inexact_packages): (Vec<_>, Vec<_>) = packages.iter().partition(|added| added.package.is_release());
    let all_versions = list_versions(&releases);
    let database_directory = get_database_directory();
    let notices = &mut output.coverage.notices;

    let mut index = AdvisoryIndex::default();
    let mut errors = Vec::from_iter(index.load_from_policy(&context.change.trusted, &all_versions).err());
    if !policy.advisories {
        notices.push("Advisories were not checked: policy does not set `advisories` under [dependencies].".into());
    } else if database_directory.is_none() && !context.permissions.full {
        notices.push("Advisories were not checked: querying OSV needs `--full`.".into());
    } else {
        if let Some(directory) = database_directory {
            errors.extend(index.load_from_database(&directory, &all_versions).err());
        } else {
            let (public_releases, private_releases): (Vec<_>, Vec<_>) =
                releases.iter().partition(|added| added.is_public());
            errors.extend(index.load_from_api(&list_versions(&public_releases)).err());
            notices.extend(describe_private_packages("Advisories", &private_releases));
        }
        if !inexact_packages.is_empty() {
            let package_list = format_package_list(&inexact_packages);
            notices.push(format!("Advisories were not checked for {package_list} with no exact version."));
        }
    }

    output.coverage.concerns.extend(errors.iter().map(|error| format!("advisories were not checked: {error}")));
    output.diagnostics.extend(releases.iter().filter_map(|added| check_package(added, &index, &policy.accepted)));
}

/// Returns the new version and the previous versions of each of `packages`.
fn list_versions<'a>(packages: &[&'a AddedPackage<'_>]) -> Vec<&'a Package> {
    packages.iter().flat_map(|added| std::iter::once(&added.package).chain(&added.previous_versions)).collect()
}

/// Returns one diagnostic for the vulnerabilities of `added` that are neither in its previous versions nor accepted.
fn check_package(added: &AddedPackage<'_>, index: &AdvisoryIndex, accepted_ids: &[String]) -> Option<Diagnostic> {
    let previous_advisories = added.previous_versions.iter().flat_map(|package| index.find_advisories(package));
    let mut ignored_ids: BTreeSet<_> = previous_advisories.flat_map(Advisory::list_ids).collect();
    ignored_ids.extend(accepted_ids.iter().map(|id| id.trim().to_uppercase()));

    let mut vulnerabilities = merge_advisories(&added.package, index);
    vulnerabilities.retain(|vulnerability| vulnerability.ids.is_disjoint(&ignored_ids));
    vulnerabilities
        .sort_by_key(|vulnerability| Reverse((assess_risk(added, vulnerability), vulnerability.primary.get_rating())));

    let (worst, remaining) = vulnerabilities.split_first()?;
    let message = describe_vulnerabilities(&added.package, worst, remaining);
    Some(added.build_diagnostic(assess_risk(added, worst).get_rule_id(), message))
}

/// Groups the advisories of `package` that are aliases of each other.
fn merge_advisories<'a>(package: &Package, index: &'a AdvisoryIndex) -> Vec<Vulnerability<'a>> {
    let mut advisories: Vec<_> = index.find_advisories(package).collect();
    advisories.sort_by_key(|advisory| (Reverse(advisory.get_rating()), &advisory.id));

    let mut vulnerabilities: Vec<Vulnerability<'_>> = Vec::new();
    for advisory in advisories {
        let ids = advisory.list_ids();
        let fixed_version = advisory.find_fixed_version(package);
        match vulnerabilities.iter_mut().find(|vulnerability| !vulnerability.ids.is_disjoint(&ids)) {
            Some(vulnerability) => {
                vulnerability.ids.extend(ids);
                vulnerability.fixed_version = vulnerability.fixed_version.or(fixed_version);
            }
            None => vulnerabilities.push(Vulnerability { primary: advisory, ids, fixed_version }),
        }
    }
    vulnerabilities
}

fn assess_risk(added: &AddedPackage<'_>, vulnerability: &Vulnerability<'_>) -> RiskLevel {
    // A public advisory may be about a public package that only shares a private one's name.
    let may_be_name_collision = added.visibility == Visibility::Private && !vulnerability.primary.is_from_policy;
    let max_level = if may_be_name_collision { RiskLevel::Vulnerable } else { RiskLevel::Dangerous };
    match vulnerability.primary.get_rating() {
        Some(Rating::Malicious) => max_level,
        _ if added.package.is_dev => RiskLevel::Low,
        Some(Rating::Critical) if vulnerability.fixed_version.is_some() => max_level,
        Some(Rating::Critical | Rating::High) | None => RiskLevel::Vulnerable,
        Some(_) => RiskLevel::Low,
    }
}

/// Describes `worst` in full, and lists the ids of the `remaining` vulnerabilities of `package`.
fn describe_vulnerabilities(package: &Package, worst: &Vulnerability<'_>, remaining: &[Vulnerability<'_>]) -> String {
    let advisory = worst.primary;
    let rating = advisory.get_rating().map_or("unrated".into(), |rating| format!("{rating:?}").to_lowercase());
    let cve_id = worst.ids.iter().find(|id| id.starts_with("CVE-") && **id != advisory.id);
    let cve_prefix = cve_id.map(|id| format!("{id}, ")).unwrap_or_default();

    let mut message = format!("{package} has the advisory {} ({cve_prefix}{rating})", advisory.id);
    if let Some(title) = advisory.get_title() {
        message += &format!(": {title}");
    }
    match worst.fixed_version {
        Some(version) => message += &format!(". It is fixed in {version}."),
        None => message += ". No fixed version is known.",
    }
    if !remaining.is_empty() {
        let ids: Vec<_> = remaining.iter().map(|vulnerability| &vulnerability.primary.id).collect();
        message += &format!(" It also has {}.", text::format_truncated_list(&ids, 3));
    }
    if package.is_dev {
        message += " It is used in development only.";
    }
    message
}
