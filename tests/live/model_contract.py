"""Strict mocks of the hosted model APIs, built from each provider's own SDK types.

A request with a field that the SDK does not define is rejected, and every response is validated by the SDK's
response model. The model is scripted: it reads a file, reports one defect and confirms it in verification.
A model name that ends in one of `FAILURE_MODES` gets that provider's response for the failure instead.

Prints its port, then serves until it is stopped.
"""

from __future__ import annotations

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from email.message import Message as Headers
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, ClassVar

import jsonschema
from anthropic.types import Message, message_create_params
from google.genai import types as genai
from google.protobuf import json_format
from openai.types.chat import ChatCompletion, completion_create_params
from openai.types.responses import Response, response_create_params
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from pydantic import BaseModel, TypeAdapter

Json = dict[str, Any]

API_KEY = "made-up-key"
SIGNATURE = "c2lnbmVk"
FAILURE_MODES = ("limited", "quota", "overflow", "refusal", "cut", "retired")
CONTEXT_LIMIT_CHARS = 12_000
UNSUPPORTED_KEYWORDS = {
    "minimum",
    "maximum",
    "minLength",
    "maxItems",
    "pattern",
    "format",
    "oneOf",
    "allOf",
    "const",
    "$ref",
}
READ_FILE_ARGUMENTS = {"path": "stats.py", "first_line": 1, "side": "head"}
FINDING = {
    "filePath": "stats.py",
    "lineRange": "L2-L2",
    "diffSide": "head",
    "quote": "return sum(values) / len(values)",
    "description": "An empty list now divides by zero.",
    "ruleId": "division-by-zero",
    "severity": "CRITICAL",
    "confidence": 0.95,
    "mayBeIntended": False,
    "relatedPlaces": [],
} | dict.fromkeys(["category", "cwe", "suggestedFix", "replacementCode", "proposedTest"])
UPHELD_VERIFICATION = {"reason": "Nothing guards it.", "outcome": "upheld"} | dict.fromkeys(
    ["filePath", "quote", "duplicateOf"]
)


@dataclass
class Turn:
    """The scripted model's next turn: a final response if `text` is set, otherwise a tool call."""

    text: str | None
    failure_mode: str | None


def walk_objects(value: object) -> Iterator[Json]:
    if isinstance(value, dict):
        yield value
    for child in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from walk_objects(child)


@cache
def build_strict_validator(params: type) -> jsonschema.Draft202012Validator:
    schema = TypeAdapter(params).json_schema()
    for node in schema["$defs"].values():
        node.setdefault("additionalProperties", False)
    return jsonschema.Draft202012Validator(schema | {"additionalProperties": False})


def require(condition: object, message: str) -> None:
    if not condition:
        raise ValueError(message)


def validate_portable_schema(schema: Json) -> None:
    for node in walk_objects(schema):
        require(not UNSUPPORTED_KEYWORDS & node.keys(), f"unsupported keyword among {list(node)}")
        if "properties" in node:
            require(node.get("additionalProperties") is False, "additionalProperties must be false")
            require(node.get("required") == list(node["properties"]), "every property must be required")


def round_trip_response(model: type[BaseModel], response: Json) -> Json:
    validated = model.model_validate_json(json.dumps(response))
    return dict(validated.model_dump(mode="json", by_alias=True, exclude_unset=True))


class Api(ABC):
    @abstractmethod
    def validate_request(self, body: Json, headers: Headers) -> Json:
        """Raises if the provider would reject the request. Returns the requested output schema."""

    @abstractmethod
    def build_response(self, turn: Turn) -> Json: ...

    errors: ClassVar[dict[str, tuple[int, Json]]]


def build_openai_error(status: int, error_type: str, code: str, message: str) -> tuple[int, Json]:
    return status, {"error": {"message": message, "type": error_type, "param": None, "code": code}}


