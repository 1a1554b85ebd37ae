//! A mock of the GitHub endpoints that Tribunal uses. `tests/live/github.sh` validates each exchange against the schema.

use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::github_json::{self as objects, add_fields, build_link};
use super::server::{Request, Response, build_error_response, build_response};
use super::state::{ACCOUNTS, Event, EventKind, File, InlinePosition, MockForgeState, format_time};
use crate::forges::fixture::{GATE, VISITOR};

const MAX_BODY_CHARS: usize = 65_536;

pub fn handle_request(forge: &mut MockForgeState, request: &Request) -> Response {
    let path: Vec<&str> = request.path.iter().map(String::as_str).collect();
    let is_graphql = path == ["api", "graphql"];
    let response = match (&path[..], request.account) {
        _ if !request.headers.contains_key("user-agent") => build_error_response(403, "A User-Agent is required"),
        (_, None) if request.method != "GET" => build_error_response(401, "Requires authentication"),
        (_, Some(account)) if is_graphql => build_response(200, handle_graphql(forge, account, request)),
        (["api", "v3", "user"], Some(GATE)) => build_error_response(403, "Resource not accessible by integration"),
        (["api", "v3", "user"], Some(account)) => build_response(200, objects::build_profile(account)),
        (["api", "v3", "repos", "acme", "shop", rest @ ..], _) if request.method == "GET" => {
            handle_read(forge, rest, request)
        }
        (["api", "v3", "repos", "acme", "shop", rest @ ..], Some(account)) => {
            handle_write(forge, account, rest, request)
        }
        _ => return build_error_response(404, "Not Found"),
    };
    // The empty POSTs with which `doctor` probes a token are intentionally invalid.
    if request.body != json!({}) {
        record_exchange(request, &response);
    }
    response
}

fn record_exchange(request: &Request, response: &Response) {
    let Some(log) = std::env::var_os("TRIBUNAL_TEST_EXCHANGES") else { return };
    let exchange = json!({
        "method": request.method, "path": request.url.path(), "request": request.body,
        "query": request.url.query_pairs().collect::<std::collections::BTreeMap<_, _>>(),
        "status": response.status, "response": response.body,
    });
    let mut log = std::fs::File::options().append(true).create(true).open(log).unwrap();
    log.write_all(format!("{exchange}\n").as_bytes()).unwrap();
}

