//! An HTTP client for one service. It sends credentials only to that service's origin, and limits response sizes.

use std::time::Duration;

use reqwest::header::{HeaderMap, HeaderName, HeaderValue};
use reqwest::{Method, RequestBuilder, StatusCode, Url, redirect};

use crate::error::Hint;

const MAX_RESPONSE_BYTES: usize = 64 << 20;
const MAX_REDIRECTS: usize = 4;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("`{0}` is not an HTTP or HTTPS URL")]
    InvalidUrl(String),
    #[error("the value of the {0} header contains an invalid character")]
    InvalidHeader(&'static str),
    #[error("refused to send this service's credentials to {0}")]
    CrossOrigin(String),
    #[error("no response from {host}: {cause}")]
    Transport { host: String, cause: String },
    #[error("the response from {0} is over 64 MiB")]
    ResponseTooLarge(String),
}

impl Hint for Error {
    fn get_hint(&self) -> String {
        let hint = match self {
            Self::InvalidUrl(_) | Self::CrossOrigin(_) | Self::ResponseTooLarge(_) => "Check the service's URL.",
            Self::InvalidHeader(_) => "Set the token or key again, on one line.",
            Self::Transport { .. } => "Check the URL and the network connection, then rerun.",
        };
        hint.into()
    }
}

/// A client that is bound to the origin of one base URL.
#[derive(Clone)]
pub struct HttpClient {
    base_url: Url,
    client: reqwest::Client,
}

/// A response whose body has been read completely.
#[derive(Debug)]
pub struct HttpResponse {
    pub status: StatusCode,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
}

impl HttpClient {
    /// Creates a client that adds `headers`, whose names must be lowercase, to every request.
    pub fn new(base_url: &str, headers: &[(&'static str, String)], timeout: Duration) -> Result<Self, Error> {
        let base_url = parse_base_url(base_url)?;
        let mut builder = reqwest::Client::builder()
            .user_agent(concat!("tribunal/", env!("CARGO_PKG_VERSION")))
            .default_headers(build_sensitive_headers(headers)?)
            .redirect(build_redirect_policy(&base_url))
            .connect_timeout(CONNECT_TIMEOUT)
            .timeout(timeout);
        if base_url.scheme() == "http" {
            // Loading the system's certificates takes longer than a whole small audit.
            builder = builder.tls_certs_only([]);
        }

        let client = builder.build().map_err(|error| build_transport_error(&base_url, &error))?;
        Ok(Self { base_url, client })
    }

    pub fn base_url(&self) -> &Url {
        &self.base_url
    }

    /// Starts a request to `target`: a path under the base URL, or an absolute URL with the same origin.
    pub fn build_request(&self, method: Method, target: &str) -> Result<RequestBuilder, Error> {
        let url = self.base_url.join(target.trim_start_matches('/')).map_err(|_| Error::InvalidUrl(target.into()))?;
        if url.origin() != self.base_url.origin() {
            return Err(Error::CrossOrigin(url.origin().ascii_serialization()));
        }
        Ok(self.client.request(method, url))
    }

    /// Sends `request` once. A response is `Ok` whatever its status code.
    pub async fn send_request(&self, request: RequestBuilder) -> Result<HttpResponse, Error> {
        let to_transport_error = |error: reqwest::Error| build_transport_error(&self.base_url, &error);
        let mut response = request.send().await.map_err(to_transport_error)?;

        let mut body = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(to_transport_error)? {
            body.extend_from_slice(&chunk);
            if body.len() > MAX_RESPONSE_BYTES {
                return Err(Error::ResponseTooLarge(self.base_url.origin().ascii_serialization()));
            }
        }
        Ok(HttpResponse { status: response.status(), headers: std::mem::take(response.headers_mut()), body })
    }
}

impl HttpResponse {
    pub fn get_header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    /// Parses the `retry-after` header as a number of seconds.
    pub fn get_retry_delay(&self) -> Option<Duration> {
        let seconds = self.get_header("retry-after")?.trim().parse().ok()?;
        Duration::try_from_secs_f64(seconds).ok()
    }
}

/// The result of one attempt at a request.
pub enum Attempt<T> {
    Final(T),
    /// A retry may succeed. Holds the result to return if no retry is made, and the delay that the service requested.
    Transient(T, Option<Duration>),
}

/// Calls `run_attempt` up to `max_attempts` times, with exponential backoff. It stops early if the service requests a
/// delay longer than `max_delay`.
pub async fn run_with_retries<T, F>(max_attempts: u32, max_delay: Duration, mut run_attempt: impl FnMut() -> F) -> T
where
    F: Future<Output = Attempt<T>>,
{
    let mut attempt_count = 0;
    loop {
        attempt_count += 1;
        let (result, requested_delay) = match run_attempt().await {
            Attempt::Final(result) => return result,
            Attempt::Transient(result, requested_delay) => (result, requested_delay),
        };
        if attempt_count >= max_attempts || requested_delay > Some(max_delay) {
            return result;
        }

        let backoff_delay = Duration::from_millis(125 << attempt_count.min(8));
        tokio::time::sleep(requested_delay.unwrap_or(backoff_delay)).await;
    }
}

/// Parses `input` with a trailing slash, so that relative paths are appended to its path.
fn parse_base_url(input: &str) -> Result<Url, Error> {
    let url = Url::parse(&format!("{}/", input.trim().trim_end_matches('/'))).ok();
    url.filter(|url| matches!(url.scheme(), "http" | "https")).ok_or_else(|| Error::InvalidUrl(input.into()))
}

fn build_sensitive_headers(headers: &[(&'static str, String)]) -> Result<HeaderMap, Error> {
    let mut header_map = HeaderMap::new();
    for (name, value) in headers {
        let mut value = HeaderValue::from_str(value.trim()).map_err(|_| Error::InvalidHeader(name))?;
        value.set_sensitive(true);
        header_map.insert(HeaderName::from_static(name), value);
    }
    Ok(header_map)
}

/// Follows up to `MAX_REDIRECTS` redirects, and only within the origin of `base_url`.
fn build_redirect_policy(base_url: &Url) -> redirect::Policy {
    let origin = base_url.origin();
    redirect::Policy::custom(move |redirect| {
        let is_allowed = redirect.url().origin() == origin && redirect.previous().len() <= MAX_REDIRECTS;
        if is_allowed { redirect.follow() } else { redirect.stop() }
    })
}

fn build_transport_error(base_url: &Url, error: &(dyn std::error::Error + 'static)) -> Error {
    let root_cause = std::iter::successors(Some(error), |error| error.source()).last().unwrap_or(error);
    Error::Transport { host: base_url.origin().ascii_serialization(), cause: root_cause.to_string() }
}
