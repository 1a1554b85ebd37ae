//! Creates and pushes commits without modifying the working tree, the index or any local branch.

use std::fs;

use super::{Error, Repository, git};
use crate::error::FileError;

/// The new contents and mode of one file.
#[derive(Debug, Clone)]
pub struct FileUpdate {
    pub path: String,
    pub bytes: Vec<u8>,
    pub executable: bool,
}

impl Repository {
    /// Returns the undecoded contents of `path` in `commit`.
    pub fn read_file_bytes(&self, commit: &str, path: &str) -> Result<Option<Vec<u8>>, Error> {
        self.read_object(&format!("{commit}:{path}"))
    }

    /// Fails if git has no committer name and email.
    pub fn check_identity(&self) -> Result<(), Error> {
        self.run_git(&["var", "GIT_COMMITTER_IDENT"]).map(drop)
    }

    /// Commits `files` on top of `parent` as the user, and returns the commit id. No hook or filter runs.
    pub fn create_commit(&self, parent: &str, files: &[FileUpdate], message: &str) -> Result<String, Error> {
        let temporary_directory =
            tempfile::tempdir().map_err(FileError::wrap_io("create a directory in", std::env::temp_dir()))?;
        let index_path = temporary_directory.path().join("index");
        let stdin_path = temporary_directory.path().join("input");
        let run_git = |arguments: &[&str], bytes: &[u8]| {
            let stdin = fs::write(&stdin_path, bytes).and_then(|()| fs::File::open(&stdin_path));
            let mut command = self.build_git_command(arguments);
            command.env("GIT_INDEX_FILE", &index_path).stdin(stdin.map_err(FileError::wrap_io("write", &stdin_path))?);
            let stdout = git::check_output(arguments, command.output())?;
            Ok::<_, Error>(String::from_utf8_lossy(&stdout).trim().to_owned())
        };

        run_git(&["read-tree", parent], b"")?;
        for FileUpdate { path, bytes, executable } in files {
            let blob_id = run_git(&["hash-object", "-w", "--no-filters", "--stdin"], bytes)?;
            let mode = if *executable { "100755" } else { "100644" };
            run_git(&["update-index", "--add", "--cacheinfo", mode, &blob_id, path], b"")?;
        }

        let tree_id = run_git(&["write-tree"], b"")?;
        run_git(&["commit-tree", "-p", parent, &tree_id], message.as_bytes())
    }

    /// Advances `branch` on `remote` from `old_id` to its descendant `new_id`. Fails if it is no longer at `old_id`.
    /// `remote` is a name or a URL, and `header` holds credentials for that URL only.
    pub fn push_branch(
        &self,
        remote: &str,
        header: Option<&str>,
        branch: &str,
        [old_id, new_id]: [&str; 2],
    ) -> Result<(), Error> {
        let lease = format!("--force-with-lease=refs/heads/{branch}:{old_id}");
        let refspec = format!("{new_id}:refs/heads/{branch}");
        let arguments =
            ["push", "--quiet", "--no-follow-tags", "--recurse-submodules=no", &lease, "--", remote, &refspec];
        git::check_output(&arguments, self.build_authorized_command(&arguments, remote, header).output()).map(drop)
    }
}
