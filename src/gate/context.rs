//! The pull request, policy and account that a command works with.

use tokio::sync::OnceCell;

use super::policy::{GatePolicy, PolicyOptions};
use crate::change::Repository;
use crate::config::Config;
use crate::config::gate::GateMode;
use crate::discussion::{
    Accounts, Activity, Discussion, FindingScope, Permissions, RoleResolver, select_current_summary,
};
use crate::forge::source::PullSource;
use crate::forge::{Error, Forge, PullRequest, PullTarget, User};
use crate::record::Decider;

/// One pull request under one policy.
pub struct Gate {
    target: PullTarget,
    clone: Option<Repository>,
    pub(super) options: PolicyOptions,
    pub(super) policy: GatePolicy,
    token_owner: OnceCell<User>,
}

impl Gate {
    pub fn new(target: PullTarget, clone: Option<Repository>, config: &Config, options: PolicyOptions) -> Self {
        Self { target, clone, policy: options.build_policy(config), options, token_owner: OnceCell::new() }
    }

    pub fn mode(&self) -> GateMode {
        self.policy.settings.mode
    }

    pub fn max_inline_comments(&self) -> usize {
        self.policy.settings.max_inline_comments
    }

    pub fn forge(&self) -> &dyn Forge {
        self.target.forge.as_ref()
    }

    pub fn pull(&self) -> &PullRequest {
        &self.target.pull
    }

    pub(super) fn queue_commit(&self) -> Option<&str> {
        self.target.queue_commit.as_deref()
    }

    pub fn source(&self) -> PullSource<'_> {
        PullSource { forge: self.forge(), pull: self.pull(), clone: self.clone.as_ref() }
    }

    /// Switches to another pull request of the same repository, keeping the policy.
    pub fn select_pull(&mut self, pull: PullRequest) {
        self.target.pull = pull;
        self.target.queue_commit = None;
    }

    /// Fetches the pull request again, keeping the policy.
    pub async fn reload_pull(&mut self) -> Result<(), Error> {
        self.target.pull = self.forge().fetch_pull(self.pull().number).await?;
        Ok(())
    }

    /// Fetches the pull request again, and its policy if the base has changed.
    pub async fn reload_pull_and_policy(&mut self) -> Result<(), Error> {
        let pull = self.forge().fetch_pull(self.pull().number).await?;
        if pull.base != self.pull().base {
            self.policy = self.options.load_policy(PullSource { pull: &pull, ..self.source() }).await?;
        }
        self.target.pull = pull;
        Ok(())
    }

    /// Returns the account that owns the token. The result is cached.
    pub async fn fetch_token_owner(&self) -> Result<&User, Error> {
        self.token_owner.get_or_try_init(|| self.forge().fetch_token_owner()).await
    }

    /// Returns the accounts with a special role on `pull` under `policy`.
    pub(super) async fn fetch_accounts(&self, pull: &PullRequest, policy: &GatePolicy) -> Result<Accounts, Error> {
        let has_token = self.forge().location().has_token();
        Ok(Accounts {
            pull_author: pull.author.clone(),
            token_owner: if has_token { Some(self.fetch_token_owner().await?.clone()) } else { None },
            configured_logins: policy.settings.accounts.clone(),
        })
    }

    /// Fetches every finding and reply, including the unmarked inline comments of teammates.
    pub async fn fetch_discussion(&self) -> Result<Discussion, Error> {
        let scope = FindingScope::BotsAndTeammates;
        let activity = Activity::fetch(self.forge(), self.pull()).await?;
        let permissions = self.fetch_permissions(activity.list_participants(&self.pull().author, scope)).await?;
        let mut roles = RoleResolver::new(&permissions);
        let current =
            select_current_summary(&activity.comments, &self.pull().head, |user| roles.is_panel_account(user));
        let (summary, record) = current.unzip();
        Ok(Discussion::build(&activity, roles, summary.cloned(), record.unwrap_or_default(), scope))
    }

    /// Returns the rank that an outcome would have if the token's owner published it as `claimed_rank`.
    pub async fn fetch_own_rank(&self, claimed_rank: Decider) -> Result<Option<Decider>, Error> {
        let owner = self.fetch_token_owner().await?;
        Ok(RoleResolver::new(&self.fetch_permissions(vec![owner]).await?).resolve_rank(owner, claimed_rank))
    }

    /// Returns true if a miss would be accepted from the token's owner.
    pub async fn can_report_misses(&self) -> Result<bool, Error> {
        let owner = self.fetch_token_owner().await?;
        Ok(RoleResolver::new(&self.fetch_permissions(vec![owner]).await?).is_trusted(owner))
    }

    async fn fetch_permissions(&self, users: Vec<&User>) -> Result<Permissions, Error> {
        let accounts = self.fetch_accounts(self.pull(), &self.policy).await?;
        Permissions::fetch(self.forge(), accounts, users, self.policy.settings.allow_self_override).await
    }
}
