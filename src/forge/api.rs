//! JSON requests to one repository's API, with pagination, rate limits and retries.

use std::time::Duration;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use reqwest::Method;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::{Error, ForgeKind, Label, RepositoryLocation};
use crate::http::{self, Attempt, HttpClient, HttpResponse};
use crate::text;

const MAX_ATTEMPTS: u32 = 4;
const MAX_RETRY_DELAY: Duration = Duration::from_secs(120);
pub const MAX_PAGES: u32 = 1000;
const MAX_LIST_BYTES: usize = 256 << 20;

pub struct ApiClient {
    pub location: RepositoryLocation,
    service: HttpClient,
    /// The API path of the repository.
    repository_path: String,
}

/// A request under construction. A `path` with a leading `/` is relative to the API root, any other to the repository.
pub struct ApiRequest<'a> {
    api: &'a ApiClient,
    method: Method,
    path: String,
    body: Option<Value>,
    accept: Option<&'static str>,
    is_retryable: bool,
}

impl ApiClient {
    pub fn new(location: RepositoryLocation) -> Result<Self, Error> {
        let mut headers = Vec::new();
        if location.kind == ForgeKind::Github {
            headers.push(("accept", "application/vnd.github+json".to_owned()));
            headers.push(("x-github-api-version", "2022-11-28".to_owned()));
        }
        headers.extend(location.token().map(|token| match location.kind {
            ForgeKind::Gitlab => ("private-token", token.to_owned()),
            ForgeKind::Github | ForgeKind::Gitea => ("authorization", format!("Bearer {token}")),
        }));
        let repository_path = match location.kind {
            ForgeKind::Gitlab => format!("projects/{}", encode_segment(&location.repository)),
            ForgeKind::Github | ForgeKind::Gitea => format!("repos/{}", encode_path(&location.repository)),
        };
        Ok(Self {
            service: HttpClient::new(&location.api, &headers, Duration::from_secs(60))?,
            repository_path,
            location,
        })
    }

