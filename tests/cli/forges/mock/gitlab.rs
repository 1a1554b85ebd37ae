//! A mock of the GitLab endpoints that Tribunal uses, based on GitLab's documentation.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::server::{Request, Response, build_error_response, build_response};
use super::state::{ACCOUNTS, Event, EventKind, File, InlinePosition, MockForgeState, Note, Status, format_time};
use crate::forges::fixture::{AUTHOR, GATE};

const PIPELINE_ID: u64 = 77;

pub fn handle_request(forge: &mut MockForgeState, request: &Request) -> Response {
    let path: Vec<&str> = request.path.iter().map(String::as_str).collect();
    match (&path[..], request.account) {
        (["api", "v4", "user"], Some(account)) => build_response(200, format_user(account)),
        (["api", "v4", "projects", "acme/shop", rest @ ..], Some(_)) if request.method == "GET" => {
            handle_read(forge, rest, request)
        }
        (["api", "v4", "projects", "acme/shop", rest @ ..], Some(account)) => {
            handle_write(forge, account, rest, request)
        }
        _ => build_error_response(404, "404 Project Not Found"),
    }
}

fn handle_read(forge: &MockForgeState, path: &[&str], request: &Request) -> Response {
    let paginate = |items: Vec<Value>| request.paginate(items, |next| ("x-next-page", next.to_string()));
    let history = forge.history.iter();
    let commit = request.get_query_param("ref").unwrap_or_default();
    let format_member = |account: &&str| {
        let mut member = format_user(account);
        member["access_level"] = if forge.writers.iter().any(|writer| writer == account) { 30 } else { 20 }.into();
        member
    };
    match path {
        ["merge_requests"] if request.get_query_param("updated_after") > Some(format_time(forge.clock)) => {
            paginate(Vec::new())
        }
        ["merge_requests"] if !forge.is_open() && request.get_query_param("state").as_deref() == Some("opened") => {
            paginate(Vec::new())
        }
        ["merge_requests"] => paginate(vec![format_merge_request(forge)]),
        ["merge_requests", "1"] => build_response(200, format_merge_request(forge)),
        ["merge_requests", "1", "diffs"] => {
            paginate(forge.files.iter().take(forge.file_limit).map(format_diff).collect())
        }
        ["merge_requests", "1", "notes"] => {
            let mut notes: Vec<_> =
                forge.notes.iter().map(format_note).chain(history.filter_map(format_system_note)).collect();
            notes.sort_by_key(|note| note["id"].as_u64());
            if request.get_query_param("sort").as_deref() != Some("asc") {
                notes.reverse();
            }
            paginate(notes)
        }
        ["merge_requests", "1", "discussions"] => {
            let format_discussion = |parent: &Note| {
                let notes = forge.notes.iter().filter(|note| note.reply_to.unwrap_or(note.id) == parent.id);
                json!({ "id": format!("d{}", parent.id), "notes": notes.map(format_note).collect::<Vec<_>>() })
            };
            paginate(forge.notes.iter().filter(|note| note.reply_to.is_none()).map(format_discussion).collect())
        }
        ["merge_requests", "1", "versions"] => paginate(history.rev().filter_map(format_version).collect()),
        ["merge_requests", "1", "resource_label_events"] => paginate(history.filter_map(format_label_event).collect()),
        // By default, an approval persists after a push.
        ["merge_requests", "1", "approvals"] => {
            let approvals = history.filter(|event| matches!(event.kind, EventKind::Approved(_)));
            build_response(
                200,
                json!({ "approved_by": approvals.map(|event| json!({ "user": format_user(&event.account) })).collect::<Vec<_>>() }),
            )
        }
        ["members", "all"] => paginate(ACCOUNTS.iter().map(format_member).collect()),
        ["members", "all", id] => build_response(200, format_member(&ACCOUNTS[id.parse::<usize>().unwrap() - 1])),
        ["repository", "files", path] => match forge.run_git(&["cat-file", "blob", &format!("{commit}:{path}")]) {
            Some(bytes) => {
                build_response(200, json!({ "encoding": "base64", "content": BASE64_STANDARD.encode(bytes) }))
            }
            None => build_error_response(404, "404 File Not Found"),
        },
        ["repository", "branches", branch] => build_response(
            200,
            json!({ "name": branch, "commit": { "id": forge.run_git_text(&["rev-parse", branch]) } }),
        ),
        ["repository", "tree"] if request.get_query_param("path").is_none() => paginate(
            forge
                .list_tree(&commit, ".", false)
                .iter()
                .map(|[_, kind, _, path]| json!({ "type": kind, "path": path }))
                .collect(),
        ),
        ["repository", "tree"] if forge.not_found.contains(&"contents/.tribunal") => {
            build_error_response(404, "404 Tree Not Found")
        }
        ["repository", "tree"] => {
            match forge.list_tree(
                &commit,
                &request.get_query_param("path").unwrap(),
                request.get_query_param("recursive").is_some(),
            ) {
                entries if entries.is_empty() => build_error_response(404, "404 Tree Not Found"),
                entries => paginate(
                    entries.iter().skip(1).map(|[_, kind, _, path]| json!({ "type": kind, "path": path })).collect(),
                ),
            }
        }
        ["repository", "commits", commit, "statuses"] => {
            paginate(forge.statuses.iter().filter(|status| status.commit == *commit).map(format_status).collect())
        }
        _ => build_error_response(404, "404 Not found"),
    }
}

