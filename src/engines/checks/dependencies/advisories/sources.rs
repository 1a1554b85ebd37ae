//! Loads advisories from the repository's policy, a downloaded database, or OSV's API.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

use aho_corasick::AhoCorasick;
use serde_json::{Value, json};

use super::record::Advisory;
use crate::change::Tree;
use crate::config;
use crate::engines::checks::dependencies::client::{ApiClient, encode_path_segment};
use crate::engines::checks::dependencies::package::{Ecosystem, Package, PackageId};
use crate::syntax::data::get_array_items;

/// The maximum number of queries that the API accepts in one request.
const MAX_BATCH_SIZE: usize = 1000;
const MAX_PAGES: usize = 50;
const MAX_RECORD_BYTES: u64 = 32 << 20;

/// Returns the directory of a downloaded database, which is used instead of the API.
pub fn get_database_directory() -> Option<PathBuf> {
    std::env::var_os("TRIBUNAL_OSV_DATABASE").filter(|directory| !directory.is_empty()).map(PathBuf::from)
}

/// The advisories loaded so far, and the releases that each affects.
#[derive(Default)]
pub struct AdvisoryIndex {
    records: BTreeMap<String, Advisory>,
    ids_by_package: BTreeMap<PackageId, BTreeSet<String>>,
}

