//! The access rights of a pull request's participants. They are fetched once, and a failed lookup denies.

use std::collections::HashMap;

use crate::forge::{Error, Forge, ForgeKind, User};

/// The reason why an account's approval, override or waiver is rejected.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DenialReason {
    Bot,
    NoWriteAccess,
    Author,
    /// Like `Author`, where the other maintainer is the token's account, which may be a service account.
    AuthorBesideTokenAccount,
    LookupDenied,
}

impl std::fmt::Display for DenialReason {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.pad(match self {
            Self::Bot => "that account is a bot",
            Self::NoWriteAccess => "they have no write access",
            Self::Author => "it must come from someone other than the author",
            Self::AuthorBesideTokenAccount => {
                "it must come from someone other than the author (the token's account counts as a maintainer unless \
                 `gate.accounts` lists it)"
            }
            Self::LookupDenied => "the token may not look up who has write access (on Gitea, that takes an admin's)",
        })
    }
}

/// The accounts that have a special role on a pull request.
#[derive(Debug, Clone, Default)]
pub struct Accounts {
    pub pull_author: User,
    /// `None` without a token.
    pub token_owner: Option<User>,
    /// The logins in `gate.accounts`.
    pub configured_logins: Vec<String>,
}

impl Accounts {
    pub fn is_pull_author(&self, user: &User) -> bool {
        self.pull_author.has_login(&user.login)
    }

    pub fn is_token_owner(&self, user: &User) -> bool {
        self.token_owner.as_ref().is_some_and(|owner| owner.has_login(&user.login))
    }

    pub fn is_configured(&self, user: &User) -> bool {
        self.configured_logins.iter().any(|login| user.has_login(login))
    }

    /// Returns true if the gate accepts rulings and threads from `user`.
    pub fn is_publisher(&self, user: &User) -> bool {
        self.is_configured(user) || self.is_token_owner(user)
    }
}

/// The results of the access lookups for one pull request.
#[derive(Debug, Clone)]
pub struct Permissions {
    pub accounts: Accounts,
    /// Write access by login. An account that is absent could not be looked up.
    write_access: HashMap<String, bool>,
    /// The forge's member list. It is fetched only when a lookup is denied or the author acts as a maintainer.
    members: Option<Vec<User>>,
    /// Whether the author may override and waive, provided that they have write access.
    self_override: Result<(), DenialReason>,
}

impl Permissions {
    /// Creates permissions from known results, in which the author may not override.
    pub fn new(accounts: Accounts, write_access: HashMap<String, bool>) -> Self {
        Self { accounts, write_access, members: None, self_override: Err(DenialReason::Author) }
    }

    /// Looks up each of `users`. If the author is among them, also determines whether they may override.
    pub async fn fetch(
        forge: &dyn Forge,
        accounts: Accounts,
        mut users: Vec<&User>,
        allow_self_override: bool,
    ) -> Result<Self, Error> {
        // Only an installed app can comment as a bot, except on GitLab, where any account can take a bot's name.
        let verifies_bots = forge.location().kind == ForgeKind::Gitlab;
        let mut permissions = Self::new(accounts, HashMap::new());
        let mut has_denied_lookup = false;
        users.sort_by_key(|user| &user.login);
        users.dedup_by_key(|user| &user.login);
        for user in users {
            if user.is_bot && (!verifies_bots || permissions.accounts.is_publisher(user)) {
                permissions.write_access.insert(user.login.clone(), true);
            } else {
                has_denied_lookup |= permissions.fetch_write_access(forge, user).await?.is_none();
            }
        }
        let is_author_a_writer = permissions.check_writer(&permissions.accounts.pull_author).is_ok();
        let needs_maintainer_count = is_author_a_writer && !allow_self_override;
        if has_denied_lookup || needs_maintainer_count {
            permissions.members = ignore_refusal(forge.list_writers().await)?;
        }
        if allow_self_override {
            permissions.self_override = Ok(());
        } else if needs_maintainer_count {
            permissions.self_override = permissions.check_sole_maintainer(forge).await?;
        }
        Ok(permissions)
    }

    /// Looks up and caches the write access of `user`. Returns `None` if the forge denies the lookup.
    pub async fn fetch_write_access(&mut self, forge: &dyn Forge, user: &User) -> Result<Option<bool>, Error> {
        if !self.write_access.contains_key(&user.login)
            && let Some(can_write) = ignore_refusal(forge.can_write(user).await)?
        {
            self.write_access.insert(user.login.clone(), can_write);
        }
        Ok(self.write_access.get(&user.login).copied())
    }

    /// The token's account counts as a maintainer, because nothing distinguishes a person from a service account.
    async fn check_sole_maintainer(&mut self, forge: &dyn Forge) -> Result<Result<(), DenialReason>, Error> {
        let Some(mut members) = self.members.clone() else { return Ok(Err(DenialReason::LookupDenied)) };
        members
            .retain(|user| !user.is_bot && !self.accounts.is_pull_author(user) && !self.accounts.is_configured(user));
        members.sort_by_key(|user| self.accounts.is_token_owner(user));
        for member in &members {
            let reason = match self.fetch_write_access(forge, member).await? {
                Some(false) => continue,
                Some(true) if self.accounts.is_token_owner(member) => DenialReason::AuthorBesideTokenAccount,
                Some(true) => DenialReason::Author,
                None => DenialReason::LookupDenied,
            };
            return Ok(Err(reason));
        }
        Ok(Ok(()))
    }

    /// Succeeds if `user` is a person with write access.
    pub fn check_writer(&self, user: &User) -> Result<(), DenialReason> {
        match self.write_access.get(&user.login) {
            _ if user.is_bot => Err(DenialReason::Bot),
            Some(true) => Ok(()),
            Some(false) => Err(DenialReason::NoWriteAccess),
            None => Err(DenialReason::LookupDenied),
        }
    }

    /// Succeeds if `user` may override the gate or waive an issue.
    pub fn check_override(&self, user: &User) -> Result<(), DenialReason> {
        self.check_writer(user)?;
        if self.accounts.is_pull_author(user) { self.self_override } else { Ok(()) }
    }

    /// Returns true for an account in `gate.accounts` or an installed bot. A personal token's account is neither.
    pub fn is_service_account(&self, user: &User) -> bool {
        self.accounts.is_configured(user) || user.is_bot && self.write_access.get(&user.login) == Some(&true)
    }

    pub fn is_listed_member(&self, user: &User) -> bool {
        self.members.iter().flatten().any(|member| member.has_login(&user.login))
    }
}

fn ignore_refusal<T>(result: Result<T, Error>) -> Result<Option<T>, Error> {
    match result {
        Err(error) if error.is_access_denied() => Ok(None),
        other => other.map(Some),
    }
}