fn handle_read(forge: &MockForgeState, path: &[&str], request: &Request) -> Response {
    let paginate =
        |items: Vec<Value>| request.paginate(items, |next| ("link", format!("<?page={next}>; rel=\"next\"")));
    let iter_notes =
        |inline| forge.notes.iter().filter(move |note| note.position.is_some() == inline).map(objects::build_comment);
    match path {
        ["pulls"] if !forge.is_open() && request.get_query_param("state").as_deref() == Some("open") => {
            paginate(Vec::new())
        }
        ["pulls"] => paginate(vec![objects::build_pull(forge)]),
        ["pulls", "1"] if request.headers["accept"].contains("diff") && forge.files.len() > 300 => {
            build_error_response(406, "Too large")
        }
        ["pulls", "1"] => build_response(200, objects::build_pull(forge)),
        ["pulls", "1", "files"] => paginate(forge.files.iter().take(forge.file_limit).map(format_file).collect()),
        ["pulls", "1", "comments"] => paginate(iter_notes(true).collect()),
        ["pulls", "1", "reviews"] => paginate(forge.history.iter().filter_map(format_review).collect()),
        ["issues", "1", "comments"] => paginate(iter_notes(false).collect()),
        ["issues", "1", "events"] => paginate(forge.history.iter().filter_map(format_event).collect()),
        ["activity"] if request.get_query_param("ref").as_deref() == Some("refs/heads/change") => {
            paginate(forge.history.iter().rev().filter_map(format_push).collect())
        }
        ["compare", range] => match range.split_once("...") {
            Some((base, head)) => {
                build_response(200, objects::build_comparison(base, &forge.run_git_text(&["merge-base", base, head])))
            }
            None => build_error_response(404, "Not Found"),
        },
        ["git", "ref", "heads", branch @ ..] => {
            let name = format!("refs/heads/{}", branch.join("/"));
            let object =
                json!({ "type": "commit", "sha": forge.run_git_text(&["rev-parse", &name]), "url": build_link() });
            build_response(200, json!({ "ref": name, "node_id": "", "url": build_link(), "object": object }))
        }
        ["git", "trees", commit] => {
            let to_json =
                |[mode, kind, id, path]: [String; 4]| json!({ "path": path, "mode": mode, "type": kind, "sha": id });
            let entries: Vec<Value> = forge.list_tree(commit, ".", false).into_iter().map(to_json).collect();
            build_response(200, json!({ "sha": commit, "url": build_link(), "truncated": false, "tree": entries }))
        }
        ["contents", path @ ..] => handle_contents(forge, &path.join("/"), request),
        ["commits", commit, "statuses"] => paginate(
            forge.statuses.iter().rev().filter(|status| status.commit == *commit).map(objects::build_status).collect(),
        ),
        ["collaborators"] => {
            paginate(ACCOUNTS[1..].iter().map(|account| objects::build_collaborator(forge, account)).collect())
        }
        ["collaborators", account, "permission"] if ACCOUNTS[1..].contains(account) => {
            let user = objects::build_collaborator(forge, account);
            build_response(
                200,
                json!({ "permission": user["role_name"], "role_name": user["role_name"], "user": user }),
            )
        }
        _ => build_error_response(404, "Not Found"),
    }
}

fn handle_write(forge: &mut MockForgeState, account: &str, path: &[&str], request: &Request) -> Response {
    let body = request.get_body_field("body");
    let respond_with_labels = |forge: &MockForgeState| {
        build_response(200, forge.labels.iter().map(|name| objects::build_label(forge, name)).collect())
    };
    match (request.method.as_str(), path) {
        _ if account == VISITOR => build_error_response(404, "Not Found"),
        _ if body.chars().count() > MAX_BODY_CHARS => build_error_response(422, "Body is too long"),
        ("POST", ["labels"]) => match request.get_body_field("name") {
            name if forge.defined_labels.contains_key(name) || request.get_body_field("color").len() != 6 => {
                build_error_response(422, "Validation Failed")
            }
            name => {
                forge.defined_labels.insert(name.into(), Some(request.get_body_field("description").into()));
                build_response(201, objects::build_label(forge, name))
            }
        },
        ("POST", ["issues", "1", "comments"]) => {
            build_response(201, objects::build_comment(&forge.add_note(account, body, None, None)))
        }
        ("PATCH", ["issues" | "pulls", "comments", id]) => match forge.edit_note(account, id, body) {
            Some(note) if note.position.is_some() == (path[0] == "pulls") => {
                build_response(200, objects::build_comment(&note))
            }
            _ => build_error_response(404, "Not Found"),
        },
        ("DELETE", ["issues" | "pulls", "comments", id]) if forge.delete_note(account, id) => {
            build_response(204, Value::Null)
        }
        ("POST", ["pulls", "1", "reviews"]) => submit_review(forge, account, request),
        ("POST", ["pulls", "1", "comments", id, "replies"]) => {
            match forge.notes.iter().find(|note| note.id.to_string() == *id && note.reply_to.is_none()).cloned() {
                Some(parent) => build_response(
                    201,
                    objects::build_comment(&forge.add_note(account, body, parent.position, Some(parent.id))),
                ),
                None => build_error_response(404, "Not Found"),
            }
        }
        ("POST", ["issues", "1", "labels"]) => {
            request.body["labels"]
                .as_array()
                .unwrap()
                .iter()
                .for_each(|name| forge.add_label(account, name.as_str().unwrap()));
            respond_with_labels(forge)
        }
        ("DELETE", ["issues", "1", "labels", name]) if forge.remove_label(account, name) => respond_with_labels(forge),
        ("PATCH", ["labels", name]) if forge.defined_labels.contains_key(*name) => {
            if request.get_body_field("color").len() != 6 || request.get_body_field("description").len() > 100 {
                return build_error_response(422, "Validation Failed");
            }
            forge.defined_labels.insert((*name).into(), Some(request.get_body_field("description").into()));
            build_response(200, objects::build_label(forge, name))
        }
        ("POST", ["statuses", commit]) => match request.get_body_field("description") {
            description if description.chars().count() > 140 || request.get_body_field("context") != "tribunal" => {
                build_error_response(422, "Validation Failed")
            }
            description => build_response(
                201,
                objects::build_status(&forge.set_status(
                    commit,
                    request.get_body_field("state"),
                    description,
                    request.get_body_field("target_url"),
                )),
            ),
        },
        _ => build_error_response(404, "Not Found"),
    }
}