fn handle_write(forge: &mut MockForgeState, account: &str, path: &[&str], request: &Request) -> Response {
    let body = request.get_body_field("body");
    let find_discussion =
        |forge: &MockForgeState, id: &str| forge.notes.iter().position(|note| format!("d{}", note.id) == id);
    let respond_with_note = |status, note: Option<Note>| {
        note.map_or(build_error_response(404, "404 Not found"), |note| build_response(status, format_note(&note)))
    };
    match (request.method.as_str(), path) {
        _ if has_quick_action(body) => build_error_response(400, "The note would run a quick action"),
        ("POST", ["merge_requests", "1", "notes"]) => {
            respond_with_note(201, Some(forge.add_note(account, body, None, None)))
        }
        ("PUT", ["merge_requests", "1", .., "notes", id]) => respond_with_note(200, forge.edit_note(account, id, body)),
        ("DELETE", ["merge_requests", "1", "notes", id]) if forge.delete_note(account, id) => {
            build_response(204, Value::Null)
        }
        ("POST", ["merge_requests", "1", "discussions"]) => match parse_position(forge, &request.body["position"]) {
            Some(anchor) => respond_with_note(201, Some(forge.add_note(account, body, Some(anchor), None))),
            None => build_error_response(400, "400 Bad request - Note {:line_code=>[\"must be a valid line code\"]}"),
        },
        ("POST", ["merge_requests", "1", "discussions", id, "notes"]) => {
            let parent = find_discussion(forge, id).map(|index| forge.notes[index].clone());
            respond_with_note(201, parent.map(|parent| forge.add_note(account, body, parent.position, Some(parent.id))))
        }
        ("PUT", ["merge_requests", "1", "discussions", id]) => {
            let index = find_discussion(forge, id).unwrap();
            forge.notes[index].resolved = request.body["resolved"] == true;
            build_response(200, json!({ "id": id }))
        }
        ("PUT", ["merge_requests", "1"]) => {
            request.get_body_field("add_labels").split_terminator(',').for_each(|name| forge.add_label(account, name));
            request
                .get_body_field("remove_labels")
                .split_terminator(',')
                .for_each(|name| _ = forge.remove_label(account, name));
            build_response(200, format_merge_request(forge))
        }
        ("POST", ["labels"]) if !request.get_body_field("color").starts_with('#') => {
            build_error_response(400, "color must be a valid color code")
        }
        ("POST", ["labels"]) => match forge.defined_labels.insert(request.get_body_field("name").into(), None) {
            Some(_) => build_error_response(409, "Label already exists"),
            None => build_response(201, json!({ "name": request.get_body_field("name") })),
        },
        ("POST", ["statuses", commit]) => {
            let last =
                forge.statuses.iter().rfind(|status| status.commit == *commit).map(|status| status.state.clone());
            let state = match request.get_body_field("state") {
                _ if request.get_body_field("name") != "tribunal" || request.body["pipeline_id"] != PIPELINE_ID => {
                    return build_error_response(400, "The status would not join the merge request's pipeline");
                }
                "pending" if last.as_deref() == Some("pending") => {
                    return build_error_response(400, "Cannot transition status via :enqueue from :pending");
                }
                "failed" => "failure",
                state @ ("pending" | "success") => state,
                _ => return build_error_response(400, "state does not have a valid value"),
            };
            build_response(
                201,
                format_status(&forge.set_status(
                    commit,
                    state,
                    request.get_body_field("description"),
                    request.get_body_field("target_url"),
                )),
            )
        }
        _ => build_error_response(404, "404 Not found"),
    }
}

