//! The comments and threads of one pull request.

use super::reply_parser::{has_marker, is_waiver_command, may_contain_finding_id};
use crate::forge::{Comment, Error, Forge, PullRequest, Thread, User};

/// Every comment on a pull request, by any account, oldest first.
#[derive(Debug, Clone, Default)]
pub struct Activity {
    pub comments: Vec<Comment>,
    pub threads: Vec<Thread>,
}

/// Selects the accounts whose inline comments count as findings without a marker.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FindingScope {
    Bots,
    /// Includes teammates, because a teammate's agent posts under the teammate's login.
    BotsAndTeammates,
}

impl Activity {
    pub async fn fetch(forge: &dyn Forge, pull: &PullRequest) -> Result<Self, Error> {
        let (comments, threads) = tokio::join!(forge.list_comments(pull), forge.list_threads(pull));
        Ok(Self { comments: comments?, threads: threads? })
    }

    /// Iterates over the top-level comments, then the inline ones.
    pub fn iter_comments(&self) -> impl Iterator<Item = &Comment> {
        self.comments.iter().chain(self.threads.iter().flat_map(Thread::iter_comments))
    }

    /// Lists the accounts whose permissions can affect a finding, a reply or a waiver. Entries may repeat.
    pub fn list_participants(&self, pull_author: &User, scope: FindingScope) -> Vec<&User> {
        let may_open_finding = |thread: &&Thread| {
            scope == FindingScope::BotsAndTeammates
                || thread.first_comment.author.is_bot
                || has_marker(&thread.first_comment.body)
        };
        let in_finding_threads = self.threads.iter().filter(may_open_finding).flat_map(Thread::iter_comments);
        let with_finding_id = self.comments.iter().filter(|comment| may_contain_finding_id(&comment.body));
        // The author needs no permission to reply.
        let replies =
            in_finding_threads.chain(with_finding_id).filter(|reply| !pull_author.has_login(&reply.author.login));
        let commands =
            self.iter_comments().filter(|comment| has_marker(&comment.body) || is_waiver_command(&comment.body));
        replies.chain(commands).map(|comment| &comment.author).collect()
    }
}
