//! The results directory: verdicts and `summary.md` at the top level, and Tribunal's records in `records/`.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::Serialize;

use super::files::{list_directory, read_json, read_run_stamp, read_verdicts, remove_if_exists, write_json};
use super::layout::{DIFF_FILE, EVIDENCE_PREFIX, LOCK_FILE, MANIFEST_FILE, RULING_FILE, UNFINISHED_FILE};
use super::{Error, gitignore, write_atomically};
use crate::change::Repository;
use crate::change::result_files::{
    IGNORE_FILE, RECORDS_DIRECTORY, SUMMARY_FILE, has_verdict_extension, is_record_path,
};
use crate::error::FileError;
use crate::record::{ConsensusInput, Evidence, InvalidVerdictFile, RunManifest, VerdictFile};
use crate::text;
use crate::verdict::{self, RunStamp, Verdict};

/// The output directory of an audit.
#[derive(Debug, Clone)]
pub struct ResultsDirectory {
    directory: PathBuf,
}

/// An exclusive lock on a results directory, released on drop.
pub struct DirectoryLock {
    _file: Option<fs::File>,
}

/// Evidence with the digest of its run manifest. It is ignored under any other manifest.
#[derive(Serialize, serde::Deserialize)]
struct StoredEvidence {
    #[serde(rename = "roster")]
    manifest_digest: String,
    evidence: Vec<Evidence>,
    /// Messages from verification, such as its cost.
    notices: Vec<String>,
}

impl ResultsDirectory {
    pub fn new(directory: impl AsRef<Path>) -> Self {
        Self { directory: directory.as_ref().components().collect() }
    }

    pub fn directory(&self) -> &Path {
        &self.directory
    }

    pub fn get_records_directory(&self) -> PathBuf {
        self.directory.join(RECORDS_DIRECTORY)
    }

    /// Rejects a directory that is tracked or reached through a symlink, because the change could control its contents.
    pub fn check_trusted(&self) -> Result<(), Error> {
        let absolute_path =
            std::path::absolute(&self.directory).map_err(FileError::wrap_io("find", &self.directory))?;
        let repository = Repository::find_enclosing(&absolute_path);
        let is_in_checkout = |path: &&Path| {
            repository
                .as_ref()
                .is_some_and(|repository| path.starts_with(repository.root()) && *path != repository.root())
        };
        let records = absolute_path.join(RECORDS_DIRECTORY);
        let mut checked_paths = records.ancestors().take(2).chain(absolute_path.ancestors().take_while(is_in_checkout));
        if let Some(link) = checked_paths.find(|path| path.is_symlink()) {
            return Err(Error::Symlink(link.to_owned()));
        }

        if repository.is_some_and(|repository| absolute_path.exists() && repository.is_tracked(&absolute_path)) {
            return Err(Error::Tracked(self.directory.clone()));
        }
        Ok(())
    }

    /// Blocks until no other audit holds the lock on this directory.
    pub fn acquire_lock(&self) -> Result<DirectoryLock, Error> {
        let path = self.get_records_directory().join(LOCK_FILE);
        match fs::File::options().append(true).open(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(DirectoryLock { _file: None }),
            opened => {
                let file =
                    opened.and_then(|file| file.lock().map(|()| file)).map_err(FileError::wrap_io("lock", &path))?;
                Ok(DirectoryLock { _file: Some(file) })
            }
        }
    }

