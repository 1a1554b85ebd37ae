//! A content-addressed cache of model responses, stored outside the checkout.
//!
//! The cache only reduces cost, so an unreadable entry is a miss.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs, io};

use etcetera::BaseStrategy;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::text;

const MAX_ENTRY_AGE: Duration = Duration::from_secs(30 * 24 * 60 * 60);
const EXTENSION: &str = "answer";
const MAX_ENTRY_BYTES: u64 = 64 << 20;
/// The length of a key, which is a SHA-256 digest in hex.
const KEY_LENGTH: usize = 64;

pub struct Cache {
    directory: PathBuf,
}

impl Cache {
    /// Returns the cache below `TRIBUNAL_CACHE_DIR` or the user's cache directory, or `None` if there is neither.
    pub fn for_current_user() -> Option<Self> {
        let configured_root =
            env::var_os("TRIBUNAL_CACHE_DIR").filter(|directory| !directory.is_empty()).map(PathBuf::from);
        let root =
            configured_root.or_else(|| Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("tribunal")))?;
        Some(Self { directory: std::path::absolute(root.join("answers")).ok()? })
    }

    pub fn directory(&self) -> &Path {
        &self.directory
    }

    /// Returns the entry for the digest `key`, or `None` if it is absent or unreadable.
    pub fn get<T: DeserializeOwned>(&self, key: &str) -> Option<T> {
        let json = text::read_file(&self.get_entry_path(key), MAX_ENTRY_BYTES).ok()?;
        serde_json::from_str(&json).ok()
    }

    /// Stores `entry` atomically under the digest `key`.
    pub fn put(&self, key: &str, entry: &impl Serialize) -> io::Result<()> {
        let ignore_path = self.directory.join(".gitignore");
        if ignore_path.symlink_metadata().is_err() {
            fs::create_dir_all(&self.directory)?;
            // `TRIBUNAL_CACHE_DIR` may name a directory that also holds the user's files.
            let key_pattern = "[0-9a-f]".repeat(KEY_LENGTH);
            fs::write(ignore_path, format!("/.gitignore\n/{key_pattern}.*\n"))?;
        }

        let mut file = tempfile::NamedTempFile::new_in(&self.directory)?;
        file.write_all(&serde_json::to_vec(entry)?)?;
        file.persist(self.get_entry_path(key))?;
        Ok(())
    }

    /// Removes the entries that are older than `MAX_ENTRY_AGE`.
    pub fn prune(&self) {
        let get_age = |entry: &fs::DirEntry| entry.metadata().ok()?.modified().ok()?.elapsed().ok();
        for entry in fs::read_dir(&self.directory).into_iter().flatten().flatten() {
            if is_cache_entry(&entry.path()) && get_age(&entry) > Some(MAX_ENTRY_AGE) {
                let _ = fs::remove_file(entry.path());
            }
        }
    }

    fn get_entry_path(&self, key: &str) -> PathBuf {
        self.directory.join(key).with_extension(EXTENSION)
    }
}

fn is_cache_entry(path: &Path) -> bool {
    let key = path.file_stem().unwrap_or_default().as_encoded_bytes();
    let is_digest = key.len() == KEY_LENGTH && key.iter().all(u8::is_ascii_hexdigit);
    is_digest && path.extension().is_some_and(|extension| extension == EXTENSION)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn expire_file(path: &Path) {
        let modified_at = std::time::SystemTime::now() - 2 * MAX_ENTRY_AGE;
        fs::File::options().write(true).open(path).unwrap().set_modified(modified_at).unwrap();
    }

    #[test]
    fn expired_entries_are_pruned_and_corrupt_entries_are_misses() {
        let temporary_directory = tempfile::tempdir().unwrap();
        let cache = Cache { directory: temporary_directory.path().join("answers") };
        let keys = ["old", "new", "corrupt"].map(|name| text::compute_digest([name]));
        keys.iter().for_each(|key| cache.put(key, &7).unwrap());
        expire_file(&cache.get_entry_path(&keys[0]));
        fs::write(cache.get_entry_path(&keys[2]), "{").unwrap();
        cache.prune();
        assert_eq!(keys.map(|key| cache.get::<u8>(&key)), [None, Some(7), None]);
    }

    #[test]
    fn user_files_in_the_cache_directory_are_neither_pruned_nor_ignored() {
        let temporary_directory = tempfile::tempdir().unwrap();
        let cache = Cache { directory: temporary_directory.path().to_owned() };
        let user_file = temporary_directory.path().join("question-1.answer");
        fs::write(&user_file, "42").unwrap();
        expire_file(&user_file);
        cache.put(&text::compute_digest(["key"]), &7).unwrap();
        cache.prune();
        let run_git = |arguments: &[&str]| {
            std::process::Command::new("git")
                .current_dir(temporary_directory.path())
                .args(arguments)
                .output()
                .unwrap()
                .stdout
        };
        run_git(&["init", "-q"]);
        assert_eq!(run_git(&["ls-files", "--others", "--exclude-standard"]), b"question-1.answer\n");
    }
}
