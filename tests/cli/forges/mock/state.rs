//! The state of a mock forge: one repository with one pull request, and optionally a second.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::Command;

use super::Fault;
use crate::forges::fixture::{AUTHOR, GATE, REVIEWER, VISITOR};

pub const ACCOUNTS: [&str; 4] = [GATE, AUTHOR, REVIEWER, VISITOR];

pub fn format_token(account: &str) -> String {
    // On GitHub, the gate uses a workflow's installation token.
    let prefix = if account == GATE { "ghs_" } else { "" };
    format!("{prefix}credential-of-{account}")
}

#[derive(Clone, Default)]
pub struct MockForgeState {
    pub origin: String,
    pub repository: PathBuf,
    /// A logical clock in seconds. Each event advances it by one.
    pub clock: u64,
    /// Pull request 2. The statuses of all commits are in the outer state.
    pub second_pull: Option<Box<MockForgeState>>,
    pub is_closed: bool,
    pub title: String,
    pub draft: bool,
    /// The clock value at the merge.
    pub merged_at: Option<u64>,
    pub base_branch: String,
    pub base: String,
    pub merge_base: String,
    pub head: String,
    pub files: Vec<File>,
    pub labels: Vec<String>,
    /// The repository's labels, with their descriptions.
    pub defined_labels: BTreeMap<String, Option<String>>,
    pub notes: Vec<Note>,
    pub history: Vec<Event>,
    pub statuses: Vec<Status>,
    pub writers: Vec<String>,
    /// Whether the head branch is in `visitor/shop`.
    pub is_fork: bool,

    /// Requests whose `METHOD path` contains one of these get a 403.
    pub forbidden: Vec<&'static str>,
    /// Requests whose `METHOD path` contains one of these get a 404.
    pub not_found: Vec<&'static str>,
    /// The maximum length of the list of changed files.
    pub file_limit: usize,
    /// The zero-based index of the request that fails, and the fault to inject.
    pub fault: Option<(usize, Fault)>,
    /// Each request as `METHOD path`. GraphQL queries are `QUERY`.
    pub requests: Vec<String>,
}

#[derive(Clone)]
pub struct File {
    /// `A`, `D`, `M` or `R`.
    pub status: char,
    pub path: String,
    pub old_path: String,
    pub patch: Option<String>,
}

#[derive(Clone)]
pub struct Note {
    /// The clock value at creation.
    pub id: u64,
    pub author: String,
    pub body: String,
    pub updated: u64,
    pub position: Option<InlinePosition>,
    pub reply_to: Option<u64>,
    pub resolved: bool,
}

#[derive(Clone)]
pub struct InlinePosition {
    pub path: String,
    pub line: u64,
    pub is_on_base: bool,
    pub commit: String,
}

#[derive(Clone)]
pub struct Event {
    pub timestamp: u64,
    pub account: String,
    pub kind: EventKind,
}

#[derive(Clone, PartialEq)]
pub enum EventKind {
    Labeled(String),
    Unlabeled(String),
    Pushed(String),
    Approved(String),
    Reviewed(String),
    Retargeted,
}

#[derive(Clone)]
pub struct Status {
    pub timestamp: u64,
    pub commit: String,
    pub state: String,
    pub description: String,
    pub target_url: String,
}

/// A line of a diff: its hunk, and its number on each side.
pub type DiffRow = (usize, Option<u64>, Option<u64>);

pub fn format_time(clock: u64) -> String {
    jiff::Timestamp::from_second(1_700_000_000 + clock as i64).unwrap().to_string()
}

impl MockForgeState {
    pub fn new(origin: String, repository: PathBuf) -> Self {
        let writers = [GATE, AUTHOR, REVIEWER].map(str::to_owned).to_vec();
        let title = "A change".into();
        let base_branch = "main".into();
        Self { origin, repository, title, base_branch, writers, file_limit: 3000, ..Self::default() }
    }

    pub fn is_open(&self) -> bool {
        self.merged_at.is_none() && !self.is_closed
    }

    pub fn advance_clock(&mut self) -> u64 {
        self.clock += 1;
        self.clock
    }

    pub fn record_event(&mut self, account: &str, kind: EventKind) {
        let timestamp = self.advance_clock();
        self.history.push(Event { timestamp, account: account.into(), kind });
    }

    pub fn run_git(&self, arguments: &[&str]) -> Option<Vec<u8>> {
        let mut git = Command::new("git");
        git.current_dir(&self.repository).env_clear().env("PATH", std::env::var_os("PATH").unwrap_or_default());
        let output = git.env("GIT_CONFIG_NOSYSTEM", "1").arg("--literal-pathspecs").args(arguments).output().unwrap();
        output.status.success().then_some(output.stdout)
    }

    pub fn run_git_text(&self, arguments: &[&str]) -> String {
        String::from_utf8_lossy(&self.run_git(arguments).unwrap_or_default()).trim_end_matches('\n').to_owned()
    }

