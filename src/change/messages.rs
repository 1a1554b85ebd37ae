//! The commit messages of a change.

use super::{Change, git};

/// Older commits of a longer branch are not read.
const MAX_COMMITS: &str = "--max-count=100";

/// One commit between the merge base and head.
#[derive(Debug)]
pub struct CommitMessage {
    pub text: String,
    /// The paths that the commit changes.
    pub paths: Vec<String>,
}

impl Change {
    /// Returns the change's commits without merges, newest first. It is empty for a change that has no local history.
    pub fn list_commit_messages(&self) -> Vec<CommitMessage> {
        let Some(((repository, head), base)) = self.head.get_stored_commit().zip(self.base.commit()) else {
            return Vec::new();
        };
        let options = ["--no-merges", "--no-renames", "--no-show-signature", "--no-relative", "--name-only", "-z"];
        // A path is never empty, so the empty field that `%x00` adds starts a commit.
        let arguments = ["log", "--format=%x00>%B", MAX_COMMITS, &format!("{base}..{head}")];
        let output = repository.run_git(&[&arguments[..], &options].concat()).unwrap_or_default();

        let fields: Vec<&[u8]> = output.split(|byte| *byte == 0).collect();
        let parse_commit = |commit_fields: &[&[u8]]| {
            let (text, paths) = commit_fields.split_first()?;
            Some(CommitMessage {
                text: String::from_utf8_lossy(text.strip_prefix(b">")?).trim().to_owned(),
                paths: paths.iter().map(|path| git::decode_path(path.trim_ascii_start())).collect(),
            })
        };
        fields.split(|field| field.is_empty()).filter_map(parse_commit).collect()
    }
}
