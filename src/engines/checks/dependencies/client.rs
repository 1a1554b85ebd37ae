//! A JSON client for OSV and deps.dev.

use std::time::Duration;

use futures_util::{StreamExt, TryStreamExt, stream};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use reqwest::{Method, StatusCode};
use serde_json::Value;

use crate::http::{self, Attempt};

const MAX_CONCURRENT_REQUESTS: usize = 12;
const MAX_ATTEMPTS: u32 = 3;
const REQUEST_TIMEOUT: Duration = Duration::from_secs(30);

/// A blocking client with retries. Each error is a one-line message.
pub struct ApiClient {
    http: http::HttpClient,
    runtime: tokio::runtime::Runtime,
}

/// Percent-encodes `name` for use as one segment of a URL path.
pub fn encode_path_segment(name: &str) -> String {
    const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
    utf8_percent_encode(name, RESERVED).to_string()
}

impl ApiClient {
    pub const DEPS_DEV_VARIABLE: &str = "TRIBUNAL_DEPS_DEV_URL";

    pub fn for_deps_dev() -> Result<Self, String> {
        Self::from_env(Self::DEPS_DEV_VARIABLE, "https://api.deps.dev")
    }

    /// Uses the base URL in the environment `variable`, or else `default_url`. It never comes from the repository.
    pub fn from_env(variable: &str, default_url: &str) -> Result<Self, String> {
        let url = std::env::var(variable).ok().filter(|url| !url.trim().is_empty());
        let http = http::HttpClient::new(url.as_deref().unwrap_or(default_url), &[], REQUEST_TIMEOUT);
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        Ok(Self {
            http: http.map_err(|error| format!("{variable}: {error}"))?,
            runtime: runtime.map_err(|error| error.to_string())?,
        })
    }

    pub fn post_json(&self, path: &str, body: &Value) -> Result<Value, String> {
        self.runtime.block_on(self.send_request(path, Some(body)))
    }

    /// Sends a GET request for each of `paths`, and returns the responses in order. Status 404 gives `Value::Null`.
    pub fn get_all(&self, paths: &[String]) -> Result<Vec<Value>, String> {
        self.runtime.block_on(
            stream::iter(paths)
                .map(|path| self.send_request(path, None))
                .buffered(MAX_CONCURRENT_REQUESTS)
                .try_collect(),
        )
    }

    /// Sends a POST request with `body`, or a GET request when `body` is `None`.
    async fn send_request(&self, path: &str, body: Option<&Value>) -> Result<Value, String> {
        let host = self.http.base_url().origin().ascii_serialization();
        let send_once = async || match body {
            Some(body) => self.http.send_request(self.http.build_request(Method::POST, path)?.json(body)).await,
            None => self.http.send_request(self.http.build_request(Method::GET, path)?).await,
        };

        let attempt_request = || async {
            let response = match send_once().await {
                Ok(response) => response,
                Err(error) => return Attempt::Transient(Err(error.to_string()), None),
            };
            let status_error = Err(format!("{host} responded with status {}", response.status));
            match response.status {
                StatusCode::OK => Attempt::Final(
                    serde_json::from_slice(&response.body).map_err(|_| format!("the response from {host} is not JSON")),
                ),
                StatusCode::NOT_FOUND if body.is_none() => Attempt::Final(Ok(Value::Null)),
                status if status.is_server_error() || status == StatusCode::TOO_MANY_REQUESTS => {
                    Attempt::Transient(status_error, response.get_retry_delay())
                }
                _ => Attempt::Final(status_error),
            }
        };
        http::run_with_retries(MAX_ATTEMPTS, REQUEST_TIMEOUT, attempt_request).await
    }
}