fn has_quick_action(body: &str) -> bool {
    body.split("```").step_by(2).flat_map(str::lines).any(|line| line.starts_with('/'))
}

/// An added line has only its new number, a removed one only its old, and any other both.
fn parse_position(forge: &MockForgeState, position: &Value) -> Option<InlinePosition> {
    let file =
        forge.files.iter().find(|file| position["new_path"] == file.path && position["old_path"] == file.old_path)?;
    let commits = [("base_sha", &forge.merge_base), ("start_sha", &forge.base), ("head_sha", &forge.head)];
    let old = position["old_line"].as_u64();
    let new = position["new_line"].as_u64();
    let is_in_diff = forge.list_diff_rows(&file.path).iter().any(|row| (row.1, row.2) == (old, new));
    let anchor = InlinePosition {
        path: file.path.clone(),
        line: new.or(old)?,
        is_on_base: new.is_none(),
        commit: forge.head.clone(),
    };
    (is_in_diff && commits.iter().all(|(name, commit)| position[name] == **commit)).then_some(anchor)
}

fn format_user(account: &str) -> Value {
    let id = ACCOUNTS.iter().position(|known| *known == account).unwrap() + 1;
    json!({ "id": id, "username": if account == GATE { "project_5_bot_0a1b" } else { account } })
}

fn format_merge_request(forge: &MockForgeState) -> Value {
    json!({
        "iid": 1, "web_url": format!("{}/acme/shop/-/merge_requests/1", forge.origin), "title": forge.title,
        "description": "No behavior changes.",
        "author": format_user(AUTHOR), "draft": forge.draft, "labels": forge.labels, "sha": forge.head,
        "target_branch": forge.base_branch, "source_branch": "change", "target_project_id": 5, "source_project_id": 5 + u64::from(forge.is_fork),
        "diff_refs": { "base_sha": forge.merge_base, "start_sha": forge.base, "head_sha": forge.head },
        "changes_count": forge.files.len().to_string(), "updated_at": format_time(forge.clock), "merged_at": forge.merged_at.map(format_time),
        "state": if forge.merged_at.is_some() { "merged" } else if forge.is_closed { "closed" } else { "opened" },
        "head_pipeline": { "id": PIPELINE_ID, "sha": forge.head, "project_id": 5 },
    })
}

fn format_diff(file: &File) -> Value {
    json!({
        "old_path": file.old_path, "new_path": file.path, "diff": file.patch.as_deref().unwrap_or_default(),
        "new_file": file.status == 'A', "deleted_file": file.status == 'D', "renamed_file": file.status == 'R',
    })
}

fn format_note(note: &Note) -> Value {
    let format_position = |anchor: &InlinePosition| {
        let old = anchor.is_on_base.then_some(anchor.line);
        let new = (!anchor.is_on_base).then_some(anchor.line);
        json!({ "head_sha": anchor.commit, "new_path": anchor.path, "old_line": old, "new_line": new })
    };
    json!({
        "id": note.id, "author": format_user(&note.author), "body": note.body, "system": false, "resolved": note.resolved,
        "created_at": format_time(note.id), "updated_at": format_time(note.updated), "position": note.position.as_ref().map(format_position),
    })
}

fn format_system_note(event: &Event) -> Option<Value> {
    let body = match event.kind {
        EventKind::Approved(_) => "approved this merge request",
        EventKind::Retargeted => "changed target branch from `a` to `b`",
        _ => return None,
    };
    let created_at = format_time(event.timestamp);
    Some(
        json!({ "id": event.timestamp, "author": format_user(&event.account), "body": body, "system": true, "created_at": created_at, "updated_at": created_at }),
    )
}

fn format_version(event: &Event) -> Option<Value> {
    let EventKind::Pushed(head) = &event.kind else { return None };
    Some(json!({ "id": event.timestamp, "head_commit_sha": head, "created_at": format_time(event.timestamp) }))
}

fn format_label_event(event: &Event) -> Option<Value> {
    let (action, name) = match &event.kind {
        EventKind::Labeled(name) => ("add", name),
        EventKind::Unlabeled(name) => ("remove", name),
        _ => return None,
    };
    Some(
        json!({ "user": format_user(&event.account), "action": action, "label": { "name": name }, "created_at": format_time(event.timestamp) }),
    )
}

fn format_status(status: &Status) -> Value {
    let state = status.state.replace("failure", "failed");
    json!({ "id": status.timestamp, "status": state, "description": status.description, "target_url": status.target_url, "created_at": format_time(status.timestamp) })
}
