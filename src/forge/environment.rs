//! Reads tokens and forge URLs from environment variables.

use super::ForgeKind;
use super::repository_url::normalize_url;

/// A snapshot of the environment variables. An empty value counts as unset.
#[derive(Clone, Default)]
pub struct Environment(std::collections::BTreeMap<String, String>);

impl Environment {
    pub fn from_process() -> Self {
        std::env::vars_os().filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok())).collect()
    }

    /// Returns the value of the first variable in `names` that is set.
    pub(super) fn get_first(&self, names: &[&str]) -> Option<&str> {
        names.iter().filter_map(|name| self.0.get(*name)).map(|value| value.trim()).find(|value| !value.is_empty())
    }

    /// Gitea's runner sets GitHub's variables to its own server and token.
    pub(super) fn is_gitea_actions(&self) -> bool {
        self.get_first(&["GITEA_ACTIONS", "FORGEJO_ACTIONS"]).is_some()
    }

    pub(super) fn get_token(&self, kind: ForgeKind) -> Option<&str> {
        match kind {
            ForgeKind::Github => self.get_first(&["GITHUB_TOKEN", "GH_TOKEN"]),
            ForgeKind::Gitlab => self.get_first(&["GITLAB_TOKEN"]),
            ForgeKind::Gitea if self.is_gitea_actions() => {
                self.get_first(&["GITEA_TOKEN", "FORGEJO_TOKEN", "GITHUB_TOKEN"])
            }
            ForgeKind::Gitea => self.get_first(&["GITEA_TOKEN", "FORGEJO_TOKEN"]),
        }
    }

    /// Returns the only site to which the token for `kind` may be sent.
    pub(super) fn get_site(&self, kind: ForgeKind) -> Option<Site> {
        let web = match kind {
            ForgeKind::Github if self.is_gitea_actions() => return None,
            ForgeKind::Github => return Some(self.get_github_site()),
            ForgeKind::Gitlab => {
                let url = self.get_url(&["CI_API_V4_URL", "GITLAB_URL", "GITLAB_HOST"]);
                url.map_or_else(|| "https://gitlab.com".into(), |url| strip_api_path(&url, "/api/v4"))
            }
            ForgeKind::Gitea if self.is_gitea_actions() => self.get_url(&["GITHUB_SERVER_URL"])?,
            ForgeKind::Gitea => {
                strip_api_path(&self.get_url(&["GITEA_URL", "GITEA_SERVER_URL", "FORGEJO_URL"])?, "/api/v1")
            }
        };
        Some(Site { kind, api: kind.derive_api_url(&web), web })
    }

    fn get_github_site(&self) -> Site {
        let kind = ForgeKind::Github;
        let api = self.get_url(&["GITHUB_API_URL"]);
        let enterprise_url = api.as_deref().and_then(|api| {
            if api.ends_with(".ghe.com") {
                Some(api.replace("://api.", "://"))
            } else {
                api.strip_suffix("/api/v3").map(str::to_owned)
            }
        });
        let web =
            self.get_url(&["GITHUB_SERVER_URL"]).or(enterprise_url).unwrap_or_else(|| "https://github.com".into());
        Site { kind, api: api.unwrap_or_else(|| kind.derive_api_url(&web)), web }
    }

    fn get_url(&self, names: &[&str]) -> Option<String> {
        self.get_first(names).map(normalize_url)
    }
}

impl<S: Into<String>> FromIterator<(S, S)> for Environment {
    fn from_iter<I: IntoIterator<Item = (S, S)>>(variables: I) -> Self {
        Self(variables.into_iter().map(|(name, value)| (name.into(), value.into())).collect())
    }
}

fn strip_api_path(url: &str, api_path: &str) -> String {
    url.strip_suffix(api_path).unwrap_or(url).to_owned()
}

/// The base URLs of one forge instance.
pub struct Site {
    pub kind: ForgeKind,

    pub web: String,
    pub api: String,
}
