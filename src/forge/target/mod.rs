//! Resolves the `--pr` argument to a pull request.

use super::location::is_origin_gitea;
use super::repository_url::RepositoryUrl;
use super::{Environment, Error, Forge, ForgeKind, PullFilter, PullRequest, RepositoryLocation, ci};

/// A pull request, and the client for its forge.
pub struct PullTarget {
    pub forge: Box<dyn Forge>,
    pub pull: PullRequest,
    /// The merge queue's commit, if this job runs for a merge queue.
    pub queue_commit: Option<String>,
}

impl PullTarget {
    /// Fetches the pull request that `reference` names: a number, a URL, or `auto` for that of the CI job.
    pub async fn find(
        reference: &str,
        kind: Option<ForgeKind>,
        remotes: &[(String, String)],
        environment: &Environment,
    ) -> Result<Self, Error> {
        let (location, job_target) = resolve_reference(reference.trim(), kind, remotes, environment)?;
        let forge = location.connect()?;
        let (number, queue_commit) = match job_target {
            ci::JobTarget::Pull(number) => (number, None),
            ci::JobTarget::Queued { number, commit } => (number, Some(commit)),
            ci::JobTarget::Run(run) => {
                let mut number =
                    run.find_open_pull(&forge.list_pulls(PullFilter::Open).await?, &forge.location().repository);
                if let (None, Some(candidate)) = (number, run.pull_number) {
                    number = run.matches_closed(&forge.fetch_pull(candidate).await?).then_some(candidate);
                }
                let reason = format!("no open pull request for `{}` of {}", run.branch, run.repository);
                (number.ok_or(Error::NoPullRequest(reason))?, None)
            }
        };
        Ok(Self { pull: forge.fetch_pull(number).await?, forge, queue_commit })
    }
}

fn resolve_reference(
    reference: &str,
    kind: Option<ForgeKind>,
    remotes: &[(String, String)],
    environment: &Environment,
) -> Result<(RepositoryLocation, ci::JobTarget), Error> {
    if reference == "auto" {
        let job_target = ci::detect_job_target(environment)?;
        return Ok((RepositoryLocation::find(kind, remotes, environment)?, job_target));
    }
    if let Ok(number) = reference.trim_start_matches(['#', '!']).parse() {
        return Ok((RepositoryLocation::find(kind, remotes, environment)?, ci::JobTarget::Pull(number)));
    }
    let (url, url_kind, number) =
        RepositoryUrl::from_pull_url(reference).ok_or_else(|| Error::InvalidPullReference(reference.into()))?;
    let location =
        RepositoryLocation::from_url(&url, kind.or(Some(url_kind)), is_origin_gitea(&url, kind, remotes), environment)?;
    Ok((location, ci::JobTarget::Pull(number)))
}

#[cfg(test)]
mod tests;