class ChatCompletionsApi(Api):
    errors: ClassVar = {
        "limited": build_openai_error(429, "tokens", "rate_limit_exceeded", "Rate limit reached."),
        "quota": build_openai_error(
            429, "insufficient_quota", "insufficient_quota", "You exceeded your current quota."
        ),
        "overflow": build_openai_error(
            400, "invalid_request_error", "context_length_exceeded", "Your input is too long."
        ),
        "retired": build_openai_error(404, "invalid_request_error", "model_not_found", "The model does not exist."),
    }

    def validate_request(self, body: Json, headers: Headers) -> Json:
        require(
            headers["authorization"] == f"Bearer {API_KEY}" or headers["api-key"] == API_KEY,
            "missing or invalid API key",
        )
        build_strict_validator(completion_create_params.CompletionCreateParamsNonStreaming).validate(body)
        result_ids = [message["tool_call_id"] for message in body["messages"] if message["role"] == "tool"]
        require(
            result_ids == [call["id"] for message in body["messages"] for call in message.get("tool_calls", [])],
            "tool call id mismatch",
        )
        return dict(body["response_format"]["json_schema"]["schema"])

    def build_response(self, turn: Turn) -> Json:
        message: Json = {"role": "assistant", "content": turn.text, "refusal": None, "annotations": []}
        if turn.failure_mode == "refusal":
            message |= {"content": None, "refusal": "I cannot help with that."}
        elif turn.text is None:
            function = {"name": "read_file", "arguments": json.dumps(READ_FILE_ARGUMENTS)}
            message["tool_calls"] = [{"id": "call_1", "type": "function", "function": function}]
        finish_reason = "length" if turn.failure_mode == "cut" else "stop" if turn.text else "tool_calls"
        usage = {"prompt_tokens": 3000, "completion_tokens": 100, "total_tokens": 3100}
        response = {"id": "c", "object": "chat.completion", "created": 0, "model": "m"}
        choices = [{"index": 0, "message": message, "finish_reason": finish_reason}]
        details = {"prompt_tokens_details": {"cached_tokens": 1000}}
        return round_trip_response(ChatCompletion, response | {"choices": choices, "usage": usage | details})


class ResponsesApi(Api):
    errors = ChatCompletionsApi.errors

    def validate_request(self, body: Json, headers: Headers) -> Json:
        require(
            headers["authorization"] == f"Bearer {API_KEY}" or headers["api-key"] == API_KEY,
            "missing or invalid API key",
        )
        build_strict_validator(response_create_params.ResponseCreateParamsNonStreaming).validate(body)
        item_types = [item.get("type") for item in body["input"]]
        if "function_call_output" in item_types:
            require(item_types[1:4] == ["reasoning", "function_call", "function_call_output"], "items are out of order")
            require(body["input"][1]["encrypted_content"] == SIGNATURE, "reasoning was not sent back")
            require(body["input"][3]["call_id"] == "call_1", "tool call id mismatch")
        for tool in body.get("tools", []):
            validate_portable_schema(tool["parameters"])
        return dict(body["text"]["format"]["schema"])

    def build_response(self, turn: Turn) -> Json:
        part: Json = {"type": "output_text", "text": turn.text, "annotations": []}
        if turn.failure_mode == "refusal":
            part = {"type": "refusal", "refusal": "I cannot help with that."}
        message = {"type": "message", "id": "msg_1", "role": "assistant", "status": "completed", "content": [part]}
        call = {
            "type": "function_call",
            "call_id": "call_1",
            "name": "read_file",
            "arguments": json.dumps(READ_FILE_ARGUMENTS),
        }
        reasoning = {"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": SIGNATURE}
        response: Json = {"id": "r", "object": "response", "created_at": 0, "model": "m", "status": "completed"}
        response |= {"parallel_tool_calls": True, "tool_choice": "auto", "tools": [], "error": None}
        response["output"] = [reasoning, message if turn.text else call]
        response["usage"] = {
            "input_tokens": 3000,
            "input_tokens_details": {"cached_tokens": 1000, "cache_write_tokens": 500},
            "output_tokens": 100,
            "output_tokens_details": {"reasoning_tokens": 40},
            "total_tokens": 3100,
        }
        if turn.failure_mode == "cut":
            response |= {"status": "incomplete", "incomplete_details": {"reason": "max_output_tokens"}}
        return round_trip_response(Response, response)


