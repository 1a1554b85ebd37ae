//! Parses git remote URLs and pull request URLs.

use reqwest::Url;

use super::ForgeKind;

/// A repository's URL, without credentials.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RepositoryUrl {
    /// The scheme, host and port of the web interface. For an SSH remote, HTTPS is assumed.
    pub origin: String,
    pub host: String,
    pub is_ssh: bool,
    /// `owner/name`, preceded by the forge's base path if it has one.
    pub path: String,
}

impl RepositoryUrl {
    /// Parses `https://host/path.git`, `ssh://git@host:22/path` and `git@host:path`.
    pub fn from_remote(remote: &str) -> Option<Self> {
        let url = if remote.contains("://") {
            Url::parse(remote)
        } else {
            Url::parse(&format!("ssh://{}", remote.replacen(':', "/", 1)))
        };
        let url = url.ok().filter(|_| remote.contains(':'))?;
        let path = url.path().trim_matches('/');
        Self::new(&url, path.strip_suffix(".git").unwrap_or(path))
    }

    /// Parses the URL of a pull request or one of its tabs. The path format identifies the forge.
    pub fn from_pull_url(pull_url: &str) -> Option<(Self, ForgeKind, u64)> {
        let url = Url::parse(&normalize_url(pull_url)).ok().filter(|url| matches!(url.scheme(), "http" | "https"))?;
        let path_formats =
            [("/-/merge_requests/", ForgeKind::Gitlab), ("/pull/", ForgeKind::Github), ("/pulls/", ForgeKind::Gitea)];
        path_formats.into_iter().find_map(|(infix, kind)| {
            let (path, rest) = url.path().rsplit_once(infix)?;
            let number = rest.split(['/', '.']).next()?.parse().ok()?;
            Some((Self::new(&url, path.trim_matches('/'))?, kind, number))
        })
    }

    fn new(url: &Url, path: &str) -> Option<Self> {
        let host = url.host_str()?.to_lowercase();
        let host =
            host.strip_prefix("www.").filter(|bare| ForgeKind::from_public_host(bare).is_some()).unwrap_or(&host);
        let is_ssh = !matches!(url.scheme(), "http" | "https");
        let origin = if is_ssh || ForgeKind::from_public_host(host).is_some() {
            format!("https://{host}")
        } else {
            url.origin().ascii_serialization()
        };
        let is_repository = path.contains('/') && path.split('/').all(|part| !matches!(part, "" | "." | ".."));
        // A one-letter host is a Windows drive.
        (is_repository && host.len() > 1).then(|| Self { origin, host: host.into(), is_ssh, path: path.into() })
    }

    /// Returns the repository's name relative to `web_url`, or `None` if it is on another site.
    pub fn strip_site(&self, web_url: &str) -> Option<&str> {
        let site = Url::parse(web_url).ok()?;
        if self.is_ssh {
            return (site.host_str()? == self.host).then_some(&self.path);
        }
        let path = match site.path().trim_matches('/') {
            "" => &self.path,
            base_path => self.path.strip_prefix(base_path)?.strip_prefix('/')?,
        };
        (site.origin().ascii_serialization() == self.origin).then_some(path)
    }
}

/// Trims `url`, and adds `https://` if it has no scheme.
pub fn normalize_url(url: &str) -> String {
    let url = url.trim().trim_end_matches('/');
    if url.contains("://") { url.to_owned() } else { format!("https://{url}") }
}