    /// Starts an audit. The directory cannot yield an approval until [`ResultsDirectory::finish_audit`].
    pub fn begin_audit(&self) -> Result<DirectoryLock, Error> {
        self.check_trusted()?;
        let records = self.get_records_directory();
        self.check_record_collisions()?;
        // Checked first, because the lock file is the evidence of a previous audit.
        let has_legacy_wildcard = gitignore::has_legacy_wildcard(&self.directory);

        fs::create_dir_all(&records).map_err(FileError::wrap_io("create", &records))?;
        let lock_path = records.join(LOCK_FILE);
        fs::File::options()
            .append(true)
            .create(true)
            .open(&lock_path)
            .map_err(FileError::wrap_io("create", &lock_path))?;
        let lock = self.acquire_lock()?;

        // An empty file needs no disk space, so even a full disk leaves no approval behind.
        write_atomically(&records.join(UNFINISHED_FILE), "")?;
        self.rename_foreign_summary()?;
        remove_if_exists(&self.directory.join(SUMMARY_FILE))?;
        remove_if_exists(&records.join(RULING_FILE))?;

        if has_legacy_wildcard {
            remove_if_exists(&self.directory.join(IGNORE_FILE))?;
        }
        if !records.join(IGNORE_FILE).exists() {
            self.ignore_stamped_verdicts()?;
        }
        Ok(lock)
    }

    /// Rejects a `records` directory that no audit created, if it has a file that an audit would overwrite.
    fn check_record_collisions(&self) -> Result<(), Error> {
        let records = self.get_records_directory();
        let paths = [records.clone(), records.join("reproductions")].map(|directory| list_directory(&directory));
        let mut paths = paths.into_iter().flatten().flatten();
        let collision = paths.find(|path| path.strip_prefix(&records).is_ok_and(is_record_path));
        // Checked after the listing, because a concurrent audit creates the lock file before any other.
        let is_from_audit = || {
            records.join(LOCK_FILE).metadata().is_ok_and(|metadata| metadata.len() == 0)
                || read_json::<RunManifest>(&records.join(MANIFEST_FILE)).is_ok()
        };
        match collision {
            Some(path) if !is_from_audit() => Err(Error::ForeignFile(path)),
            _ => Ok(()),
        }
    }

    /// Renames a `summary.md` that Tribunal did not write to the first free `summary.N.md`.
    fn rename_foreign_summary(&self) -> Result<(), FileError> {
        let path = self.directory.join(SUMMARY_FILE);
        let is_generated = || gitignore::read_regular_file(&path).is_some_and(|summary| has_ruling_heading(&summary));
        if path.symlink_metadata().is_err() || is_generated() {
            return Ok(());
        }
        fs::rename(&path, self.find_unused_path("summary", "md")).map_err(FileError::wrap_io("move", &path))
    }

    /// Replaces a `.gitignore` of `*` from version 0.1.0, which also hides the user's files.
    pub fn narrow_legacy_gitignore(&self) -> Result<(), FileError> {
        if !gitignore::has_legacy_wildcard(&self.directory) {
            return Ok(());
        }
        remove_if_exists(&self.directory.join(IGNORE_FILE))?;
        self.ignore_stamped_verdicts()
    }

    fn ignore_stamped_verdicts(&self) -> Result<(), FileError> {
        let mut verdict_paths = self.list_verdict_files()?;
        verdict_paths.retain(|path| read_run_stamp(path).is_some());
        gitignore::write_ignore_files(&self.directory, &verdict_paths)
    }

    /// Returns the first of `stem.extension`, `stem.2.extension` and so on that does not exist.
    fn find_unused_path(&self, stem: &str, extension: &str) -> PathBuf {
        let format_name =
            |number| if number == 1 { format!("{stem}.{extension}") } else { format!("{stem}.{number}.{extension}") };
        (1..)
            .map(|number| self.directory.join(format_name(number)))
            .find(|path| path.symlink_metadata().is_err())
            .unwrap_or_default()
    }

