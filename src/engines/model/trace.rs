//! OpenTelemetry spans for reviewers and requests. They hold counts and names, never a prompt or a response.

use std::cell::{LazyCell, RefCell};
use std::collections::BTreeSet;
use std::hash::{BuildHasher, RandomState};
use std::time::{Duration, SystemTime};

use percent_encoding::percent_decode_str;
use serde_json::{Value, json};

use super::ModelError;
use super::budget::TokenUsage;
use super::catalog::{Model, Provider};
use super::environment::read_env;
use crate::{http, text};

const SPAN_KIND_INTERNAL: u8 = 1;
const SPAN_KIND_CLIENT: u8 = 3;
const STATUS_CODE_ERROR: u8 = 2;
const ROOT_SPAN_KEY: &str = "";
const EXPORT_TIMEOUT: Duration = Duration::from_secs(10);

/// Collects the spans of one run.
pub struct Tracer {
    trace_id: LazyCell<String>,
    start_time: SystemTime,
    spans: RefCell<Vec<TraceSpan>>,
}

struct TraceSpan {
    /// Unique in the trace. The span id is derived from it.
    key: String,
    parent_key: Option<String>,
    name: String,
    kind: u8,
    start_time: SystemTime,
    end_time: SystemTime,
    attributes: Value,
    error: Option<String>,
}

impl Default for Tracer {
    fn default() -> Self {
        Self { trace_id: LazyCell::new(generate_trace_id), start_time: SystemTime::now(), spans: RefCell::default() }
    }
}

impl Tracer {
    /// Records the span of a reviewer that has just finished.
    pub fn record_reviewer(&self, persona: &str, model: &Model, start_time: SystemTime, error: Option<String>) {
        self.spans.borrow_mut().push(TraceSpan {
            key: format_reviewer_key(persona, model),
            parent_key: Some(ROOT_SPAN_KEY.into()),
            name: format!("invoke_agent {persona}"),
            kind: SPAN_KIND_INTERNAL,
            start_time,
            end_time: SystemTime::now(),
            attributes: json!({
                "gen_ai.operation.name": "invoke_agent",
                "gen_ai.agent.name": persona,
                "gen_ai.provider.name": get_otel_provider_name(model.provider),
                "langfuse.observation.type": "agent",
            }),
            error,
        });
    }

    /// Records the span of a request that has just finished. `requester` is a persona name or a request's purpose.
    pub fn record_request(
        &self,
        requester: &str,
        model: &Model,
        start_time: SystemTime,
        usage: Option<TokenUsage>,
        cost: Option<f64>,
        error: Option<&ModelError>,
    ) {
        let mut spans = self.spans.borrow_mut();
        let key = spans.len().to_string();
        spans.push(TraceSpan {
            key,
            parent_key: Some(format_reviewer_key(requester, model)),
            name: format!("chat {}", model.name),
            kind: SPAN_KIND_CLIENT,
            start_time,
            end_time: SystemTime::now(),
            attributes: json!({
                "gen_ai.operation.name": "chat",
                "gen_ai.agent.name": requester,
                "gen_ai.provider.name": get_otel_provider_name(model.provider),
                "gen_ai.request.model": model.name,
                "gen_ai.usage.input_tokens": usage.map(|usage| usage.input),
                "gen_ai.usage.cache_read.input_tokens": usage.map(|usage| usage.cache_read),
                "gen_ai.usage.cache_creation.input_tokens": usage.map(|usage| usage.cache_written),
                "gen_ai.usage.output_tokens": usage.map(|usage| usage.output),
                "langfuse.observation.type": "generation",
                "langfuse.observation.cost_details": cost.map(|total| json!({"total": total}).to_string()),
            }),
            error: error.map(ModelError::to_string),
        });
    }

    /// Sends the spans as OTLP/JSON, if the standard `OTEL_*` variables set an endpoint. The error is a notice.
    pub async fn export_spans(&self) -> Result<(), String> {
        let Some(endpoint) = read_endpoint() else { return Ok(()) };
        if self.spans.borrow().is_empty() {
            return Ok(());
        }
        match post_payload(&endpoint, &self.take_payload()).await {
            Ok(response) if response.status.is_success() => Ok(()),
            Ok(response) => Err(format!("The trace was not exported: the collector returned {}.", response.status)),
            Err(error) => Err(format!("The trace was not exported: {error}.")),
        }
    }

