//! One changed file: its base and head versions and the hunks between them.

use std::sync::{Arc, OnceLock};

use super::Role;
use super::hunks::{Hunk, compute_hunks};
use crate::text::{self, secrets::Secret};
use crate::verdict::{LineRange, Side};

/// A larger file is listed but not read.
pub const MAX_FILE_BYTES: u64 = 4 << 20;
/// The length of the prefix in which git looks for a NUL byte to detect a binary file.
const BINARY_PROBE_BYTES: usize = 8000;

/// The content and mode of a path in one revision.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TreeEntry {
    pub content: FileContent,
    pub executable: bool,
}

/// The content of a tree entry. Each non-text variant holds an identifier, so that versions can be compared.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum FileContent {
    /// Decoded text with LF line endings.
    Text(Arc<str>),
    Binary(String),
    TooLarge(String),
    /// The target path, which is never followed.
    Symlink(String),
    /// The submodule's commit id.
    Submodule(String),
}

impl TreeEntry {
    /// Creates a non-executable regular file with the contents `bytes`.
    pub fn from_bytes(bytes: &[u8]) -> Self {
        let compute_digest = || text::compute_digest([bytes]);
        let text = text::decode_text(bytes);
        let is_transcoded = matches!(text, std::borrow::Cow::Owned(_));
        // Like git, look for NUL at the start of well-formed UTF-8 only, so that one stray byte cannot hide it.
        let inspected_length = if is_transcoded { text.len() } else { text.len().min(BINARY_PROBE_BYTES) };

        let content = if bytes.len() as u64 > MAX_FILE_BYTES {
            FileContent::TooLarge(compute_digest())
        } else if text.as_bytes()[..inspected_length].contains(&0) {
            FileContent::Binary(compute_digest())
        } else if text.contains('\r') {
            FileContent::Text(text.replace("\r\n", "\n").into())
        } else {
            FileContent::Text(text.into())
        };
        Self { content, executable: false }
    }

    pub fn as_text(&self) -> Option<&Arc<str>> {
        match &self.content {
            FileContent::Text(text) => Some(text),
            _ => None,
        }
    }

    /// Returns the text, or the identifier of non-text content.
    pub(super) fn get_identity(&self) -> &str {
        use FileContent::{Binary, Submodule, Symlink, Text, TooLarge};
        match &self.content {
            Text(text) => text,
            Binary(id) | TooLarge(id) | Symlink(id) | Submodule(id) => id,
        }
    }

    pub(super) fn get_git_mode(&self) -> &'static str {
        match self.content {
            FileContent::Symlink(_) => "120000",
            FileContent::Submodule(_) => "160000",
            _ if self.executable => "100755",
            _ => "100644",
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FileStatus {
    Added,
    Deleted,
    Modified,
    Renamed,
}

#[derive(Debug, Clone)]
pub struct FileChange {
    /// The path on head, or on base if the file was deleted.
    pub path: String,
    /// The path on base, if the file was renamed.
    pub old_path: Option<String>,
    pub before: Option<TreeEntry>,
    pub after: Option<TreeEntry>,
    /// True if only a patch's hunks are known. They keep their line numbers, padded with blank lines.
    pub hunks_only: bool,
    /// The roles on base and head, derived from the path unless [`super::Change::promote_to_product`] overrides them.
    pub(super) roles: [Role; 2],
    hunks: OnceLock<Vec<Hunk>>,
    secrets: [OnceLock<Vec<Secret>>; 2],
}

impl FileChange {
    pub fn new(path: String, old_path: Option<String>, before: Option<TreeEntry>, after: Option<TreeEntry>) -> Self {
        let old_path = old_path.filter(|old| *old != path);
        let roles = [Role::from_path(old_path.as_ref().unwrap_or(&path)), Role::from_path(&path)];
        Self {
            path,
            old_path,
            before,
            after,
            hunks_only: false,
            roles,
            hunks: OnceLock::new(),
            secrets: Default::default(),
        }
    }

    pub fn get_status(&self) -> FileStatus {
        match (&self.before, &self.after) {
            (None, _) => FileStatus::Added,
            (_, None) => FileStatus::Deleted,
            _ if self.old_path.is_some() => FileStatus::Renamed,
            _ => FileStatus::Modified,
        }
    }

    /// Returns the role on head, or on base if the file was deleted.
    pub fn get_role(&self) -> Role {
        self.get_role_on(if self.after.is_some() { Side::Head } else { Side::Base })
    }

    pub fn get_role_on(&self, side: Side) -> Role {
        self.roles[usize::from(side.is_head())]
    }

    pub fn get_path_on(&self, side: Side) -> &str {
        self.old_path.as_deref().filter(|_| side == Side::Base).unwrap_or(&self.path)
    }

    /// Returns `None` if the file is absent from `side` or is not text there.
    pub fn get_text(&self, side: Side) -> Option<&Arc<str>> {
        match side {
            Side::Base => self.before.as_ref()?.as_text(),
            Side::Head => self.after.as_ref()?.as_text(),
        }
    }

    /// Returns the secrets in the text on `side`. The result is cached.
    pub fn get_secrets(&self, side: Side) -> &[Secret] {
        let find_secrets =
            || text::secrets::find_in_file(self.get_path_on(side), self.get_text(side).map_or("", |text| text));
        self.secrets[usize::from(side.is_head())].get_or_init(find_secrets)
    }

    /// Returns the content on head, or on base if the file was deleted.
    pub fn get_content(&self) -> Option<&FileContent> {
        self.after.as_ref().or(self.before.as_ref()).map(|entry| &entry.content)
    }

    pub fn is_text(&self) -> bool {
        matches!(self.get_content(), Some(FileContent::Text(_)))
    }

    /// Returns the hunks between base and head. The result is cached.
    pub fn get_hunks(&self) -> &[Hunk] {
        self.hunks.get_or_init(|| {
            if !self.is_text() {
                return Vec::new();
            }
            let [before, after] = [Side::Base, Side::Head].map(|side| self.get_text(side).map_or("", |text| &**text));
            compute_hunks(before, after)
        })
    }

    /// True if the change added (on head) or removed (on base) any of `lines`.
    pub fn changes_lines(&self, side: Side, lines: LineRange) -> bool {
        let hunks = self.get_hunks();
        let later_hunks = &hunks[hunks.partition_point(|hunk| hunk.get_range(side).end <= lines.start)..];
        later_hunks
            .iter()
            .map(|hunk| hunk.get_range(side))
            .take_while(|range| range.start <= lines.end)
            .any(|range| !range.is_empty())
    }

    /// Returns the counts of added and of removed lines.
    pub fn count_changed_lines(&self) -> (usize, usize) {
        self.get_hunks()
            .iter()
            .fold((0, 0), |(added, removed), hunk| (added + hunk.added.len(), removed + hunk.removed.len()))
    }

    /// Hashes the path, mode and content of both sides.
    pub fn compute_digest(&self) -> String {
        let sides = [&self.before, &self.after]
            .map(|side| side.as_ref().map_or(["", ""], |entry| [entry.get_git_mode(), entry.get_identity()]));
        text::compute_digest([self.get_path_on(Side::Base), &self.path].into_iter().chain(sides.into_iter().flatten()))
    }
}