impl AdvisoryIndex {
    /// Yields the advisories that affect `package` and are not withdrawn.
    pub fn find_advisories(&self, package: &Package) -> impl Iterator<Item = &Advisory> + use<'_> {
        let ids = self.ids_by_package.get(&package.get_id()).into_iter().flatten();
        ids.filter_map(|id| self.records.get(id)).filter(|record| !record.is_withdrawn())
    }

    fn add_record(&mut self, record: Advisory, packages: &[&Package]) {
        let affected: Vec<_> = packages.iter().filter(|package| record.affects_package(package)).collect();
        for package in &affected {
            self.ids_by_package.entry(package.get_id()).or_default().insert(record.id.clone());
        }
        if !affected.is_empty() {
            // Policy's records are added first, and outrank a downloaded record with the same id.
            self.records.entry(record.id.clone()).or_insert(record);
        }
    }

    /// Loads the policy's records for `packages` from `trusted`, the base revision.
    pub fn load_from_policy(&mut self, trusted: &Tree, packages: &[&Package]) -> Result<(), String> {
        let paths = trusted
            .list_paths_under(&format!("{}/advisories", config::CONFIG_DIRECTORY))
            .map_err(|error| error.to_string())?;
        for path in paths.iter().filter(|path| path.ends_with(".json")) {
            let mut record: Advisory = serde_json::from_str(&trusted.read_text(path).unwrap_or_default())
                .map_err(|error| format!("`{path}` is not an OSV record: {error}"))?;
            record.validate_record().map_err(|problem| format!("`{path}` {problem}"))?;
            record.is_from_policy = true;
            self.add_record(record, packages);
        }
        Ok(())
    }

    pub fn load_from_database(&mut self, directory: &Path, packages: &[&Package]) -> Result<(), String> {
        for ecosystem in packages.iter().map(|package| package.ecosystem).collect::<BTreeSet<_>>() {
            let name = format!("{}.zip", ecosystem.get_system_name());
            let ecosystem_packages: Vec<_> =
                packages.iter().copied().filter(|package| package.ecosystem == ecosystem).collect();
            self.load_archive(&directory.join(&name), ecosystem, &ecosystem_packages)
                .map_err(|error| format!("`{name}` in TRIBUNAL_OSV_DATABASE could not be read: {error}"))?;
        }
        Ok(())
    }

    fn load_archive(
        &mut self,
        path: &Path,
        ecosystem: Ecosystem,
        packages: &[&Package],
    ) -> Result<(), Box<dyn std::error::Error>> {
        let mut archive = zip::ZipArchive::new(BufReader::new(std::fs::File::open(path)?))?;
        // Most records are about other packages, and need no parsing. A name's longest word is in all its variants.
        let names: BTreeSet<_> = packages.iter().map(|package| package.name.as_str()).collect();
        let words = names.iter().filter_map(|name| name.split(['-', '/']).max_by_key(|word| word.len()));
        let prefilter = AhoCorasick::builder().ascii_case_insensitive(true).build(words)?;

        let mut bytes = Vec::new();
        let mut has_ecosystem_record = false;
        for index in 0..archive.len() {
            bytes.clear();
            archive.by_index(index)?.take(MAX_RECORD_BYTES).read_to_end(&mut bytes)?;
            if !has_ecosystem_record || prefilter.is_match(&bytes) {
                let record: Advisory = serde_json::from_slice(&bytes)?;
                has_ecosystem_record |= record.list_package_names(ecosystem).next().is_some();
                if record.list_package_names(ecosystem).any(|name| names.contains(name.as_str())) {
                    self.add_record(record, packages);
                }
            }
        }
        if has_ecosystem_record { Ok(()) } else { Err("it has no record for that ecosystem".into()) }
    }

    pub fn load_from_api(&mut self, packages: &[&Package]) -> Result<(), String> {
        if packages.is_empty() {
            return Ok(());
        }
        let client = ApiClient::from_env("TRIBUNAL_OSV_URL", "https://api.osv.dev")?;
        let unique_packages: BTreeMap<_, _> = packages.iter().map(|package| (package.get_id(), *package)).collect();
        let mut pending_queries: Vec<_> = unique_packages.into_values().map(|package| (package, None)).collect();
        for _ in 0..MAX_PAGES {
            let pages = pending_queries.chunks(MAX_BATCH_SIZE).map(|batch| self.query_batch(&client, batch));
            pending_queries = pages.collect::<Result<Vec<_>, _>>()?.concat();
        }
        if !pending_queries.is_empty() {
            return Err(format!("OSV's response has over {MAX_PAGES} pages"));
        }

        let ids: BTreeSet<_> =
            self.ids_by_package.values().flatten().filter(|id| !self.records.contains_key(*id)).collect();
        let paths: Vec<_> = ids.iter().map(|id| format!("v1/vulns/{}", encode_path_segment(id))).collect();
        for (id, response) in ids.into_iter().zip(client.get_all(&paths)?) {
            let record =
                serde_json::from_value(response).map_err(|_| format!("OSV lists {id} and has no record of it"))?;
            self.records.insert(id.clone(), record);
        }
        Ok(())
    }

    /// Requests one page of advisory ids for each query in `batch`, and returns the queries for the next pages.
    fn query_batch<'p>(&mut self, client: &ApiClient, batch: &[OsvQuery<'p>]) -> Result<Vec<OsvQuery<'p>>, String> {
        let serialize_query = |(package, page_token): &OsvQuery<'_>| {
            let osv_package = package.ecosystem.to_osv_package(&package.name);
            let mut query = json!({ "package": osv_package, "version": package.get_osv_version() });
            if let Some(token) = page_token {
                query["page_token"] = token.as_str().into();
            }
            query
        };
        let response = client
            .post_json("v1/querybatch", &json!({ "queries": Value::from_iter(batch.iter().map(serialize_query)) }))?;
        let results = get_array_items(&response["results"]);
        if results.len() != batch.len() {
            return Err(format!("OSV returned results for {} of {} queries", results.len(), batch.len()));
        }

        let mut next_queries = Vec::new();
        for ((package, _), result) in batch.iter().zip(results) {
            let ids = get_array_items(&result["vulns"]).iter().filter_map(|advisory| advisory["id"].as_str());
            self.ids_by_package.entry(package.get_id()).or_default().extend(ids.map(str::to_owned));
            let token = result["next_page_token"].as_str().filter(|token| !token.is_empty());
            next_queries.extend(token.map(|token| (*package, Some(token.to_owned()))));
        }
        Ok(next_queries)
    }
}

/// A package, and the token of the page to request.
type OsvQuery<'p> = (&'p Package, Option<String>);