    /// Removes the recorded spans and encodes them, with a root span, as an OTLP export request.
    fn take_payload(&self) -> Value {
        let mut spans = self.spans.take();
        spans.push(TraceSpan {
            key: ROOT_SPAN_KEY.into(),
            parent_key: None,
            name: "tribunal".into(),
            kind: SPAN_KIND_INTERNAL,
            start_time: self.start_time,
            end_time: SystemTime::now(),
            attributes: json!({"langfuse.trace.name": "tribunal"}),
            error: None,
        });

        let span_keys: BTreeSet<&str> = spans.iter().map(|span| span.key.as_str()).collect();
        let encoded_spans: Value = spans.iter().map(|span| self.encode_span(span, &span_keys)).collect();
        let service_name = read_env("OTEL_SERVICE_NAME").unwrap_or_else(|| "tribunal".into());
        json!({"resourceSpans": [{
            "resource": {"attributes": encode_attributes(&json!({"service.name": service_name}))},
            "scopeSpans": [{
                "scope": {"name": "tribunal", "version": env!("CARGO_PKG_VERSION")},
                "spans": encoded_spans,
            }],
        }]})
    }

    fn encode_span(&self, span: &TraceSpan, span_keys: &BTreeSet<&str>) -> Value {
        // The parent of a standalone request is not in `span_keys`, so the request becomes a child of the root.
        let compute_span_id = |key: &str| {
            let key = if span_keys.contains(key) { key } else { ROOT_SPAN_KEY };
            text::compute_digest([self.trace_id.as_str(), key])[..16].to_owned()
        };
        let status = match &span.error {
            Some(error) => json!({"code": STATUS_CODE_ERROR, "message": text::mask_secrets(error)}),
            None => json!({}),
        };
        json!({
            "traceId": *self.trace_id,
            "spanId": compute_span_id(&span.key),
            "parentSpanId": span.parent_key.as_deref().map(compute_span_id).unwrap_or_default(),
            "name": span.name,
            "kind": span.kind,
            "startTimeUnixNano": format_unix_nanos(span.start_time),
            "endTimeUnixNano": format_unix_nanos(span.end_time),
            "attributes": encode_attributes(&span.attributes),
            "status": status,
        })
    }
}

fn generate_trace_id() -> String {
    let random_bytes = RandomState::new().hash_one(SystemTime::now()).to_le_bytes();
    text::compute_digest([random_bytes])[..32].into()
}

/// Returns the URL of the OTLP traces endpoint, or `None` if it is unset or tracing is disabled.
fn read_endpoint() -> Option<String> {
    let is_disabled = read_env("OTEL_SDK_DISABLED").is_some_and(|value| value.eq_ignore_ascii_case("true"))
        || read_env("OTEL_TRACES_EXPORTER").is_some_and(|exporter| exporter == "none");
    if is_disabled {
        return None;
    }
    read_env("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT").or_else(|| {
        let base_url = read_env("OTEL_EXPORTER_OTLP_ENDPOINT")?;
        Some(format!("{}/v1/traces", base_url.trim_end_matches('/')))
    })
}

async fn post_payload(endpoint: &str, payload: &Value) -> Result<http::HttpResponse, http::Error> {
    let collector = http::HttpClient::new(endpoint, &[], EXPORT_TIMEOUT)?;
    let mut request = collector.build_request(reqwest::Method::POST, endpoint)?.json(payload);

    let headers = read_env("OTEL_EXPORTER_OTLP_TRACES_HEADERS").or_else(|| read_env("OTEL_EXPORTER_OTLP_HEADERS"));
    for (name, value) in headers.unwrap_or_default().split(',').filter_map(|header| header.split_once('=')) {
        request = request.header(name.trim(), percent_decode_str(value.trim()).collect::<Vec<u8>>());
    }
    collector.send_request(request).await
}

fn format_reviewer_key(persona: &str, model: &Model) -> String {
    format!("{persona} {model}")
}

fn format_unix_nanos(time: SystemTime) -> String {
    time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_nanos().to_string()
}

fn get_otel_provider_name(provider: Provider) -> &'static str {
    match provider {
        Provider::Anthropic | Provider::ClaudeCli => "anthropic",
        Provider::OpenAi | Provider::OpenAiChat | Provider::CodexCli => "openai",
        Provider::Gemini | Provider::GeminiCli => "gcp.gemini",
        Provider::Ollama => "ollama",
    }
}

/// Encodes the string and integer fields of `attributes` as OTLP key-value pairs, and omits null fields.
fn encode_attributes(attributes: &Value) -> Value {
    let encode_field = |(key, value): (&String, &Value)| match value {
        Value::String(string) => Some(json!({"key": key, "value": {"stringValue": string}})),
        Value::Number(number) => Some(json!({"key": key, "value": {"intValue": number.to_string()}})),
        _ => None,
    };
    attributes.as_object().into_iter().flatten().filter_map(encode_field).collect()
}
