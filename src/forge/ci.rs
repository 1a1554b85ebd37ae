//! Detects the repository and the pull request of a CI job.

use serde_json::Value;

use super::{Environment, Error, ForgeKind, PullRequest, PullState};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum JobTarget {
    Pull(u64),
    /// A pull request in a merge queue, and the queue's merge commit.
    Queued {
        number: u64,
        commit: String,
    },
    /// A `workflow_run` event, which names no pull request for a fork.
    Run(WorkflowRun),
}

/// The source of the workflow run that triggered this job.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct WorkflowRun {
    pub repository: String,
    pub branch: String,
    commit: String,
    /// The number at the end of the run's title. It is untrusted, so it only selects among matching pull requests.
    pub pull_number: Option<u64>,
}

impl WorkflowRun {
    /// Returns true if this run was for `pull`, which has since been closed or merged.
    pub fn matches_closed(&self, pull: &PullRequest) -> bool {
        pull.state != PullState::Open && pull.head == self.commit
    }

    /// Finds this run's pull request among the `open_pulls` of `base_repository`. If several match, it is the one
    /// with `pull_number`, or else the one updated last.
    pub fn find_open_pull(&self, open_pulls: &[PullRequest], base_repository: &str) -> Option<u64> {
        let rank = |pull: &PullRequest| {
            let is_same_repository =
                pull.fork.as_deref().unwrap_or(base_repository).eq_ignore_ascii_case(&self.repository);
            (is_same_repository, pull.head == self.commit)
        };
        // The commit identifies the pull request if the run names the base repository instead of the fork.
        let on_branch =
            open_pulls.iter().filter(|pull| pull.head_branch == self.branch && rank(pull) != (false, false));
        on_branch.max_by_key(|pull| (rank(pull), Some(pull.number) == self.pull_number)).map(|pull| pull.number)
    }
}

/// Returns the forge type and repository name that the CI environment provides.
pub fn detect_repository(environment: &Environment) -> Option<(ForgeKind, &str)> {
    let actions_kind = if environment.is_gitea_actions() { ForgeKind::Gitea } else { ForgeKind::Github };
    let get_gitlab_project = || environment.get_first(&["CI_MERGE_REQUEST_PROJECT_PATH", "CI_PROJECT_PATH"]);
    environment
        .get_first(&["GITHUB_REPOSITORY"])
        .map(|name| (actions_kind, name))
        .or_else(|| Some((ForgeKind::Gitlab, get_gitlab_project()?)))
}

pub fn detect_job_target(environment: &Environment) -> Result<JobTarget, Error> {
    let build_error = |reason: &str| Error::NoPullRequest(reason.to_owned());
    if let Some(number) = environment.get_first(&["CI_MERGE_REQUEST_IID"]).and_then(|number| number.parse().ok()) {
        return Ok(JobTarget::Pull(number));
    }
    let path = environment
        .get_first(&["GITHUB_EVENT_PATH"])
        .ok_or_else(|| build_error("not running in a CI job for a pull request"))?;
    let payload =
        crate::text::read_file_with_default_limit(path.as_ref()).map_err(|error| build_error(&error.to_string()))?;
    let event = serde_json::from_str(&payload).map_err(|_| build_error("the event's payload is not JSON"))?;
    parse_event(&event).ok_or_else(|| build_error("the job's event does not refer to a pull request"))
}

fn parse_event(event: &Value) -> Option<JobTarget> {
    let get_string = |pointer| event.pointer(pointer).and_then(Value::as_str);
    if let Some(queue_branch) = get_string("/merge_group/head_ref") {
        // As in `refs/heads/gh-readonly-queue/main/pr-412-<base commit>`.
        let number = queue_branch.rsplit('/').next()?.strip_prefix("pr-")?.split('-').next()?.parse().ok()?;
        return Some(JobTarget::Queued { number, commit: get_string("/merge_group/head_sha")?.to_owned() });
    }
    // `workflow_run.pull_requests` is empty for a fork, and may list other repositories' pull requests.
    if let Some(branch) = get_string("/workflow_run/head_branch") {
        let repository = get_string("/workflow_run/head_repository/full_name")?.to_owned();
        let commit = get_string("/workflow_run/head_sha")?.to_owned();
        let title = get_string("/workflow_run/display_title").unwrap_or_default();
        let pull_number = title.rsplit(' ').next().and_then(|number| number.parse().ok());
        return Some(JobTarget::Run(WorkflowRun { repository, branch: branch.to_owned(), commit, pull_number }));
    }
    let commented_pull = event.get("issue").filter(|issue| issue["pull_request"].is_object());
    event.get("pull_request").or(commented_pull)?["number"].as_u64().map(JobTarget::Pull)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn each_event_names_its_pull_request() {
        assert_eq!(parse_event(&json!({"pull_request": {"number": 7}})), Some(JobTarget::Pull(7)));
        assert_eq!(parse_event(&json!({"issue": {"number": 7, "pull_request": {}}})), Some(JobTarget::Pull(7)));
        assert_eq!(parse_event(&json!({"issue": {"number": 7, "pull_request": null}})), None);
        let queue =
            json!({"merge_group": {"head_ref": "refs/heads/gh-readonly-queue/pr-1-x/pr-7-ab", "head_sha": "cd"}});
        assert_eq!(parse_event(&queue), Some(JobTarget::Queued { number: 7, commit: "cd".into() }));
    }

    #[test]
    fn forks_with_the_same_branch_name_are_distinguished() {
        let pull = |number, fork: &str, head: &str| PullRequest {
            number,
            fork: Some(fork.into()),
            head: head.into(),
            head_branch: "patch-1".into(),
            ..PullRequest::default()
        };
        let open_pulls = [pull(1, "a/shop", "aa"), pull(2, "b/shop", "bb"), pull(3, "c/shop", "aa")];
        let find_number = |repository: &str, commit: &str| {
            let run = WorkflowRun {
                repository: repository.into(),
                branch: "patch-1".into(),
                commit: commit.into(),
                pull_number: None,
            };
            run.find_open_pull(&open_pulls, "acme/shop")
        };
        assert_eq!(
            [find_number("A/shop", "aa"), find_number("b/shop", "aa"), find_number("acme/shop", "bb")],
            [1, 2, 2].map(Some)
        );
        assert_eq!(find_number("d/shop", "dd"), None);
    }
}
