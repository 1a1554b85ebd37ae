//! An advisory in the OSV format.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use serde::Deserialize;
use serde_json::Value;

use super::rating::Rating;
use super::versions::compare_versions;
use crate::engines::checks::dependencies::package::{Ecosystem, Package};
use crate::syntax::data::{get_array_items, iter_object_entries};
use crate::text;

const MAX_TITLE_LENGTH: usize = 160;

#[derive(Debug, Deserialize)]
pub struct Advisory {
    pub id: String,
    /// The record comes from the repository's policy, so it is about the very package that the project uses.
    #[serde(skip)]
    pub is_from_policy: bool,
    /// All other fields of the record.
    #[serde(flatten)]
    fields: Value,
}

impl Advisory {
    pub fn is_withdrawn(&self) -> bool {
        self.fields["withdrawn"].as_str().is_some_and(|timestamp| !timestamp.trim().is_empty())
    }

    /// Returns an error for a handwritten record that could never match, or would match only in part.
    pub fn validate_record(&self) -> Result<(), &'static str> {
        let is_supported = |entry: &&Value| {
            Ecosystem::ALL.iter().any(|ecosystem| ecosystem.parse_osv_name(&entry["package"]).is_some())
        };
        let supported_entries: Vec<&Value> =
            get_array_items(&self.fields["affected"]).iter().filter(is_supported).collect();
        if supported_entries.is_empty() {
            return Err("names no package in npm, PyPI, Go, RubyGems, Maven, NuGet, Packagist or Rust's ecosystem");
        }
        for entry in supported_entries {
            let is_invalid_name = |name: &str| name.is_empty() || !name.bytes().all(|byte| byte.is_ascii_graphic());
            if entry["package"]["name"].as_str().map(str::trim).is_some_and(is_invalid_name) {
                return Err("has a `package.name` that is empty, or holds white space or a non-ASCII character");
            }
            let versions = get_array_items(&entry["versions"]);
            let events = get_array_items(&entry["ranges"]).iter().flat_map(|range| get_array_items(&range["events"]));
            let event_versions = events.flat_map(iter_object_entries).map(|(_, version)| version);
            if !versions.iter().chain(event_versions).all(Value::is_string) {
                return Err("has a version that is not a JSON string: write \"1.10\", not 1.10");
            }
            if versions.is_empty() && !list_ranges(entry).flatten().any(|(kind, _)| kind == "introduced") {
                return Err("has an `affected` entry with neither `versions` nor a range with an `introduced` event");
            }
        }
        Ok(())
    }

    /// Returns `id` and the aliases, in upper case.
    pub fn list_ids(&self) -> BTreeSet<String> {
        let aliases = get_array_items(&self.fields["aliases"]).iter().filter_map(Value::as_str);
        aliases.chain([self.id.as_str()]).map(str::to_uppercase).collect()
    }

    /// Returns the first line of `summary`, or else of `details`.
    pub fn get_title(&self) -> Option<String> {
        let description = self.fields["summary"].as_str().or(self.fields["details"].as_str())?;
        Some(text::truncate_text(description.trim().lines().next()?.trim_end_matches('.'), MAX_TITLE_LENGTH))
    }

    /// Returns the stated severity, or else the highest CVSS rating. Returns `None` when there is neither.
    pub fn get_rating(&self) -> Option<Rating> {
        let affected = get_array_items(&self.fields["affected"]);
        if self.id.starts_with("MAL-") {
            return Some(Rating::Malicious);
        }
        // RustSec marks the crates that are only unmaintained or unsound.
        if affected.iter().any(|entry| entry["database_specific"]["informational"].is_string()) {
            return Some(Rating::Informational);
        }

        let scores = [&self.fields].into_iter().chain(affected).flat_map(|part| get_array_items(&part["severity"]));
        let stated_rating = self.fields["database_specific"]["severity"].as_str().and_then(Rating::from_name);
        stated_rating.or_else(|| scores.filter_map(|severity| Rating::from_cvss(severity["score"].as_str()?)).max())
    }

    /// Yields the names of the affected packages in `ecosystem`.
    pub fn list_package_names(&self, ecosystem: Ecosystem) -> impl Iterator<Item = String> {
        get_array_items(&self.fields["affected"])
            .iter()
            .filter_map(move |entry| ecosystem.parse_osv_name(&entry["package"]))
    }

    /// Yields the `affected` entries that name `package`.
    fn find_entries<'a>(&'a self, package: &Package) -> impl Iterator<Item = &'a Value> {
        let is_same_package =
            |entry: &&Value| package.ecosystem.parse_osv_name(&entry["package"]).as_ref() == Some(&package.name);
        get_array_items(&self.fields["affected"]).iter().filter(is_same_package)
    }

    pub fn affects_package(&self, package: &Package) -> bool {
        let is_same_version = |version: &str| compare_versions(package.ecosystem, version, &package.version).is_eq();
        self.find_entries(package).any(|entry| {
            get_array_items(&entry["versions"]).iter().filter_map(Value::as_str).any(is_same_version)
                || list_ranges(entry).any(|events| is_in_range(package, events))
        })
    }

    /// Returns the lowest fixed version that is greater than the version of `package`.
    pub fn find_fixed_version(&self, package: &Package) -> Option<&str> {
        let compare_pair = |left: &&str, right: &&str| compare_versions(package.ecosystem, left, right);
        let fixes = self.find_entries(package).flat_map(list_ranges).flatten().filter(|(kind, _)| *kind == "fixed");
        fixes
            .map(|(_, version)| version)
            .filter(|fix| compare_pair(fix, &package.version.as_str()).is_gt())
            .min_by(compare_pair)
    }
}

/// Yields the events of each version range in `entry`, as pairs of kind and version.
fn list_ranges(entry: &Value) -> impl Iterator<Item = Vec<(&str, &str)>> {
    get_array_items(&entry["ranges"]).iter().filter(|range| range["type"] != "GIT").map(|range| {
        let events = get_array_items(&range["events"]).iter().flat_map(iter_object_entries);
        events.filter_map(|(kind, version)| Some((kind, version.as_str()?))).collect()
    })
}

/// Returns whether the last of `events` that the version of `package` has reached is `introduced`.
/// `events` may be in any order.
fn is_in_range(package: &Package, events: Vec<(&str, &str)>) -> bool {
    let compare_pair = |left: &str, right: &str| match (left, right) {
        ("0", "0") => Ordering::Equal,
        ("0", _) => Ordering::Less,
        (_, "0") => Ordering::Greater,
        _ => compare_versions(package.ecosystem, left, right),
    };
    let is_reached = |(kind, version): &(&str, &str)| match *kind {
        "introduced" | "fixed" => compare_pair(version, &package.version).is_le(),
        "last_affected" => compare_pair(version, &package.version).is_lt(),
        _ => false,
    };
    // At equal versions, `fixed` ends the previous range and `last_affected` ends the range that starts there.
    let get_rank = |kind: &str| ["fixed", "introduced", "last_affected"].iter().position(|known| *known == kind);
    let last_event =
        events.into_iter().filter(is_reached).max_by(|(left_kind, left_version), (right_kind, right_version)| {
            compare_pair(left_version, right_version).then(get_rank(left_kind).cmp(&get_rank(right_kind)))
        });
    last_event.is_some_and(|(kind, _)| kind == "introduced")
}
