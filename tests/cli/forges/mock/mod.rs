//! Strict, stateful mocks of GitHub and GitLab on loopback, backed by a real git repository.

mod github;
mod github_json;
mod gitlab;
mod proxy;
mod second_pull;
mod server;
mod state;

use std::sync::MutexGuard;

pub use proxy::FaultProxy;
pub use server::Fault;
pub use state::{InlinePosition, MockForgeState, Note};

use super::fixture::{ForgeDriver, GATE, ObservedComment, ObservedState};
use crate::support::Project;
use server::{Request, Server, build_error_response};
use state::EventKind;

pub type GitHub = MockForge<true>;
pub type GitLab = MockForge<false>;

pub struct MockForge<const IS_GITHUB: bool>(Server);

impl<const IS_GITHUB: bool> MockForge<IS_GITHUB> {
    pub fn lock_state(&self) -> MutexGuard<'_, MockForgeState> {
        self.0.forge_state.lock().unwrap()
    }
}

impl<const IS_GITHUB: bool> ForgeDriver for MockForge<IS_GITHUB> {
    fn create(project: &Project) -> Self {
        let handler = if IS_GITHUB { github::handle_request } else { gitlab::handle_request };
        let mock = Self(Server::start(
            project.get_root_directory(),
            move |forge_state: &mut MockForgeState, request: &Request| {
                match ["authorization", "private-token"].iter().find_map(|name| request.headers.get(*name)) {
                    // The error echoes the token, as a misconfigured proxy might.
                    Some(credential) if request.account.is_none() => {
                        build_error_response(401, &format!("Bad credentials: {credential}"))
                    }
                    _ => second_pull::route_request(forge_state, request, handler),
                }
            },
        ));
        mock.push_branches(project);
        mock
    }

    fn get_repository_url(&self) -> String {
        format!("{}/acme/shop", self.lock_state().origin)
    }

    fn get_pull_url(&self) -> String {
        format!("{}/{}/1", self.get_repository_url(), if IS_GITHUB { "pull" } else { "-/merge_requests" })
    }

    fn get_env_vars(&self, account: &str) -> Vec<(&'static str, String)> {
        let origin = self.lock_state().origin.clone();
        let token = state::format_token(account);
        if IS_GITHUB {
            vec![("GITHUB_API_URL", format!("{origin}/api/v3")), ("GITHUB_TOKEN", token)]
        } else {
            vec![("GITLAB_URL", origin), ("GITLAB_TOKEN", token)]
        }
    }

    fn push_branches(&self, _: &Project) {
        self.lock_state().sync_branches();
    }

    fn add_label(&self, account: &str, name: &str) {
        self.lock_state().add_label(account, name);
    }

    fn remove_label(&self, account: &str, name: &str) {
        assert!(self.lock_state().remove_label(account, name));
    }

    fn create_comment(&self, account: &str, body: &str) {
        self.lock_state().add_note(account, body, None, None);
    }

    fn create_reply(&self, account: &str, body: &str) {
        let mut forge_state = self.lock_state();
        let first_comment = forge_state.notes.iter().find(|note| note.position.is_some()).unwrap().clone();
        forge_state.add_note(account, body, first_comment.position, Some(first_comment.id));
    }

    fn submit_approval(&self, account: &str) {
        let mut forge_state = self.lock_state();
        let head = forge_state.head.clone();
        forge_state.record_event(account, EventKind::Approved(head));
    }

    fn set_title(&self, title: &str) {
        let mut forge_state = self.lock_state();
        forge_state.title = title.into();
        forge_state.advance_clock();
    }

    fn set_base_branch(&self, branch: &str) {
        let mut forge_state = self.lock_state();
        forge_state.base_branch = branch.into();
        forge_state.record_event(super::fixture::AUTHOR, EventKind::Retargeted);
        forge_state.sync_branches();
    }

    fn revoke_write_access(&self, account: &str) {
        self.lock_state().writers.retain(|writer| writer != account);
    }

    fn open_second_pull(&self) {
        let mut forge_state = self.lock_state();
        let mut second = MockForgeState::new(forge_state.origin.clone(), forge_state.repository.clone());
        second.base_branch = "release".into();
        second.sync_branches();
        forge_state.second_pull = Some(Box::new(second));
    }

    fn close_pull(&self, number: u64) {
        let mut forge_state = self.lock_state();
        let pull = if number == 1 { &mut *forge_state } else { forge_state.second_pull.as_deref_mut().unwrap() };
        pull.is_closed = true;
    }

    /// Branches are read from the project's repository, and the pull request's `base` stays behind.
    fn push_base(&self, _: &Project) {}

    fn observe_state(&self) -> ObservedState {
        let forge_state = self.lock_state();
        let observe_note = |note: &state::Note| ObservedComment {
            is_by_gate: note.author == GATE,
            body: note.body.clone(),
            location: note
                .position
                .as_ref()
                .map(|position| format!("{}:{}", position.path, position.line))
                .unwrap_or_default(),
            resolved: Some(note.resolved),
        };
        let statuses = forge_state.statuses.iter().filter(|status| status.commit == forge_state.head);
        ObservedState {
            comments: forge_state.notes.iter().filter(|note| note.position.is_none()).map(observe_note).collect(),
            inline: forge_state.notes.iter().filter(|note| note.position.is_some()).map(observe_note).collect(),
            labels: forge_state.labels.clone(),
            statuses: statuses.map(|status| format!("{}: {}", status.state, status.description)).collect(),
        }
    }
}