    /// Writes `manifest` and `diff`, and removes the output of previous audits. With `selected_reviewers`, the other
    /// reviewers of the same manifest keep their verdicts.
    pub fn write_manifest(
        &self,
        manifest: &RunManifest,
        diff: &str,
        selected_reviewers: Option<&[String]>,
    ) -> Result<(), Error> {
        write_json(&self.get_records_directory().join(MANIFEST_FILE), manifest)?;
        write_atomically(&self.get_records_directory().join(DIFF_FILE), diff)?;

        let digest = manifest.compute_digest();
        let is_retained = |stamp: &RunStamp| {
            stamp.manifest_digest == digest && selected_reviewers.is_some_and(|ids| !ids.contains(&stamp.reviewer_id))
        };
        let mut verdict_paths = Vec::new();
        for path in self.list_verdict_files()? {
            match read_run_stamp(&path) {
                Some(stamp) if is_retained(&stamp) => verdict_paths.push(path),
                Some(_) => remove_if_exists(&path)?,
                None => {}
            }
        }

        let reviewers_to_run = manifest
            .reviewers
            .iter()
            .filter(|reviewer| selected_reviewers.is_none_or(|ids| ids.contains(&reviewer.id)));
        verdict_paths.extend(reviewers_to_run.map(|reviewer| self.find_unused_path(&reviewer.id, "json")));
        gitignore::write_ignore_files(&self.directory, &verdict_paths)?;

        self.remove_stale_evidence(&digest, selected_reviewers.is_some())
    }

    /// Removes all evidence, except that of the manifest with `digest` if the run `is_partial`.
    fn remove_stale_evidence(&self, digest: &str, is_partial: bool) -> Result<(), Error> {
        for (path, stored) in self.read_evidence_files()? {
            if !is_partial || stored.ok().is_none_or(|stored| stored.manifest_digest != digest) {
                remove_if_exists(&path)?;
            }
        }
        Ok(())
    }

    /// Writes the `verdict` of `reviewer_id`. If another tool's file has that name, a numbered name is used.
    pub fn write_verdict(&self, reviewer_id: &str, verdict: &Verdict) -> Result<(), Error> {
        let path = self.find_unused_path(reviewer_id, "json");
        let create_error = |problem: String| Error::Corrupt { path: path.clone(), problem };
        let json = serde_json::to_value(verdict).map_err(|error| create_error(error.to_string()))?;
        verdict::validate_verdict(&json).map_err(|invalid| create_error(invalid.0))?;
        write_json(&path, &json)
    }

    /// Writes `evidence` to one file per shard, so that the directories of shards can be merged by copying.
    pub fn write_evidence(
        &self,
        manifest: &RunManifest,
        selected_reviewers: Option<&[String]>,
        evidence: &[Evidence],
        notices: &[String],
    ) -> Result<(), Error> {
        let shard = selected_reviewers.map_or("all".into(), |ids| text::compute_digest(ids)[..12].to_owned());
        let stored = StoredEvidence {
            manifest_digest: manifest.compute_digest(),
            evidence: evidence.to_vec(),
            notices: notices.to_vec(),
        };
        write_json(&self.get_records_directory().join(format!("{EVIDENCE_PREFIX}{shard}.json")), &stored)
    }

    pub fn finish_audit(&self) -> Result<(), Error> {
        Ok(remove_if_exists(&self.get_records_directory().join(UNFINISHED_FILE))?)
    }

    /// Writes `summary`, and also `ruling` if the directory has a run manifest.
    pub fn write_ruling(&self, ruling: &crate::record::Ruling, summary: &str) -> Result<(), Error> {
        if self.get_records_directory().join(MANIFEST_FILE).exists() {
            write_json(&self.get_records_directory().join(RULING_FILE), ruling)?;
        }
        self.rename_foreign_summary()?;
        Ok(write_atomically(&self.directory.join(SUMMARY_FILE), summary)?)
    }

    /// Loads the verdicts, manifest and evidence. An unfinished audit is recorded as a reason to elevate.
    pub fn load_consensus_input(&self) -> Result<ConsensusInput, Error> {
        let mut input = self.load_partial_consensus_input()?;
        if self.get_records_directory().join(UNFINISHED_FILE).exists() {
            match &mut input.manifest {
                Some(manifest) => manifest.concerns.push("The audit did not finish".into()),
                None => input
                    .invalid_files
                    .push(InvalidVerdictFile { source: "records".into(), message: "the audit did not finish".into() }),
            }
        }

        if input.manifest.is_none() && input.verdict_files.is_empty() && input.invalid_files.is_empty() {
            return Err(Error::NoVerdict(self.directory.clone()));
        }
        Ok(input)
    }