    pub fn sync_branches(&mut self) {
        let head = self.run_git_text(&["rev-parse", "change"]);
        if head != self.head {
            self.record_event(AUTHOR, EventKind::Pushed(head.clone()));
        }
        self.head = head;
        self.base = self.run_git_text(&["rev-parse", &self.base_branch]);
        self.merge_base = self.run_git_text(&["merge-base", &self.base, &self.head]);
        let run_diff =
            |options: &[&str]| self.run_git_text(&[&["diff", "-M"], options, &[&self.merge_base, &self.head]].concat());
        let names = run_diff(&["--name-status", "-z"]);
        let full_diff = run_diff(&[]);
        let mut names = names.split_terminator('\0');
        let mut parse_file = |section: &str| {
            let status = names.next()?.chars().next()?;
            let old_path = names.next()?.to_owned();
            let path = if status == 'R' { names.next()?.to_owned() } else { old_path.clone() };
            Some(File {
                status,
                path,
                old_path,
                patch: section.find("\n@@ ").map(|offset| section[offset + 1..].to_owned()),
            })
        };
        self.files = full_diff.split("\ndiff --git ").filter_map(&mut parse_file).collect();
    }

    /// Returns the mode, type, id and path of each entry that `git ls-tree` lists.
    pub fn list_tree(&self, commit: &str, path: &str, recursive: bool) -> Vec<[String; 4]> {
        let listing = self.run_git_text(&["ls-tree", if recursive { "-rtz" } else { "-z" }, commit, "--", path]);
        let parse_entry = |line: &str| {
            let fields: Vec<_> = line.splitn(4, [' ', '\t']).map(str::to_owned).collect();
            fields.try_into().unwrap()
        };
        listing.split_terminator('\0').map(parse_entry).collect()
    }

    pub fn list_diff_rows(&self, path: &str) -> Vec<DiffRow> {
        let patch = self.files.iter().find(|file| file.path == path).and_then(|file| file.patch.clone());
        let mut rows = Vec::new();
        for (hunk, text) in format!("\n{}", patch.unwrap_or_default()).split("\n@@ -").skip(1).enumerate() {
            let parse_start = |text: &str| text.split([',', ' ']).next().unwrap().parse::<u64>().unwrap()..;
            let mut old = parse_start(text);
            let mut new = parse_start(text.split_once(" +").unwrap().1);
            for line in text.lines().skip(1) {
                match line.chars().next() {
                    Some('+') => rows.push((hunk, None, new.next())),
                    Some('-') => rows.push((hunk, old.next(), None)),
                    Some(' ') => rows.push((hunk, old.next(), new.next())),
                    _ => {}
                }
            }
        }
        rows
    }

    pub fn add_label(&mut self, account: &str, name: &str) {
        self.defined_labels.entry(name.into()).or_default();
        if !self.labels.iter().any(|label| label == name) {
            self.labels.push(name.into());
            self.record_event(account, EventKind::Labeled(name.into()));
        }
    }

    pub fn remove_label(&mut self, account: &str, name: &str) -> bool {
        let Some(index) = self.labels.iter().position(|label| label == name) else { return false };
        self.labels.remove(index);
        self.record_event(account, EventKind::Unlabeled(name.into()));
        true
    }

    pub fn add_note(
        &mut self,
        account: &str,
        body: &str,
        place: Option<InlinePosition>,
        reply_to: Option<u64>,
    ) -> Note {
        let id = self.advance_clock();
        let author = account.into();
        let body = body.trim_end().into();
        let note = Note { id, author, body, updated: id, position: place, reply_to, resolved: false };
        self.notes.push(note.clone());
        note
    }

    /// Only its author may edit a comment.
    pub fn edit_note(&mut self, account: &str, id: &str, body: &str) -> Option<Note> {
        let now = self.advance_clock();
        let note = self.notes.iter_mut().find(|note| note.id.to_string() == id && note.author == account)?;
        (note.body, note.updated) = (body.trim_end().into(), now);
        Some(note.clone())
    }

    pub fn delete_note(&mut self, account: &str, id: &str) -> bool {
        let index = self.notes.iter().position(|note| note.id.to_string() == id && note.author == account);
        index.map(|index| self.notes.remove(index)).is_some()
    }

    pub fn set_status(&mut self, commit: &str, state: &str, description: &str, target_url: &str) -> Status {
        let [commit, state, description, target_url] = [commit, state, description, target_url].map(str::to_owned);
        let status = Status { timestamp: self.advance_clock(), commit, state, description, target_url };
        self.statuses.push(status.clone());
        status
    }

    pub fn list_write_requests(&self) -> Vec<&String> {
        self.requests.iter().filter(|request| !request.starts_with("GET") && !request.starts_with("QUERY")).collect()
    }
}
