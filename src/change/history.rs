//! Resolves revisions and computes the differences between commits.

use rayon::prelude::*;

use super::{Error, FileChange, FileContent, Repository, SizeLimiter, Tree, TreeEntry, git};
use crate::text;

/// The candidates for the default branch, in order of precedence.
const DEFAULT_BRANCHES: &[&str] = &[
    "refs/remotes/origin/HEAD",
    "refs/remotes/origin/main",
    "refs/remotes/origin/master",
    "refs/heads/main",
    "refs/heads/master",
    "refs/heads/trunk",
    "refs/heads/develop",
];

impl Tree {
    /// Returns the tree from which policy is read when there is no change: `base`, or the default branch.
    pub fn load_trusted(repository: &Repository, base: Option<&str>) -> Result<Self, Error> {
        let base = base.map_or_else(|| repository.find_default_branch(), |base| Ok(base.to_owned()))?;
        Ok(Self::from_commit(repository, &repository.resolve_with_suggestion(&base)?))
    }
}

impl Repository {
    /// Returns the ref that changes are merged into, such as `refs/remotes/origin/main`.
    pub fn find_default_branch(&self) -> Result<String, Error> {
        if let Some(branch) = DEFAULT_BRANCHES.iter().find(|branch| self.resolve_commit(branch).is_ok()) {
            return Ok((*branch).to_owned());
        }
        // The only branch is the default if it is checked out. With a detached `HEAD`, it could be the change itself.
        let branches =
            self.run_git_text(&["for-each-ref", "--count=2", "--format=%(refname)", "refs/heads", "refs/remotes"])?;
        match self.run_git_text(&["symbolic-ref", "-q", "HEAD"]) {
            Ok(current) if current == branches => Ok(current),
            _ => Err(Error::NoDefaultBranch),
        }
    }

    /// Like [`Repository::resolve_commit`], but the error for an unknown `revision` suggests a similar branch or tag.
    pub(super) fn resolve_with_suggestion(&self, revision: &str) -> Result<String, Error> {
        self.resolve_commit(revision).map_err(|error| {
            let Error::UnknownRevision { name, .. } = error else { return error };
            let refs = self.run_git_text(&["for-each-ref", "--format=%(refname:short)"]).unwrap_or_default();
            // A CI checkout has `origin/main` and no `main`.
            let remote_branch =
                refs.lines().find(|reference| reference.split_once('/').is_some_and(|(_, branch)| branch == name));
            let nearest = remote_branch.or_else(|| text::find_closest_match(&name, refs.lines())).map(str::to_owned);
            Error::UnknownRevision { name, nearest }
        })
    }

    /// Returns the merge base of two commit ids, or `None` if they share no history.
    pub(super) fn find_merge_base(&self, left_id: &str, right_id: &str) -> Result<Option<String>, Error> {
        if left_id == right_id {
            return Ok(Some(left_id.to_owned()));
        }
        match self.run_git_text(&["merge-base", left_id, right_id]) {
            Err(Error::Git { message, .. }) if !message.contains("fatal") => Ok(None),
            result => result.map(Some),
        }
    }

    pub(super) fn diff_commits(&self, base: &str, head: &str) -> Result<Vec<FileChange>, Error> {
        if base == head {
            return Ok(Vec::new());
        }
        let stdout =
            self.run_git(&["diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none", base, head])?;
        let fields: Vec<&[u8]> = stdout.split(|byte| *byte == 0).collect();
        SizeLimiter::check_file_count(fields.len() / 2)?;

        let mut sides = Vec::new();
        for record in fields.as_chunks::<2>().0 {
            let header = str::from_utf8(record[0]).unwrap_or_default();
            let [old_mode, new_mode, old_id, new_id, _] =
                header.trim_start_matches(':').split(' ').collect::<Vec<_>>()[..]
            else {
                return Err(Error::Git { command: "diff-tree".into(), message: format!("unexpected line `{header}`") });
            };
            sides.extend([(old_mode, old_id), (new_mode, new_id)]);
        }

        let limiter = SizeLimiter::default();
        let chunks =
            sides.par_chunks(git::compute_chunk_size(sides.len())).map(|sides| self.read_entries(sides, &limiter));
        let mut entries = chunks.collect::<Result<Vec<_>, _>>()?.into_iter().flatten();
        let mut build_file_change =
            |path| FileChange::new(git::decode_path(path), None, entries.next().flatten(), entries.next().flatten());
        Ok(fields.as_chunks::<2>().0.iter().map(|record| build_file_change(record[1])).collect())
    }

    /// Reads the entry for each mode and object id in `sides`. Regular files share one stream, to avoid round trips.
    fn read_entries(&self, sides: &[(&str, &str)], limiter: &SizeLimiter) -> Result<Vec<Option<TreeEntry>>, Error> {
        let (regular_indexes, special_indexes): (Vec<_>, Vec<_>) =
            (0..sides.len()).partition(|index| sides[*index].0.starts_with("100"));
        let mut entries = vec![None; sides.len()];
        for index in special_indexes {
            entries[index] = self.read_optional_entry(sides[index].0, sides[index].1)?;
        }

        self.stream_blobs(regular_indexes.iter().map(|index| sides[*index].1), |stream_index, contents| {
            let (mode, id) = sides[regular_indexes[stream_index]];
            let content = git::read_streamed_blob(contents)?
                .map_or_else(|| FileContent::TooLarge(id.into()), |bytes| TreeEntry::from_bytes(&bytes).content);
            entries[regular_indexes[stream_index]] =
                limiter.track_entry(Some(TreeEntry { content, executable: mode == "100755" }))?;
            Ok(())
        })?;
        Ok(entries)
    }

    /// Returns `None` for the mode `000000`, which marks an absent file.
    pub(super) fn read_optional_entry(&self, mode: &str, id: &str) -> Result<Option<TreeEntry>, Error> {
        (mode != "000000").then(|| self.read_entry(mode, id)).transpose()
    }
}