    pub fn build_request(&self, method: Method, path: &str) -> ApiRequest<'_> {
        let path = match path {
            "" => self.repository_path.clone(),
            _ if path.starts_with('/') => path.to_owned(),
            _ => format!("{}/{path}", self.repository_path),
        };
        ApiRequest { api: self, is_retryable: method != Method::POST, method, path, body: None, accept: None }
    }

    pub async fn get_json<T: DeserializeOwned>(&self, path: &str) -> Result<T, Error> {
        self.build_request(Method::GET, path).fetch_json().await
    }

    /// Returns the commit id at the JSON `pointer` in the response to `path`.
    pub async fn fetch_commit_id(&self, path: &str, pointer: &str) -> Result<String, Error> {
        let response: Value = self.get_json(path).await?;
        let commit = response.pointer(pointer).and_then(Value::as_str);
        commit
            .map(str::to_owned)
            .ok_or_else(|| self.build_malformed_error(path, format!("it has no commit id at `{pointer}`")))
    }

    pub async fn send_json(&self, method: Method, path: &str, body: Value) -> Result<(), Error> {
        self.build_request(method, path).with_body(body).send().await.map(drop)
    }

    /// Returns true if the token may POST to `path`. A forge does not report scopes, but checks them before validation.
    /// The probe is an empty object, which creates nothing: a validation error means that access was granted.
    pub async fn can_post(&self, path: &str) -> Result<bool, Error> {
        match self.build_request(Method::POST, path).with_body(json!({})).allow_retry().send().await {
            Ok(_) | Err(Error::Rejected { .. }) => Ok(true),
            Err(error) if error.is_access_denied() => Ok(false),
            Err(error) => Err(error),
        }
    }

    /// Creates `label`, and ignores the rejection of a duplicate name.
    pub async fn create_label(&self, label: &Label, color_prefix: &str) -> Result<(), Error> {
        let request = self.build_request(Method::POST, "labels").with_body(label.to_json(color_prefix));
        match request.allow_retry().send().await {
            Err(Error::Rejected { .. }) => Ok(()),
            other => other.map(drop),
        }
    }

    /// Deletes `path`. A 404 counts as success.
    pub async fn delete_resource(&self, path: &str) -> Result<(), Error> {
        ignore_not_found(self.build_request(Method::DELETE, path).send().await).map(drop)
    }

    pub async fn list_all<T: DeserializeOwned>(&self, path: &str) -> Result<Vec<T>, Error> {
        self.list_while(path, |_| true).await
    }

    /// Fetches pages up to the first item that fails `predicate`.
    pub async fn list_while<T: DeserializeOwned>(
        &self,
        path: &str,
        predicate: impl Fn(&T) -> bool,
    ) -> Result<Vec<T>, Error> {
        let page_size = if self.location.kind == ForgeKind::Gitea { "limit=50" } else { "per_page=100" };
        let separator = if path.contains('?') { '&' } else { '?' };
        let mut items = Vec::new();
        let mut byte_count = 0;
        for page in 1..=MAX_PAGES {
            let request = self.build_request(Method::GET, &format!("{path}{separator}{page_size}&page={page}"));
            let response = request.send().await?;
            byte_count += response.body.len();
            if byte_count > MAX_LIST_BYTES {
                break;
            }

            let page_items = request.parse_body::<Option<Vec<T>>>(&response)?.unwrap_or_default();
            let item_count = items.len() + page_items.len();
            let is_last_page = page_items.is_empty() || !has_next_page(&response, item_count);
            items.extend(page_items.into_iter().take_while(&predicate));
            if is_last_page || items.len() < item_count {
                return Ok(items);
            }
        }
        Err(Error::ListTooLong(path.to_owned()))
    }

    /// Fetches pull request `number` from `path`. A 404 becomes an error that names the pull request.
    pub async fn fetch_pull<T: DeserializeOwned>(&self, path: &str, number: u64) -> Result<T, Error> {
        ignore_not_found(self.get_json(path).await)?.ok_or_else(|| Error::NotFound {
            kind: self.location.kind,
            resource: format!("pull request {number} in {}", self.location.repository),
            hint: match self.location.token() {
                Some(_) => "Check the number, and that the token may read the repository.".to_owned(),
                None => format!("Check the number. For a private repository: {}", self.location.format_token_hint()),
            },
        })
    }

    pub fn build_malformed_error(&self, endpoint: &str, problem: impl ToString) -> Error {
        Error::Malformed { kind: self.location.kind, endpoint: endpoint.to_owned(), problem: problem.to_string() }
    }
}