/// One invalid comment rejects the whole review.
fn submit_review(forge: &mut MockForgeState, account: &str, request: &Request) -> Response {
    let parse_comment = |comment: &Value| {
        let path = comment["path"].as_str()?;
        let line = comment["line"].as_u64()?;
        let is_on_base = comment["side"] == "LEFT";
        let rows = forge.list_diff_rows(path);
        let find_hunk = |line| {
            rows.iter().find(|(_, old, new)| if is_on_base { *old } else { *new } == Some(line)).map(|row| row.0)
        };
        let last = find_hunk(line)?;
        let is_range_valid =
            comment["start_line"].as_u64().is_none_or(|start| start < line && find_hunk(start) == Some(last));
        let position = InlinePosition { path: path.into(), line, is_on_base, commit: forge.head.clone() };
        let body = comment["body"].as_str().filter(|body| body.chars().count() <= MAX_BODY_CHARS)?;
        is_range_valid.then_some((position, body.to_owned()))
    };
    let comments: Option<Vec<_>> = request.body["comments"].as_array().unwrap().iter().map(parse_comment).collect();
    let is_valid = request.get_body_field("event") == "COMMENT" && !request.get_body_field("body").is_empty();
    let Some(comments) = comments.filter(|_| is_valid && request.get_body_field("commit_id") == forge.head) else {
        return build_error_response(422, "Line could not be resolved");
    };
    for (position, body) in comments {
        forge.add_note(account, &body, Some(position), None);
    }
    forge.record_event(account, EventKind::Reviewed(forge.head.clone()));
    build_response(200, forge.history.last().and_then(format_review).unwrap())
}

fn handle_contents(forge: &MockForgeState, path: &str, request: &Request) -> Response {
    let commit = request.get_query_param("ref").unwrap();
    let Some([mode, kind, id, _]) = forge.list_tree(&commit, path, false).pop() else {
        return build_error_response(404, "Not Found");
    };
    if kind == "tree" {
        let build_item = |[_, kind, id, path]: [String; 4]| {
            objects::build_item(if kind == "tree" { "dir" } else { "file" }, &path, &id, 0)
        };
        return build_response(
            200,
            forge.list_tree(&commit, &format!("{path}/"), false).into_iter().map(build_item).collect(),
        );
    }
    let bytes = forge.run_git(&["cat-file", "blob", &id]).unwrap();
    let build_item = |kind| objects::build_item(kind, path, &id, bytes.len());
    let text = String::from_utf8_lossy(&bytes);
    let build_encoded_item = |encoding: &str, content: String| {
        add_fields(build_item("file"), &[("encoding", encoding.into()), ("content", content.into())])
    };
    let body = if request.headers["accept"].contains(".raw") {
        text.into()
    } else if mode == "120000" {
        add_fields(build_item("symlink"), &[("target", text.into())])
    } else if bytes.len() > 1 << 20 {
        build_encoded_item("none", String::new())
    } else {
        build_encoded_item("base64", bytes.chunks(45).map(|line| BASE64_STANDARD.encode(line) + "\n").collect())
    };
    build_response(200, body)
}

