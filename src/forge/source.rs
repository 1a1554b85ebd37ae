//! Reads a pull request's code from the local clone if the commits are available, or else through the forge's API.

use std::collections::BTreeMap;
use std::sync::Arc;

use futures_util::stream::{self, StreamExt};

use crate::change::{Change, FileChange, Repository, Tree, TreeEntry};
use crate::config;
use crate::error::BoxedError;
use crate::forge::{self, ChangedFile, Forge, PullRequest};
use crate::record::Binding;
use crate::text;
use crate::verdict::SkippedFile;

/// Each file takes up to two requests, and the hourly rate limit is a few thousand.
const MAX_API_FILES: usize = 1000;
const MAX_CONCURRENT_REQUESTS: usize = 8;

/// A pull request, and the local clone that may contain its commits.
#[derive(Clone, Copy)]
pub struct PullSource<'a> {
    pub forge: &'a dyn Forge,
    pub pull: &'a PullRequest,
    pub clone: Option<&'a Repository>,
}

impl PullSource<'_> {
    /// Returns the change, and the files that could not be fetched.
    pub async fn load_change(&self) -> Result<(Change, Vec<SkippedFile>), BoxedError> {
        // After the merge, the base branch contains the head, so the diff against it would be empty.
        let merge_base = self.pull.merge_base.as_ref().filter(|_| self.pull.state == forge::PullState::Merged);
        let (mut change, unfetched_files) = match self.clone.filter(|clone| self.ensure_commits(clone)) {
            Some(clone) => {
                (Change::from_revisions(clone, merge_base.unwrap_or(&self.pull.base), &self.pull.head)?, Vec::new())
            }
            None => self.fetch_change().await?,
        };
        change.description = format!("{}\n\n{}", self.pull.title, self.pull.description);
        Ok((change, unfetched_files))
    }

    /// Returns the binding fields that identify this pull request. The audit sets the others.
    pub fn build_binding(&self) -> Binding {
        Binding {
            repository: Some(self.forge.location().repository.clone()),
            pull_request: Some(self.pull.number),
            base_branch: Some(self.pull.base_branch.clone()),
            ..Binding::default()
        }
    }

    /// Returns the tree of the base commit. Without a clone, it contains only the policy directory.
    pub async fn load_trusted_tree(&self) -> Result<Tree, forge::Error> {
        let commit = &self.pull.base;
        if let Some(tree) = self.find_local_tree(commit) {
            return Ok(tree);
        }
        let mut files = Vec::new();
        for path in self.forge.list_paths_under(commit, config::CONFIG_DIRECTORY).await? {
            files.push((path.clone(), self.fetch_required_file(commit, &path).await?));
        }
        Ok(Tree::from_entries(Some(commit.clone()), files))
    }

    /// Returns true if `commit`, an ancestor of the head, is its merge base with the base branch.
    pub async fn is_merge_base(&self, commit: &str) -> Result<bool, forge::Error> {
        let find_local_merge_base = || self.clone?.find_fork_point(&self.pull.base, &self.pull.head);
        Ok(commit == self.pull.base
            || find_local_merge_base().is_some_and(|fork| fork == commit)
            || self.forge.fetch_merge_base(self.pull).await? == commit)
    }

    /// Returns the text of `path` in `commit`, which may be any current or previous commit of the pull request.
    pub async fn read_file(&self, commit: &str, path: &str) -> Result<Option<Arc<str>>, forge::Error> {
        match self.find_local_tree(commit) {
            Some(tree) => Ok(tree.read_text(path)),
            None if !crate::change::is_safe_path(path) => Ok(None),
            None => Ok(self.forge.fetch_file(commit, path).await?.and_then(|entry| entry.as_text().cloned())),
        }
    }

    /// Returns the change to the text file `path` between `old_commit` and `new_commit`.
    pub async fn diff_file(&self, old_commit: &str, new_commit: &str, path: &str) -> Result<FileChange, forge::Error> {
        let to_entry = |text: Arc<str>| TreeEntry::from_bytes(text.as_bytes());
        let before = self.read_file(old_commit, path).await?.map(to_entry);
        let after = self.read_file(new_commit, path).await?.map(to_entry);
        Ok(FileChange::new(path.to_owned(), None, before, after))
    }

    fn find_local_tree(&self, commit: &str) -> Option<Tree> {
        let clone = self.clone?;
        Some(Tree::from_commit(clone, &clone.resolve_commit(commit).ok()?))
    }

    /// Returns true if `clone` has the base and the head. Fetches them only from a remote of this repository.
    fn ensure_commits(&self, clone: &Repository) -> bool {
        let location = self.forge.location();
        let PullRequest { base, head, .. } = self.pull;
        if clone.find_fork_point(base, head).is_some() {
            return true;
        }
        let Some((name, _)) = clone.list_remotes().into_iter().find(|(_, url)| location.is_remote(url)) else {
            return false;
        };
        let authorized_remote =
            location.build_git_auth_header().map(|header| (location.format_clone_url(), Some(header)));
        let named_refs = [location.format_head_ref(self.pull.number), format!("refs/heads/{}", self.pull.base_branch)];
        // A ref may have moved or been deleted, and some servers reject a fetch by commit id.
        let refspec_sets = [[head.clone(), base.clone()], named_refs];
        [(name, None)].into_iter().chain(authorized_remote).any(|(remote, header)| {
            refspec_sets
                .iter()
                .any(|refs| clone.fetch_commits(&remote, header.as_deref(), refs, [base, head]).unwrap_or(false))
        })
    }

    async fn fetch_change(&self) -> Result<(Change, Vec<SkippedFile>), BoxedError> {
        let base = self.forge.fetch_merge_base(self.pull).await?;
        let head = &self.pull.head;
        let changed_files = self.forge.list_changed_files(self.pull).await?;
        // The file list describes the current head, which may have changed.
        let current_pull = self.forge.fetch_pull(self.pull.number).await?;
        if (&current_pull.head, &current_pull.base_branch) != (head, &self.pull.base_branch) {
            return Err(forge::Error::PullChanged.into());
        }

        let skip_file = |path: &str, reason: String| SkippedFile { file_path: path.to_owned(), reason };
        let (fetchable, excess) = changed_files.split_at(changed_files.len().min(MAX_API_FILES));
        let limit_reason = format!("exceeds the limit of {MAX_API_FILES} files without a clone");
        let mut skipped_files: Vec<_> = excess.iter().map(|file| skip_file(&file.path, limit_reason.clone())).collect();
        if let Some(unlisted_count @ 1..) =
            self.pull.changed_files.map(|total| total.saturating_sub(changed_files.len()))
        {
            skipped_files.push(skip_file(
                &text::format_count(unlisted_count, "more file"),
                "the forge does not list them".into(),
            ));
        }
        let mut files = Vec::new();

        let mut fetched =
            stream::iter(fetchable).map(|file| self.fetch_file_change(&base, file)).buffered(MAX_CONCURRENT_REQUESTS);
        for file in fetchable {
            match fetched.next().await {
                Some(Ok(changed)) => files.push(changed),
                Some(Err(error)) => skipped_files.push(skip_file(&file.path, error.to_string())),
                None => break,
            }
        }

        let build_tree = |commit: &String, get_entry: fn(&FileChange) -> Option<(String, TreeEntry)>| {
            Tree::from_entries(Some(commit.clone()), files.iter().filter_map(get_entry).collect::<BTreeMap<_, _>>())
        };
        let before = build_tree(&base, |file| {
            Some((file.old_path.as_ref().unwrap_or(&file.path).clone(), file.before.clone()?))
        });
        let after = build_tree(head, |file| Some((file.path.clone(), file.after.clone()?)));
        let mut change = Change::new(before, after, files);
        change.trusted = self.load_trusted_tree().await?;
        change.notices.push(
            "Read through the API: only the changed files were available. Run in a clone to include the rest".into(),
        );
        Ok((change, skipped_files))
    }

    async fn fetch_file_change(&self, base: &str, file: &ChangedFile) -> Result<FileChange, forge::Error> {
        let old_path = file.old_path.as_ref().unwrap_or(&file.path);
        let before = if file.added { None } else { Some(self.fetch_required_file(base, old_path).await?) };
        let after =
            if file.deleted { None } else { Some(self.fetch_required_file(&self.pull.head, &file.path).await?) };
        Ok(FileChange::new(file.path.clone(), file.old_path.clone(), before, after))
    }

    /// Fetches a file that the forge has listed, so a 404 is an error.
    async fn fetch_required_file(&self, commit: &str, path: &str) -> Result<TreeEntry, forge::Error> {
        let location = self.forge.location();
        self.forge.fetch_file(commit, path).await?.ok_or_else(|| forge::Error::NotFound {
            kind: location.kind,
            resource: format!("contents for `{path}`"),
            hint: location.format_token_hint(),
        })
    }
}
