//! GitHub's objects, with every field that its OpenAPI description requires.

use serde_json::{Value, json};

use super::state::{ACCOUNTS, MockForgeState, Note, Status, format_time};
use crate::forges::fixture::{AUTHOR, GATE, VISITOR};

/// Adds required fields that no test reads. Each of `groups` has space-separated names and their value.
pub fn add_fields(mut object: Value, groups: &[(&str, Value)]) -> Value {
    for (names, value) in groups {
        names.split_whitespace().for_each(|name| object[name] = value.clone());
    }
    object
}

pub fn build_link() -> Value {
    "http://localhost/".into()
}

fn build_links(names: &str) -> Value {
    add_fields(json!({}), &[(names, json!({ "href": build_link() }))])
}

/// Returns the login of `account`. The gate uses a workflow's token.
pub fn get_login(account: &str) -> &str {
    if account == GATE { "github-actions[bot]" } else { account }
}

pub fn build_user(account: &str) -> Value {
    let id = ACCOUNTS.iter().position(|known| *known == account).unwrap() + 1;
    let user = json!({ "login": get_login(account), "id": id, "type": if account == GATE { "Bot" } else { "User" } });
    let urls = "avatar_url events_url followers_url following_url gists_url html_url node_id organizations_url
        received_events_url repos_url starred_url subscriptions_url url";
    add_fields(user, &[(urls, build_link()), ("gravatar_id", Value::Null), ("site_admin", false.into())])
}

pub fn build_profile(account: &str) -> Value {
    let counts = ("followers following public_gists public_repos", 0.into());
    let null_fields = ("bio blog company email location name hireable", Value::Null);
    add_fields(build_user(account), &[counts, null_fields, ("created_at updated_at", format_time(0).into())])
}

pub fn build_collaborator(forge: &MockForgeState, account: &str) -> Value {
    let can_push = forge.writers.iter().any(|writer| writer == account);
    let permissions = json!({ "pull": true, "push": can_push, "admin": false });
    add_fields(
        build_user(account),
        &[("role_name", if can_push { "write" } else { "read" }.into()), ("permissions", permissions)],
    )
}

fn build_repository() -> Value {
    let urls = "archive_url assignees_url blobs_url branches_url collaborators_url comments_url commits_url compare_url
        contents_url contributors_url deployments_url downloads_url events_url forks_url git_commits_url git_refs_url
        git_tags_url hooks_url html_url node_id issue_comment_url issue_events_url issues_url keys_url labels_url
        languages_url merges_url milestones_url notifications_url pulls_url releases_url stargazers_url statuses_url
        subscribers_url subscription_url tags_url teams_url trees_url url clone_url git_url ssh_url svn_url";
    let flags =
        "fork private has_downloads has_issues has_projects has_wiki has_pages has_discussions archived disabled";
    let counts = "id forks forks_count open_issues open_issues_count size stargazers_count watchers watchers_count
        network_count subscribers_count";
    let repository =
        json!({ "name": "shop", "full_name": "acme/shop", "default_branch": "main", "owner": build_user(AUTHOR) });
    let null_fields = ("description homepage language mirror_url license", Value::Null);
    let times = ("pushed_at created_at updated_at", format_time(0).into());
    add_fields(repository, &[(urls, build_link()), (flags, false.into()), (counts, 1.into()), null_fields, times])
}

pub fn build_label(forge: &MockForgeState, name: &str) -> Value {
    let label = json!({ "id": 1, "name": name, "color": "ededed", "description": forge.defined_labels[name], "default": false });
    add_fields(
        label,
        &[("node_id url", build_link()), ("archived_at", Value::Null), ("archived_by", build_user(AUTHOR))],
    )
}