fn handle_graphql(forge: &mut MockForgeState, account: &str, request: &Request) -> Value {
    let query = request.get_body_field("query");
    let variables = &request.body["variables"];
    if query.contains("viewer") {
        return json!({ "data": { "viewer": { "login": objects::get_login(account) } } });
    }
    if query.contains("resolveReviewThread") {
        if forge.forbidden.contains(&"resolveReviewThread") {
            return json!({ "data": { "resolveReviewThread": null }, "errors": [{ "type": "FORBIDDEN", "message": "No" }] });
        }
        forge.notes.iter_mut().find(|note| variables["id"] == format!("T{}", note.id)).unwrap().resolved = true;
        return json!({ "data": { "resolveReviewThread": { "thread": { "id": variables["id"] } } } });
    }
    let start = variables["after"].as_str().map_or(0, |cursor| cursor.parse().unwrap());
    let mut threads = forge.notes.iter().filter(|note| note.position.is_some() && note.reply_to.is_none()).skip(start);
    let format_thread = |note: &super::state::Note| {
        let comments = json!({ "nodes": [{ "fullDatabaseId": note.id.to_string() }] });
        json!({ "id": format!("T{}", note.id), "isResolved": note.resolved, "comments": comments })
    };
    let nodes: Vec<_> = threads.by_ref().take(100).map(format_thread).collect();
    let page = json!({ "hasNextPage": threads.next().is_some(), "endCursor": (start + 100).to_string() });
    json!({ "data": { "repository": { "pullRequest": { "reviewThreads": { "pageInfo": page, "nodes": nodes } } } } })
}

fn format_file(file: &File) -> Value {
    let status =
        [('A', "added"), ('D', "removed"), ('R', "renamed")].into_iter().find(|(code, _)| *code == file.status);
    let mut object =
        json!({ "filename": file.path, "status": status.map_or("modified", |(_, name)| name), "sha": null });
    file.patch.iter().for_each(|patch| object["patch"] = patch.as_str().into());
    if file.status == 'R' {
        object["previous_filename"] = file.old_path.as_str().into();
    }
    add_fields(object, &[("additions changes deletions", 1.into()), ("blob_url contents_url raw_url", build_link())])
}

fn format_review(event: &Event) -> Option<Value> {
    match &event.kind {
        EventKind::Approved(commit) => Some(objects::build_review(event.timestamp, &event.account, "APPROVED", commit)),
        EventKind::Reviewed(commit) => {
            Some(objects::build_review(event.timestamp, &event.account, "COMMENTED", commit))
        }
        _ => None,
    }
}

fn format_event(event: &Event) -> Option<Value> {
    let mut object = match &event.kind {
        EventKind::Labeled(name) => json!({ "event": "labeled", "label": { "name": name, "color": "ededed" } }),
        EventKind::Unlabeled(name) => json!({ "event": "unlabeled", "label": { "name": name, "color": "ededed" } }),
        EventKind::Retargeted => json!({ "event": "base_ref_changed" }),
        _ => return None,
    };
    object["id"] = event.timestamp.into();
    object["actor"] = objects::build_user(&event.account);
    object["created_at"] = format_time(event.timestamp).into();
    Some(add_fields(
        object,
        &[("node_id url", build_link()), ("commit_id commit_url performed_via_github_app", Value::Null)],
    ))
}

fn format_push(event: &Event) -> Option<Value> {
    let EventKind::Pushed(head) = &event.kind else { return None };
    Some(json!({
        "id": event.timestamp, "node_id": "", "before": "", "after": head, "ref": "refs/heads/change",
        "timestamp": format_time(event.timestamp), "activity_type": "push", "actor": objects::build_user(&event.account),
    }))
}
