//! The operations that require GitHub's GraphQL API.

use reqwest::Method;
use serde_json::{Value, json};

use crate::forge::api::{ApiClient, MAX_PAGES};
use crate::forge::{Error, ForgeKind, Thread, User};

const VIEWER_QUERY: &str = "query { viewer { login } }";
const THREADS_QUERY: &str = "query($owner: String!, $name: String!, $number: Int!, $after: String) { \
    repository(owner: $owner, name: $name) { pullRequest(number: $number) { \
    reviewThreads(first: 100, after: $after) { pageInfo { hasNextPage endCursor } \
    nodes { id isResolved comments(first: 1) { nodes { fullDatabaseId } } } } } } }";
const RESOLVE_MUTATION: &str = "mutation($id: ID!) { resolveReviewThread(input: { threadId: $id }) { thread { id } } }";

/// Fetches the account of a workflow's or an app's token, with the login in the REST API's format.
pub async fn fetch_app_account(api: &ApiClient) -> Result<User, Error> {
    let data = send_query(api, VIEWER_QUERY, json!({})).await?;
    let login =
        data["viewer"]["login"].as_str().ok_or_else(|| api.build_malformed_error("viewer", "it names no account"))?;
    Ok(User { login: format!("{}[bot]", login.trim_end_matches("[bot]")), id: 0, is_bot: true })
}

/// Sets `id` and `resolved` of each of `threads`, and stops reading pages once all are found.
pub async fn load_resolution(api: &ApiClient, number: u64, mut threads: Vec<&mut Thread>) -> Result<(), Error> {
    let (owner, name) = api.location.repository.split_once('/').unwrap_or_default();
    let mut cursor = Value::Null;
    for _ in 0..MAX_PAGES {
        if threads.is_empty() {
            break;
        }
        let variables = json!({ "owner": owner, "name": name, "number": number, "after": cursor });
        let data = match send_query(api, THREADS_QUERY, variables).await {
            Err(error) if error.is_access_denied() => break,
            other => other?,
        };

        let page = &data["repository"]["pullRequest"]["reviewThreads"];
        for node in page["nodes"].as_array().into_iter().flatten() {
            let comment_id =
                node["comments"]["nodes"][0]["fullDatabaseId"].as_str().and_then(|id| id.parse::<u64>().ok());
            if let Some(index) = threads.iter().position(|thread| Some(thread.first_comment.id) == comment_id) {
                let thread = threads.swap_remove(index);
                thread.id = node["id"].as_str().unwrap_or_default().to_owned();
                thread.resolved = node["isResolved"] == true;
            }
        }
        if page["pageInfo"]["hasNextPage"] != true {
            break;
        }
        cursor = page["pageInfo"]["endCursor"].clone();
    }
    Ok(())
}

pub async fn resolve_thread(api: &ApiClient, thread_id: &str) -> Result<bool, Error> {
    if thread_id.is_empty() {
        return Ok(false);
    }
    match send_query(api, RESOLVE_MUTATION, json!({ "id": thread_id })).await {
        Err(error) if error.is_access_denied() => Ok(false),
        other => other.map(|_| true),
    }
}

async fn send_query(api: &ApiClient, query: &str, variables: Value) -> Result<Value, Error> {
    let path = if api.location.api.ends_with("/api/v3") { "/../graphql" } else { "/graphql" };
    let request = api.build_request(Method::POST, path).with_body(json!({ "query": query, "variables": variables }));
    let mut response: Value = request.allow_retry().fetch_json().await?;
    // GraphQL reports errors with status 200.
    let Some(error) = response["errors"].get(0) else {
        return Ok(response.get_mut("data").map(Value::take).unwrap_or_default());
    };
    let kind = ForgeKind::Github;
    let endpoint = "POST graphql".to_owned();
    let message = error["message"].as_str().unwrap_or_default().to_owned();
    Err(match error["type"].as_str() {
        Some("RATE_LIMITED") => Error::RateLimited(kind),
        Some("FORBIDDEN" | "NOT_FOUND") => {
            Error::Denied { kind, endpoint, message, hint: api.location.format_token_hint() }
        }
        _ => Error::Rejected { kind, endpoint, status: 200, message },
    })
}
