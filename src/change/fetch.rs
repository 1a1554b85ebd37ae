//! Fetches the commits of a pull request.

use super::{Error, Repository, git};

/// The number of commits that each attempt adds to a shallow clone's depth.
const DEPTH_INCREMENTS: [u32; 3] = [50, 500, 5000];

impl Repository {
    /// Returns the merge base of `base` and `head`, or `None` if a commit or the shared history is missing.
    pub fn find_fork_point(&self, base: &str, head: &str) -> Option<String> {
        self.find_merge_base(&self.resolve_commit(base).ok()?, &self.resolve_commit(head).ok()?).ok()?
    }

    /// Fetches `refs` until `base`, `head` and their merge base are present. No ref or file is modified.
    /// `remote` is a name or a URL, and `header` holds credentials for that URL only.
    pub fn fetch_commits(
        &self,
        remote: &str,
        header: Option<&str>,
        refs: &[String],
        [base, head]: [&str; 2],
    ) -> Result<bool, Error> {
        let is_shallow = self.run_git_text(&["rev-parse", "--is-shallow-repository"])? == "true";
        let depths = if is_shallow {
            // A depth below `commit_count` would truncate the existing history.
            let commit_count: u32 = self.run_git_text(&["rev-list", "--count", "--all"])?.parse().unwrap_or_default();
            DEPTH_INCREMENTS.map(|increment| Some(format!("--depth={}", commit_count + increment))).to_vec()
        } else {
            vec![None]
        };

        for depth in depths {
            self.run_fetch(remote, header, depth.as_deref(), refs)?;
            if self.find_fork_point(base, head).is_some() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn run_fetch(&self, remote: &str, header: Option<&str>, depth: Option<&str>, refs: &[String]) -> Result<(), Error> {
        let mut arguments = vec!["fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules"];
        arguments.extend(["--no-auto-maintenance", "--no-prune", "--refmap="].into_iter().chain(depth));
        arguments.extend(["--", remote].into_iter().chain(refs.iter().map(String::as_str)));
        git::check_output(&arguments, self.build_authorized_command(&arguments, remote, header).output()).map(drop)
    }

    pub(super) fn build_authorized_command(
        &self,
        arguments: &[&str],
        remote: &str,
        header: Option<&str>,
    ) -> std::process::Command {
        let mut git = self.build_git_command(arguments);
        // By default, git has no timeout for an unresponsive server.
        git.envs([("GIT_HTTP_LOW_SPEED_LIMIT", "1"), ("GIT_HTTP_LOW_SPEED_TIME", "120")]);
        if let Some(header) = header {
            // The environment hides the header from process lists. The empty value clears a header set by the checkout.
            let key = format!("http.{remote}.extraHeader");
            let settings = [(key.as_str(), ""), (&key, header), ("http.followRedirects", "false")];
            git.env("GIT_CONFIG_COUNT", settings.len().to_string());
            for (index, (key, value)) in settings.into_iter().enumerate() {
                git.env(format!("GIT_CONFIG_KEY_{index}"), key).env(format!("GIT_CONFIG_VALUE_{index}"), value);
            }
        }
        git
    }
}