    /// Loads the consensus input during a running audit, ignoring the `unfinished` marker.
    pub fn load_partial_consensus_input(&self) -> Result<ConsensusInput, Error> {
        let mut input = ConsensusInput::default();
        let files = self.list_verdict_files()?;
        let parsed_files: Vec<_> = files.par_iter().map(|path| read_verdicts(path)).collect();
        for (path, verdicts) in files.iter().zip(parsed_files) {
            let source = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            match verdicts {
                Ok(verdicts) => input
                    .verdict_files
                    .extend(verdicts.into_iter().map(|verdict| VerdictFile { source: source.clone(), verdict })),
                Err(problem) => input.invalid_files.push(InvalidVerdictFile { source, message: problem }),
            }
        }

        self.load_manifest_and_evidence(&mut input)?;

        let current_directory = std::env::current_dir().unwrap_or_default();
        let repository = Repository::find_enclosing(&current_directory.join(&self.directory))
            .or_else(|| Repository::find_enclosing(&current_directory));
        let root = repository.as_ref().map_or(current_directory.as_path(), Repository::root);
        input.make_paths_relative(|path| root.join(path).is_file());
        Ok(input)
    }

    /// Adds the run manifest, if there is one, and its evidence to `input`.
    fn load_manifest_and_evidence(&self, input: &mut ConsensusInput) -> Result<(), Error> {
        let path = self.get_records_directory().join(MANIFEST_FILE);
        if !path.exists() {
            return Ok(());
        }
        let mut manifest: RunManifest = read_json(&path)?;
        if manifest.schema_version > RunManifest::VERSION {
            return Err(Error::Corrupt { path, problem: format!("its version is {}", manifest.schema_version) });
        }

        for (_, stored) in self.read_evidence_files()? {
            let stored = stored?;
            if stored.manifest_digest == manifest.compute_digest() {
                input.evidence.extend(stored.evidence);
                manifest.notices.extend(stored.notices);
            }
        }
        input.manifest = Some(manifest);
        Ok(())
    }

    fn list_verdict_files(&self) -> Result<Vec<PathBuf>, FileError> {
        let is_verdict = |path: &PathBuf| {
            // macOS leaves `._name` files beside the real ones in archives.
            let is_resource_fork = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"._"));
            has_verdict_extension(path) && !is_resource_fork
        };
        Ok(list_directory(&self.directory)?.into_iter().filter(is_verdict).collect())
    }

    fn read_evidence_files(&self) -> Result<impl Iterator<Item = (PathBuf, Result<StoredEvidence, Error>)>, FileError> {
        let is_shard_name =
            |shard: &str| shard == "all" || shard.len() == 12 && shard.bytes().all(|byte| byte.is_ascii_hexdigit());
        let is_evidence = move |path: &PathBuf| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            name.strip_prefix(EVIDENCE_PREFIX).and_then(|rest| rest.strip_suffix(".json")).is_some_and(is_shard_name)
        };
        Ok(list_directory(&self.get_records_directory())?
            .into_iter()
            .filter(is_evidence)
            .map(|path| (path.clone(), read_json(&path))))
    }
}

/// True if `summary` starts as a rendered ruling does: `## `, an icon, then ` Tribunal: `.
fn has_ruling_heading(summary: &str) -> bool {
    let Some((icon, title)) = summary.strip_prefix("## ").and_then(|heading| heading.split_once(' ')) else {
        return false;
    };
    ["✅", "🟡", "⛔"].contains(&icon) && title.starts_with("Tribunal: ")
}
