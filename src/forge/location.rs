//! Locates a repository, and decides whether a token may be sent to its host.

use base64::prelude::{BASE64_STANDARD, Engine};

use super::environment::Site;
use super::repository_url::RepositoryUrl;
use super::{Environment, Error, ForgeKind, ci};

impl Site {
    fn into_location(self, repository: &str, token: Option<&str>) -> RepositoryLocation {
        let Self { kind, web, api } = self;
        RepositoryLocation {
            kind,
            web_url: web,
            api,
            repository: repository.to_owned(),
            token: token.map(str::to_owned),
        }
    }
}

/// A repository on a forge, and the token for that host if there is one.
#[derive(Clone)]
pub struct RepositoryLocation {
    pub kind: ForgeKind,
    /// The base URL of the web interface.
    pub web_url: String,
    pub api: String,
    /// The full name, such as `owner/name`.
    pub repository: String,
    token: Option<String>,
}

impl RepositoryLocation {
    /// Finds the repository from the CI environment, or else from the git remotes.
    /// `remotes` contains pairs of name and URL.
    pub fn find(
        kind: Option<ForgeKind>,
        remotes: &[(String, String)],
        environment: &Environment,
    ) -> Result<Self, Error> {
        if let Some((ci_kind, repository)) = ci::detect_repository(environment)
            && kind.is_none_or(|kind| kind == ci_kind)
            && let Some(site) = environment.get_site(ci_kind)
        {
            return Ok(site.into_location(repository, environment.get_token(ci_kind)));
        }
        // In a fork's clone, pull requests are upstream.
        let upstream = remotes.iter().filter(|(name, _)| name == "upstream");
        let url =
            upstream.chain(remotes).find_map(|(_, url)| RepositoryUrl::from_remote(url)).ok_or(Error::NoRepository)?;
        Self::from_url(&url, kind, is_origin_gitea(&url, kind, remotes), environment)
    }

    pub(super) fn from_url(
        url: &RepositoryUrl,
        kind: Option<ForgeKind>,
        is_origin_gitea: bool,
        environment: &Environment,
    ) -> Result<Self, Error> {
        let kinds = [ForgeKind::Github, ForgeKind::Gitlab, ForgeKind::Gitea].into_iter();
        for site in kinds
            .filter(|candidate| kind.is_none_or(|kind| kind == *candidate))
            .filter_map(|kind| environment.get_site(kind))
        {
            if let Some(repository) = url.strip_site(&site.web) {
                let token = environment.get_token(site.kind);
                return Ok(site.into_location(repository, token));
            }
        }
        let kind = kind.or(ForgeKind::from_public_host(&url.host)).ok_or(Error::UnknownForge(url.host.clone()))?;
        let base_path_end = if kind == ForgeKind::Gitlab { None } else { url.path.rmatch_indices('/').nth(1) };
        let (web, repository) = match base_path_end {
            Some((index, _)) => (format!("{}/{}", url.origin, &url.path[..index]), &url.path[index + 1..]),
            None => (url.origin.clone(), url.path.as_str()),
        };
        let token = environment.get_token(kind).filter(|_| is_origin_gitea && environment.get_site(kind).is_none());
        Ok(Site { kind, api: kind.derive_api_url(&web), web }.into_location(repository, token))
    }

    pub fn has_token(&self) -> bool {
        self.token.is_some()
    }

    pub(super) fn token(&self) -> Option<&str> {
        self.token.as_deref()
    }

    /// Returns the hint for a token that is missing or lacks a permission.
    pub fn format_token_hint(&self) -> String {
        let (token_variable, host_variable) = self.kind.get_variable_names();
        let permissions = match self.kind {
            ForgeKind::Github => "may read contents and write pull requests and statuses",
            ForgeKind::Gitlab => "has the `api` scope and the Developer role",
            ForgeKind::Gitea => "belongs to a repository admin, and may write repositories and issues and read users",
        };
        let host_url = if self.kind == ForgeKind::Github { &self.api } else { &self.web_url };
        let is_known_host =
            self.has_token() || matches!(self.web_url.as_str(), "https://github.com" | "https://gitlab.com");
        if is_known_host {
            format!("Set {token_variable} to a token that {permissions}.")
        } else {
            format!("Set {token_variable}, and {host_variable}={host_url} if that is the token's own host.")
        }
    }

    /// Returns true if the git remote `url` points to this repository.
    pub fn is_remote(&self, url: &str) -> bool {
        let remote = RepositoryUrl::from_remote(url);
        let name = remote.as_ref().and_then(|remote| remote.strip_site(&self.web_url));
        name.is_some_and(|name| name.eq_ignore_ascii_case(&self.repository))
    }

    pub fn format_clone_url(&self) -> String {
        format!("{}/{}.git", self.web_url, self.repository)
    }

    /// Returns the HTTP header that authorizes git requests to [`Self::clone_url`].
    pub fn build_git_auth_header(&self) -> Option<String> {
        let user = if self.kind == ForgeKind::Github { "x-access-token" } else { "oauth2" };
        Some(format!("Authorization: Basic {}", BASE64_STANDARD.encode(format!("{user}:{}", self.token()?))))
    }

    /// Returns the ref of the head of pull request `number`, which also exists for a fork.
    pub fn format_head_ref(&self, number: u64) -> String {
        format!("refs/{}/{number}/head", if self.kind == ForgeKind::Gitlab { "merge-requests" } else { "pull" })
    }
}

/// A Gitea token has no default host, so `--forge gitea` assigns the host of `origin`. Other remotes are untrusted.
pub(super) fn is_origin_gitea(url: &RepositoryUrl, kind: Option<ForgeKind>, remotes: &[(String, String)]) -> bool {
    let origin_url = remotes.iter().find_map(|(_, url)| RepositoryUrl::from_remote(url));
    kind == Some(ForgeKind::Gitea) && origin_url.is_some_and(|origin_url| origin_url.origin == url.origin)
}
