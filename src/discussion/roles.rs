//! Decides which accounts can report findings, and the rank of each account's replies.

use std::collections::BTreeSet;

use super::permissions::{DenialReason, Permissions};
use crate::forge::User;
use crate::record::Decider;

/// Resolves roles from [`Permissions`], and collects the accounts that could not be verified.
pub struct RoleResolver<'a> {
    permissions: &'a Permissions,
    pub unverified_logins: BTreeSet<String>,
}

impl<'a> RoleResolver<'a> {
    pub fn new(permissions: &'a Permissions) -> Self {
        Self { permissions, unverified_logins: BTreeSet::new() }
    }

    pub fn is_pull_author(&self, user: &User) -> bool {
        self.permissions.accounts.is_pull_author(user)
    }

    /// Returns true if `user` can report findings: an installed bot or a member of the repository.
    pub fn is_reviewer(&mut self, user: &User) -> bool {
        if user.login.is_empty() {
            return false;
        }
        if self.permissions.accounts.is_publisher(user) || self.permissions.is_service_account(user) {
            return true;
        }
        match self.permissions.check_writer(user) {
            // Gitea shows write access only to admins. Its member list is sufficient for reporting a finding.
            Err(DenialReason::LookupDenied) if self.permissions.is_listed_member(user) => true,
            result => self.record_result(user, result),
        }
    }

    /// Returns true if the ledger attributes the summaries and threads of `user` to the panel.
    /// The gate is stricter: it accepts rulings only from its publishers.
    pub fn is_panel_account(&mut self, user: &User) -> bool {
        self.permissions.accounts.is_publisher(user) || !self.is_pull_author(user) && self.is_reviewer(user)
    }

    /// Returns true for a service account or a person with write access.
    pub fn is_trusted(&mut self, user: &User) -> bool {
        self.permissions.is_service_account(user) || self.record_result(user, self.permissions.check_writer(user))
    }

    /// Returns `claimed_rank` if `user` is entitled to it. The author falls back to [`Decider::Author`].
    pub fn resolve_rank(&mut self, user: &User, claimed_rank: Decider) -> Option<Decider> {
        let is_author = self.is_pull_author(user);
        let is_entitled = match claimed_rank {
            Decider::Author => is_author || self.is_trusted(user),
            Decider::Judge if !is_author && self.permissions.is_service_account(user) => true,
            Decider::Judge | Decider::Human => self.record_result(user, self.permissions.check_override(user)),
        };
        if is_entitled { Some(claimed_rank) } else { is_author.then_some(Decider::Author) }
    }

    /// Returns `result.is_ok()`, and records `user` as unverified if the lookup was denied.
    fn record_result(&mut self, user: &User, result: Result<(), DenialReason>) -> bool {
        if result == Err(DenialReason::LookupDenied) {
            self.unverified_logins.insert(user.login.clone());
        }
        result.is_ok()
    }
}