pub fn build_pull(forge: &MockForgeState) -> Value {
    let build_branch = |name: &str, sha: &str| json!({ "label": name, "ref": name, "sha": sha, "repo": build_repository(), "user": build_user(AUTHOR) });
    // The schema of a listed pull request does not allow a null description.
    let describe_label = |name: &String| add_fields(build_label(forge, name), &[("description", "".into())]);
    let mut pull = json!({
        "body": "No behavior changes.",
        "number": 1, "title": forge.title, "draft": forge.draft, "user": build_user(AUTHOR), "author_association": "MEMBER",
        "html_url": format!("{}/acme/shop/pull/1", forge.origin), "changed_files": forge.files.len(),
        "labels": forge.labels.iter().map(describe_label).collect::<Vec<_>>(),
        "base": build_branch(&forge.base_branch, &forge.base), "head": build_branch("change", &forge.head),
        "created_at": format_time(0), "updated_at": format_time(forge.clock), "merged_at": forge.merged_at.map(format_time),
        "state": if forge.is_open() { "open" } else { "closed" }, "merged": forge.merged_at.is_some(),
        "_links": build_links("comments commits statuses html issue review_comments review_comment self"),
    });
    if forge.is_fork {
        pull["head"]["repo"]["full_name"] = "visitor/shop".into();
        pull["user"] = build_user(VISITOR);
    }
    let urls = "comments_url commits_url diff_url node_id issue_url patch_url review_comment_url review_comments_url
        statuses_url url mergeable_state";
    let null_fields = "assignee merged_by merge_commit_sha closed_at milestone auto_merge mergeable";
    let counts = ("id additions comments commits deletions review_comments", 1.into());
    add_fields(
        pull,
        &[(urls, build_link()), (null_fields, Value::Null), counts, ("locked maintainer_can_modify", false.into())],
    )
}

pub fn build_comment(note: &Note) -> Value {
    let comment = json!({
        "id": note.id, "user": build_user(&note.author), "body": note.body, "author_association": "MEMBER",
        "created_at": format_time(note.id), "updated_at": format_time(note.updated),
    });
    let mut comment = add_fields(comment, &[("node_id html_url url issue_url", build_link())]);
    let Some(position) = &note.position else { return comment };
    note.reply_to.into_iter().for_each(|parent_id| comment["in_reply_to_id"] = parent_id.into());
    let fields = [
        ("path", position.path.as_str().into()),
        ("line original_line", position.line.into()),
        ("side", if position.is_on_base { "LEFT" } else { "RIGHT" }.into()),
        ("commit_id original_commit_id", position.commit.as_str().into()),
        ("diff_hunk pull_request_url", build_link()),
        ("pull_request_review_id", Value::Null),
        ("_links", build_links("self html pull_request")),
    ];
    add_fields(comment, &fields)
}

pub fn build_review(timestamp: u64, account: &str, state: &str, commit: &str) -> Value {
    let review = json!({
        "id": timestamp, "user": build_user(account), "state": state, "commit_id": commit, "body": "", "submitted_at": format_time(timestamp),
        "author_association": "MEMBER", "_links": build_links("html pull_request"),
    });
    add_fields(review, &[("node_id html_url pull_request_url", build_link())])
}

pub fn build_status(status: &Status) -> Value {
    let object = json!({ "id": status.timestamp, "state": status.state, "context": "tribunal", "description": status.description });
    let times = ("created_at updated_at", format_time(status.timestamp).into());
    add_fields(
        object,
        &[
            ("url node_id avatar_url", build_link()),
            ("target_url", status.target_url.as_str().into()),
            ("creator", build_user(GATE)),
            times,
        ],
    )
}

pub fn build_comparison(base: &str, merge_base: &str) -> Value {
    let build_commit = |sha: &str| {
        let tree = json!({ "sha": sha, "url": build_link() });
        let inner = json!({ "author": null, "committer": null, "comment_count": 0, "message": "", "url": build_link(), "tree": tree });
        let commit = json!({ "sha": sha, "commit": inner, "author": build_user(AUTHOR), "committer": build_user(AUTHOR), "parents": [] });
        add_fields(commit, &[("url node_id html_url comments_url", build_link())])
    };
    let comparison = json!({
        "base_commit": build_commit(base), "merge_base_commit": build_commit(merge_base), "status": "ahead", "commits": [],
    });
    let urls = ("url html_url permalink_url diff_url patch_url", build_link());
    add_fields(comparison, &[urls, ("ahead_by behind_by total_commits", 1.into())])
}

pub fn build_item(kind: &str, path: &str, sha: &str, size: usize) -> Value {
    let item = json!({ "type": kind, "path": path, "name": path.rsplit('/').next(), "sha": sha, "size": size });
    let links = ("_links", add_fields(json!({}), &[("git html self", build_link())]));
    add_fields(item, &[("git_url html_url download_url url", build_link()), links])
}
