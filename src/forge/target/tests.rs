use super::*;

const TOKENS: [(&str, &str); 3] = [("GITHUB_TOKEN", "hub"), ("GITLAB_TOKEN", "lab"), ("GITEA_TOKEN", "tea")];

/// Formats the resolved `reference` as `api repository number token`, or returns the error message.
fn describe_location(reference: &str, kind: Option<ForgeKind>, remote: &str, variables: &[(&str, &str)]) -> String {
    let environment = TOKENS.iter().chain(variables).copied().collect();
    match resolve_reference(reference, kind, &[("origin".into(), remote.into())], &environment) {
        Ok((location, ci::JobTarget::Pull(number))) => {
            format!("{} {} {number} {}", location.api, location.repository, location.token().unwrap_or("-"))
        }
        Ok((_, other)) => format!("{other:?}"),
        Err(error) => error.to_string(),
    }
}

#[test]
fn every_remote_url_format_names_the_same_repository() {
    for remote in [
        "https://github.com/acme/shop",
        "https://someone:pw@GitHub.com/acme/shop.git/",
        "git@github.com:acme/shop.git",
        "ssh://git@github.com:22/acme/shop.git",
        "http://www.github.com/acme/shop",
    ] {
        assert_eq!(describe_location("#7", None, remote, &[]), "https://api.github.com acme/shop 7 hub", "{remote}");
    }
    assert_eq!(describe_location("!7", None, "git@gitlab.com:a/b/c.git", &[]), "https://gitlab.com/api/v4 a/b/c 7 lab");
    for local in ["/srv/git/acme/shop", "../acme/shop", "C:/git/acme/shop", "file:///srv/acme/shop"] {
        assert!(describe_location("7", None, local, &[]).contains("no git remote"), "{local}");
    }
}

#[test]
fn a_pull_request_url_identifies_the_forge_from_any_tab() {
    let describe_url = |url| describe_location(url, None, "", &[("GITEA_URL", "https://example.test/git/")]);
    assert_eq!(describe_url(" github.com/acme/shop/pull/7/files?w=1#top"), "https://api.github.com acme/shop 7 hub");
    assert_eq!(
        describe_url("https://gitlab.com/a/b/c/-/merge_requests/7/diffs"),
        "https://gitlab.com/api/v4 a/b/c 7 lab"
    );
    assert_eq!(
        describe_url("https://example.test/git/acme/shop/pulls/7"),
        "https://example.test/git/api/v1 acme/shop 7 tea"
    );
    assert!(describe_url("https://github.com/acme/shop/issues/7").contains("not a pull request number or URL"));
}

#[test]
fn a_token_goes_only_to_its_own_host() {
    for url in ["pull/7", "pulls/7", "-/merge_requests/7"] {
        for kind in [None, Some(ForgeKind::Github), Some(ForgeKind::Gitlab), Some(ForgeKind::Gitea)] {
            let description =
                describe_location(&format!("https://github.com.example.test/a/b/{url}"), kind, "git@own.test:a/b", &[]);
            assert!(description.ends_with(" 7 -"), "{description}");
        }
    }
    let enterprise = [("GITHUB_API_URL", "https://own.test/api/v3")];
    assert_eq!(describe_location("7", None, "git@own.test:a/b", &enterprise), "https://own.test/api/v3 a/b 7 hub");
    assert_eq!(describe_location("github.com/a/b/pull/7", None, "", &enterprise), "https://api.github.com a/b 7 -");
    assert!(describe_location("http://own.test/a/b/pull/7", None, "", &enterprise).ends_with(" -"));
    assert!(describe_location("https://own.test:8443/a/b/pull/7", None, "", &enterprise).ends_with(" -"));
}

#[test]
fn a_gitea_token_is_sent_to_the_remote_only_with_the_forge_flag() {
    let remote = "https://own.test/a/b.git";
    assert_eq!(describe_location("7", None, remote, &[]), "could not determine the forge type of own.test");
    assert_eq!(describe_location("7", Some(ForgeKind::Gitea), remote, &[]), "https://own.test/api/v1 a/b 7 tea");
    assert!(describe_location("7", Some(ForgeKind::Gitea), remote, &[("GITEA_URL", "other.test")]).ends_with(" -"));
    assert!(describe_location("7", None, "https://codeberg.org/a/b", &[]).ends_with(" -"));
    let has_token = |upstream: &str| {
        let remotes = [("origin".into(), remote.into()), ("upstream".into(), upstream.into())];
        RepositoryLocation::find(Some(ForgeKind::Gitea), &remotes, &TOKENS.into_iter().collect()).unwrap().has_token()
    };
    assert!(has_token("https://own.test/c/b.git") && !has_token("https://other.test/c/b.git"));
}

#[test]
fn ci_names_the_repository_and_the_pull_request() {
    let gitlab = [
        ("CI_API_V4_URL", "https://own.test/api/v4"),
        ("CI_PROJECT_PATH", "fork/b"),
        ("CI_MERGE_REQUEST_PROJECT_PATH", "a/b"),
        ("CI_MERGE_REQUEST_IID", "7"),
    ];
    assert_eq!(describe_location("auto", None, "", &gitlab), "https://own.test/api/v4 a/b 7 lab");
    let gitea = [("GITEA_ACTIONS", "true"), ("GITHUB_SERVER_URL", "https://own.test"), ("GITHUB_REPOSITORY", "a/b")];
    assert_eq!(describe_location("7", None, "", &gitea), "https://own.test/api/v1 a/b 7 tea");
    assert!(describe_location("github.com/a/b/pull/7", None, "", &gitea).ends_with(" -"));
}
