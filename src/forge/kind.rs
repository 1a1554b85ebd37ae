//! The supported forge types.

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum ForgeKind {
    Github,
    Gitlab,
    /// Gitea or Forgejo
    #[value(alias = "forgejo")]
    Gitea,
}

impl ForgeKind {
    pub(super) fn from_public_host(host: &str) -> Option<Self> {
        match host {
            "github.com" => Some(Self::Github),
            "gitlab.com" => Some(Self::Gitlab),
            "gitea.com" | "codeberg.org" => Some(Self::Gitea),
            _ => None,
        }
    }

    /// Returns the names of the environment variables for the token and for its host.
    pub(super) fn get_variable_names(self) -> (&'static str, &'static str) {
        match self {
            Self::Github => ("GITHUB_TOKEN", "GITHUB_API_URL"),
            Self::Gitlab => ("GITLAB_TOKEN", "GITLAB_URL"),
            Self::Gitea => ("GITEA_TOKEN", "GITEA_URL"),
        }
    }

    pub(super) fn derive_api_url(self, web: &str) -> String {
        match self {
            Self::Github if web == "https://github.com" || web.ends_with(".ghe.com") => web.replace("://", "://api."),
            Self::Github => format!("{web}/api/v3"),
            Self::Gitlab => format!("{web}/api/v4"),
            Self::Gitea => format!("{web}/api/v1"),
        }
    }
}

impl std::fmt::Display for ForgeKind {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.pad(match self {
            Self::Github => "GitHub",
            Self::Gitlab => "GitLab",
            Self::Gitea => "Gitea",
        })
    }
}