impl ApiRequest<'_> {
    pub fn with_body(self, body: Value) -> Self {
        Self { body: Some(body), ..self }
    }

    pub fn with_accept(self, media_type: &'static str) -> Self {
        Self { accept: Some(media_type), ..self }
    }

    /// Marks a POST as safe to retry.
    pub fn allow_retry(self) -> Self {
        Self { is_retryable: true, ..self }
    }

    pub async fn fetch_json<T: DeserializeOwned>(&self) -> Result<T, Error> {
        self.parse_body(&self.send().await?)
    }

    pub async fn send(&self) -> Result<HttpResponse, Error> {
        http::run_with_retries(MAX_ATTEMPTS, MAX_RETRY_DELAY, || async {
            let response = self.send_once().await;
            if let Some(wait) = response.as_ref().ok().and_then(detect_rate_limit) {
                return Attempt::Transient(Err(Error::RateLimited(self.api.location.kind)), wait);
            }
            match response.and_then(|response| self.check_status(response)) {
                Err(error) if error.is_transient() && self.is_retryable => Attempt::Transient(Err(error), None),
                result => Attempt::Final(result),
            }
        })
        .await
    }

    async fn send_once(&self) -> Result<HttpResponse, Error> {
        let mut request = self.api.service.build_request(self.method.clone(), &self.path)?;
        if let Some(body) = &self.body {
            request = request.json(body);
        }
        if let Some(media_type) = self.accept {
            request = request.header("accept", media_type);
        }
        Ok(self.api.service.send_request(request).await?)
    }

    fn check_status(&self, response: HttpResponse) -> Result<HttpResponse, Error> {
        let location = &self.api.location;
        let kind = location.kind;
        let endpoint = self.format_endpoint();
        let hint = location.format_token_hint();
        Err(match response.status.as_u16() {
            200..300 => return Ok(response),
            401 => Error::Unauthorized { kind, message: extract_error_message(&response), hint },
            403 => Error::Denied { kind, endpoint, message: extract_error_message(&response), hint },
            404 => Error::NotFound { kind, resource: format!("resource at `{endpoint}`"), hint },
            status @ (408 | 500..) => Error::Unavailable { kind, endpoint, status },
            status => Error::Rejected { kind, endpoint, status, message: extract_error_message(&response) },
        })
    }

    fn parse_body<T: DeserializeOwned>(&self, response: &HttpResponse) -> Result<T, Error> {
        serde_json::from_slice(&response.body)
            .map_err(|error| self.api.build_malformed_error(&self.format_endpoint(), error))
    }

    fn format_endpoint(&self) -> String {
        format!("{} {}", self.method, self.path.split('?').next().unwrap_or_default())
    }
}

/// Converts [`Error::NotFound`] to `None`.
pub fn ignore_not_found<T>(result: Result<T, Error>) -> Result<Option<T>, Error> {
    match result {
        Err(Error::NotFound { .. }) => Ok(None),
        other => other.map(Some),
    }
}

/// Percent-encodes `text` as one URL path segment.
pub fn encode_segment(text: &str) -> String {
    const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');
    utf8_percent_encode(text, RESERVED).to_string()
}

/// Percent-encodes each segment of `path`.
pub fn encode_path(path: &str) -> String {
    path.split('/').map(encode_segment).collect::<Vec<_>>().join("/")
}

fn has_next_page(response: &HttpResponse, item_count: usize) -> bool {
    let total = response.get_header("x-total-count").and_then(|total| total.parse::<usize>().ok());
    response.get_header("link").is_some_and(|links| links.contains("rel=\"next\""))
        || response.get_header("x-next-page").is_some_and(|page| !page.is_empty())
        || total.is_some_and(|total| item_count < total)
}

/// Returns `Some` for a rate limit response, containing the requested delay if there is one.
fn detect_rate_limit(response: &HttpResponse) -> Option<Option<Duration>> {
    if !matches!(response.status.as_u16(), 403 | 429) {
        return None;
    }
    let get_header = |name: &str| response.get_header(&format!("x-{name}")).or_else(|| response.get_header(name));
    let get_reset_delay = || {
        let reset: i64 = get_header("ratelimit-reset")?.parse().ok()?;
        Some(Duration::from_secs(reset.saturating_sub(jiff::Timestamp::now().as_second()).max(1).unsigned_abs()))
    };
    match response.get_retry_delay() {
        Some(wait) => Some(Some(wait)),
        None if get_header("ratelimit-remaining") == Some("0") => Some(get_reset_delay()),
        None if extract_error_message(response).contains("secondary rate") => Some(Some(Duration::from_secs(60))),
        None => (response.status == 429).then_some(None),
    }
}

fn extract_error_message(response: &HttpResponse) -> String {
    let body: Value = serde_json::from_slice(&response.body).unwrap_or_default();
    let fields = ["message", "error", "errors"].into_iter().map(|key| &body[key]).filter(|field| !field.is_null());
    let messages: Vec<_> =
        fields.map(|field| field.as_str().map_or_else(|| field.to_string(), str::to_owned)).collect();
    if messages.is_empty() {
        return response.status.canonical_reason().unwrap_or_default().to_owned();
    }
    text::truncate_text(&text::mask_secrets(&messages.join(": ")), 300)
}