def build_anthropic_error(status: int, error_type: str, message: str, **extra_fields: Json) -> tuple[int, Json]:
    return status, {"type": "error", "error": {"type": error_type, "message": message, **extra_fields}}


class MessagesApi(Api):
    errors: ClassVar = {
        "limited": build_anthropic_error(529, "overloaded_error", "Overloaded"),
        "quota": build_anthropic_error(
            429, "rate_limit_error", "Limit reached.", details={"error_code": "enforced_spend_limit_reached"}
        ),
        "overflow": build_anthropic_error(400, "invalid_request_error", "prompt is too long: 9 tokens > 8 maximum"),
        "retired": build_anthropic_error(404, "not_found_error", "model: unknown"),
    }

    def validate_request(self, body: Json, headers: Headers) -> Json:
        require(headers["x-api-key"] == API_KEY and headers["anthropic-version"], "missing API key or version")
        build_strict_validator(message_create_params.MessageCreateParamsNonStreaming).validate(body)
        require(sum("cache_control" in node for node in walk_objects(body)) <= 4, "too many cache breakpoints")
        require(body.get("tool_choice", {}).get("type") not in ("any", "tool"), "a tool cannot be forced")
        require(body["messages"][-1]["role"] == "user", "the last message must have the user role")
        require(
            all(node["text"] for node in walk_objects(body["messages"]) if node.get("type") == "text"), "empty text"
        )
        if len(body["messages"]) > 1:
            require(body["messages"][1]["content"][0]["signature"] == SIGNATURE, "thinking was not sent back")
            require(body["messages"][2]["content"][0]["tool_use_id"] == "toolu_1", "tool call id mismatch")
        return dict(body["output_config"]["format"]["schema"])

    def build_response(self, turn: Turn) -> Json:
        call = {"type": "tool_use", "id": "toolu_1", "name": "read_file", "input": READ_FILE_ARGUMENTS}
        thinking = {"type": "thinking", "thinking": "{hm}", "signature": SIGNATURE}
        stop_reasons = {"cut": "max_tokens", "refusal": "refusal"}
        usage = {"input_tokens": 1500, "cache_read_input_tokens": 1000, "cache_creation_input_tokens": 500}
        response: Json = {"id": "m", "type": "message", "role": "assistant", "model": "m"}
        response["content"] = [thinking, {"type": "text", "text": turn.text} if turn.text else call]
        response["stop_reason"] = stop_reasons.get(turn.failure_mode or "", "end_turn" if turn.text else "tool_use")
        return round_trip_response(Message, response | {"usage": usage | {"output_tokens": 100}})


def build_google_error(code: int, status: str, message: str, **details: object) -> tuple[int, Json]:
    return code, {"error": {"code": code, "message": message, "status": status, "details": [details]}}


class GenerateContentApi(Api):
    errors: ClassVar = {
        "limited": build_google_error(429, "RESOURCE_EXHAUSTED", "Quota exceeded.", retryDelay="0.1s"),
        "quota": build_google_error(
            429, "RESOURCE_EXHAUSTED", "Quota exceeded.", violations=[{"quotaId": "RequestsPerDay"}]
        ),
        "overflow": build_google_error(
            400, "INVALID_ARGUMENT", "The input token count exceeds the maximum number of tokens"
        ),
        "retired": build_google_error(404, "NOT_FOUND", "The model is not found."),
    }

    class Request(BaseModel, extra="forbid"):
        contents: list[genai.Content]
        systemInstruction: genai.Content
        generationConfig: genai.GenerationConfig
        tools: list[genai.Tool] = []
        toolConfig: genai.ToolConfig | None = None

    def validate_request(self, body: Json, headers: Headers) -> Json:
        require(headers["x-goog-api-key"] == API_KEY, "missing or invalid API key")
        self.Request.model_validate_json(json.dumps(body))
        if len(body["contents"]) > 1:
            require(body["contents"][1]["parts"][1]["thoughtSignature"] == SIGNATURE, "the signature was not sent back")
            require(body["contents"][2]["parts"][0]["functionResponse"]["name"] == "read_file", "tool name mismatch")
        return dict(body["generationConfig"]["responseJsonSchema"])

    def build_response(self, turn: Turn) -> Json:
        call = {"functionCall": {"name": "read_file", "args": READ_FILE_ARGUMENTS}, "thoughtSignature": SIGNATURE}
        parts = [{"text": "{hm}", "thought": True}, {"text": turn.text} if turn.text else call]
        finish_reason = "MAX_TOKENS" if turn.failure_mode == "cut" else "STOP"
        response: Json = {"candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": finish_reason}]}
        if turn.failure_mode == "refusal":
            response = {"promptFeedback": {"blockReason": "PROHIBITED_CONTENT"}}
        usage = {"promptTokenCount": 3000, "cachedContentTokenCount": 1000}
        response["usageMetadata"] = usage | {"candidatesTokenCount": 60, "thoughtsTokenCount": 40}
        return round_trip_response(genai.GenerateContentResponse, response)


