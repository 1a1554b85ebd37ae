//! Classifies a provider's errors, to decide whether to retry, split the prompt or fail.

use std::time::Duration;

use serde_json::Value;

use super::json::read_array;
use crate::engines::model::ModelError;
use crate::{http, text};

pub const CONTENT_FILTER_MESSAGE: &str = "a content filter blocked the response";
const MAX_MESSAGE_CHARS: usize = 300;

const OVERFLOW_PHRASES: &[&str] = &[
    "context_length_exceeded",
    "exceed_context_size",
    "context length",
    "context size",
    "context window",
    "exceeds the maximum number of tokens",
    "prompt is too long",
    "request too large",
    "request_too_large",
];

/// These errors have the status code of a temporary rate limit or a bad request, but a retry cannot succeed.
const NO_ACCESS_PHRASES: &[&str] = &[
    "insufficient_quota",
    "credit_balance_exhausted",
    "credit balance is too low",
    "_spend_limit_",
    "_usage_limit_exceeded",
    "api usage limits",
    "perday",
    "api_key_invalid",
];

pub fn classify_http_error(error: http::Error) -> ModelError {
    match error {
        http::Error::Transport { .. } => ModelError::Transient { message: error.to_string(), retry_after: None },
        _ => ModelError::Unavailable(error.to_string()),
    }
}

/// Classifies a `response` that holds no completion. `body` is its parsed JSON, or null.
pub fn classify_response(response: &http::HttpResponse, body: &Value) -> ModelError {
    let raw_body = String::from_utf8_lossy(&response.body);
    let error = &body["error"];
    let status = match response.status.as_u16() {
        200..300 if error.is_null() => {
            return ModelError::Rejected(format!("unexpected response format: {}", summarize_message(&raw_body)));
        }
        200..300 => error["code"].as_u64().unwrap_or(500),
        status => status.into(),
    };

    let detail = [&error["message"], error, &body["message"], &body["detail"]].into_iter().find_map(Value::as_str);
    let message = format!("{status} {}", summarize_message(detail.unwrap_or(&raw_body)));
    if let Some(known_error) = classify_message(&raw_body, &message) {
        return known_error;
    }

    let is_retryable = match response.get_header("x-should-retry") {
        Some(value) => value == "true",
        None => matches!(status, 408 | 409 | 429 | 500..),
    };
    match status {
        413 => ModelError::ContextOverflow,
        // When tools are unsupported, a router returns 404 and llama.cpp returns 500.
        404 | 500 if message.contains("tool") => ModelError::Rejected(message),
        300..=399 | 401..=405 => ModelError::Unavailable(message),
        _ if is_retryable => ModelError::Transient { message, retry_after: parse_retry_delay(response, error) },
        _ => ModelError::Rejected(message),
    }
}

/// Classifies the errors that a phrase in `raw_text` identifies. `message` becomes the error's message.
pub fn classify_message(raw_text: &str, message: &str) -> Option<ModelError> {
    let lowercase_text = raw_text.to_lowercase();
    let contains_any = |phrases: &[&str]| phrases.iter().any(|phrase| lowercase_text.contains(phrase));
    if contains_any(NO_ACCESS_PHRASES) {
        return Some(ModelError::Unavailable(message.to_owned()));
    }
    contains_any(OVERFLOW_PHRASES).then_some(ModelError::ContextOverflow)
}

/// Returns the error for a response that ended with an unrecognized stop `reason`.
pub fn classify_stop_reason(reason: &str) -> ModelError {
    ModelError::Rejected(format!("the response stopped with {}", summarize_message(reason)))
}

/// Reduces `message` to one masked line. Masking comes first, because a truncated secret is not recognized.
pub fn summarize_message(message: &str) -> String {
    let single_line = text::mask_secrets(message).split_whitespace().collect::<Vec<_>>().join(" ");
    text::truncate_text(&single_line, MAX_MESSAGE_CHARS)
}

/// Reads the delay from `retry-after-ms`, the `retryDelay` in `error` or `retry-after`, in that order.
fn parse_retry_delay(response: &http::HttpResponse, error: &Value) -> Option<Duration> {
    let header_milliseconds = response.get_header("retry-after-ms").and_then(|value| value.parse::<f64>().ok());
    let parse_detail = |detail: &Value| detail["retryDelay"].as_str()?.strip_suffix('s')?.parse::<f64>().ok();
    let seconds = match header_milliseconds {
        Some(milliseconds) => Some(milliseconds / 1e3),
        None => read_array(&error["details"]).find_map(parse_detail),
    };
    seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()).or_else(|| response.get_retry_delay())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn classify_error(status: u16, error: Value) -> String {
        let body = json!({"error": error});
        let response = http::HttpResponse {
            status: status.try_into().unwrap(),
            headers: Default::default(),
            body: body.to_string().into(),
        };
        match classify_response(&response, &body) {
            ModelError::Transient { retry_after, .. } => format!("retry {retry_after:?}"),
            ModelError::Unavailable(_) => "Unavailable".into(),
            ModelError::Rejected(_) => "Rejected".into(),
            ModelError::ContextOverflow => "Overflow".into(),
            error => panic!("unexpected error: {error}"),
        }
    }

    #[test]
    fn a_rate_limit_is_retried_and_an_exhausted_quota_is_not() {
        assert_eq!(classify_error(429, json!({"code": "rate_limit_exceeded"})), "retry None");
        assert_eq!(classify_error(529, json!({"type": "overloaded_error"})), "retry None");
        assert_eq!(classify_error(429, json!({"details": [{"retryDelay": "38s"}]})), "retry Some(38s)");
        assert_eq!(classify_error(200, json!({"code": 502, "message": "upstream failed"})), "retry None");
        assert_eq!(classify_error(429, json!({"type": "insufficient_quota"})), "Unavailable");
        assert_eq!(
            classify_error(429, json!({"details": {"error_code": "enforced_spend_limit_reached"}})),
            "Unavailable"
        );
        let daily_quota =
            json!({"details": [{"violations": [{"quotaId": "RequestsPerDayPerProject"}]}, {"retryDelay": "1s"}]});
        assert_eq!(classify_error(429, daily_quota), "Unavailable");
        assert_eq!(classify_error(402, json!({"message": "add credit"})), "Unavailable");
    }

    #[test]
    fn an_overflow_is_distinguished_from_other_bad_requests() {
        assert_eq!(classify_error(400, json!({"message": "prompt is too long: 9 tokens > 8 maximum"})), "Overflow");
        assert_eq!(classify_error(400, json!({"type": "exceed_context_size_error"})), "Overflow");
        assert_eq!(classify_error(400, json!("unknown field")), "Rejected");
    }
}
