//! Serves pull request 2 from a second [`World`], with the handlers for pull request 1.

use serde_json::Value;

use super::server::{Request, Response};
use super::state::MockForgeState;

type Handler = fn(&mut MockForgeState, &Request) -> Response;

pub fn route_request(forge_state: &mut MockForgeState, request: &Request, handler: Handler) -> Response {
    let Some(mut second) = forge_state.second_pull.take() else { return handler(forge_state, request) };
    let is_collection = |segment: &str| ["pulls", "issues", "merge_requests"].contains(&segment);
    let last_segment = request.path.last().unwrap();
    let mut rewritten = request.clone();
    if let Some(index) = request.path.windows(2).position(|pair| is_collection(&pair[0]) && pair[1] == "2") {
        rewritten.path[index + 1] = "1".into();
    }
    let targets_second = rewritten.path != request.path
        || request.body["variables"]["number"] == 2
        || request.method != "GET" && second.notes.iter().any(|note| note.id.to_string() == *last_segment);
    let mut response;
    if targets_second {
        // One clock keeps comment ids unique.
        second.clock = forge_state.clock;
        response = handler(&mut second, &rewritten);
        forge_state.clock = second.clock;
        forge_state.defined_labels.extend(second.defined_labels.clone());
        renumber_pull(&mut response.body);
    } else {
        response = handler(forge_state, request);
        if is_collection(last_segment)
            && let (Value::Array(pulls), Value::Array(mut more)) =
                (&mut response.body, handler(&mut second, request).body)
        {
            more.iter_mut().for_each(renumber_pull);
            pulls.extend(more);
        }
    }
    forge_state.second_pull = Some(second);
    response
}

fn renumber_pull(body: &mut Value) {
    for key in ["number", "iid"] {
        if let Some(number) = body.get_mut(key) {
            *number = 2.into();
        }
    }
}