ROUTES: dict[str, Api] = {
    r"(/openai)?/v1/chat/completions": ChatCompletionsApi(),
    r"(/openai)?/v1/responses": ResponsesApi(),
    r"/v1/messages": MessagesApi(),
    r"/v1beta/models/(?P<model>[\w.-]+):generateContent": GenerateContentApi(),
}
rate_limited_models: set[str] = set()


def handle_model_request(api: Api, model: str, body: Json, headers: Headers) -> tuple[int, Json]:
    schema = api.validate_request(body, headers)
    request_text = json.dumps(body)
    validate_portable_schema(schema)
    failure_mode = next((name for name in FAILURE_MODES if model.endswith(name)), None)
    if failure_mode == "limited":
        rate_limited_models.symmetric_difference_update({model})
    is_retry = failure_mode == "limited" and model not in rate_limited_models
    fits_context = failure_mode == "overflow" and len(request_text) < CONTEXT_LIMIT_CHARS
    if failure_mode in api.errors and not (is_retry or fits_context):
        return api.errors[failure_mode]
    findings = [FINDING] if "2- " in request_text else []
    output = UPHELD_VERIFICATION if "outcome" in schema["properties"] else {"findings": findings, "reviewed": True}
    jsonschema.validate(output, schema)
    has_tool_result = "lines in all" in request_text
    return 200, api.build_response(Turn(json.dumps(output) if has_tool_result or failure_mode else None, failure_mode))


def handle_trace_export(body: Json) -> tuple[int, Json]:
    """Validates a trace export. OTLP ids are hex, but protobuf decodes base64, so 32 digits become 24 bytes."""
    request = json_format.ParseDict(body, ExportTraceServiceRequest())
    for span in request.resource_spans[0].scope_spans[0].spans:
        require((len(span.trace_id), len(span.span_id)) == (24, 12), "an id has the wrong length")
        require(0 < span.start_time_unix_nano <= span.end_time_unix_nano, "a span ends before it starts")
    return 200, {}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        try:
            status, response = self.route_request(json.loads(self.rfile.read(int(self.headers["content-length"]))))
        except (ValueError, LookupError, jsonschema.ValidationError, json_format.ParseError) as violation:
            status = 403
            response = {"error": {"message": f"contract breached: {getattr(violation, 'message', violation)}"}}
        self.send_response(status)
        self.send_header("content-type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(response).encode())

    def route_request(self, body: Json) -> tuple[int, Json]:
        if self.path == "/v1/traces":
            require(self.headers["authorization"] == "Basic a2V5", "missing or invalid API key")
            return handle_trace_export(body)
        for pattern, api in ROUTES.items():
            if match := re.fullmatch(pattern, self.path):
                return handle_model_request(api, match.groupdict().get("model") or body["model"], body, self.headers)
        raise LookupError(f"no route for {self.path}")

    def log_message(self, format: str, *args: object) -> None:
        pass


if __name__ == "__main__":
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    print(server.server_port, flush=True)
    server.serve_forever()
