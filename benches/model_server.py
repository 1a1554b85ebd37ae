"""A mock of Anthropic's Messages API that records the requests of review tools.

Its responses are scripted, so it does not measure review quality.
"""

import json
import re
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

Json = dict[str, Any]
GROUP_SIZE = 10
PR_AGENT_REVIEW = "review:\n  key_issues_to_review: []\n  security_concerns: 'No'\n"


@dataclass
class Request:
    raw_body: bytes
    received_at: float
    responded_at: float

    @cached_property
    def body(self) -> Json:
        return dict(json.loads(self.raw_body))

    def iter_blocks(self) -> Iterator[tuple[str, bool]]:
        """Yields each prompt block's text in the provider's cache order, and whether it is a cache breakpoint."""
        body = self.body
        for tool in body.get("tools", []):
            yield json.dumps({key: tool[key] for key in tool if key != "cache_control"}), "cache_control" in tool
        if "output_config" in body:
            yield json.dumps(body["output_config"]), False
        for content in [body.get("system", []), *(message["content"] for message in body["messages"])]:
            for block in [{"text": content}] if isinstance(content, str) else content:
                yield block.get("text", json.dumps(block)), "cache_control" in block


def build_text_block(text: str) -> Json:
    return {"type": "text", "text": text}


def respond_with_no_findings(raw_body: bytes) -> Json:
    """Returns the shortest response that lets each review tool finish."""
    if b'"output_config"' in raw_body and b'"outcome"' in raw_body and b"<claim at=" in raw_body:
        return build_text_block(json.dumps({"reason": "Scripted.", "outcome": "upheld"}))
    if b"<mandate seat=" in raw_body:
        return build_text_block('{"findings": [], "reviewed": true}')
    if b'"name":"task_done"' in raw_body:
        return {"type": "tool_use", "id": "toolu_1", "name": "task_done", "input": {"state": "DONE"}}
    if b"Group the following changed files" in raw_body:
        # The largest groups that open-code-review allows, which need the fewest requests.
        file_indexes = list(range(len(re.findall(rb"\\n\[\d+\] [A-Z]+ ", raw_body.replace(b"`[0] ", b"")))))
        groups = [file_indexes[start : start + GROUP_SIZE] for start in range(0, len(file_indexes), GROUP_SIZE)]
        return build_text_block(json.dumps([{"label": "files", "files": group} for group in groups]))
    return build_text_block(PR_AGENT_REVIEW if b"key_issues_to_review" in raw_body else "{}")


def respond_with_one_blocker(raw_body: bytes) -> Json:
    """Reports the first added line in the logic reviewer's prompt, which triggers a verification request."""
    if b'<mandate seat=\\"logic\\"' not in raw_body:
        return respond_with_no_findings(raw_body)
    prompt = "".join(text for text, _ in Request(raw_body, 0, 0).iter_blocks())
    match = re.search(r'<file path="([^"]+)"[^\n]*\n(?:[@\d][^\n]*\n)*?(\d+)\+ ([^\n]*\w[^\n]*)', prompt)
    findings = [
        {"filePath": added_line[1], "lineRange": added_line[2], "quote": added_line[3], "description": "Scripted."}
        | {"ruleId": "scripted", "severity": "CRITICAL", "confidence": 0.95}
        for added_line in filter(None, [match])
    ]
    return build_text_block(json.dumps({"findings": findings, "reviewed": True}))


class Server(ThreadingHTTPServer):
    request_queue_size = 128
    responder: Callable[[bytes], Json] = staticmethod(respond_with_no_findings)
    delay_seconds = 0.0

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests: list[Request] = []

    def take_requests(self) -> list[Request]:
        requests = self.requests
        self.requests = []
        return sorted(requests, key=lambda request: request.received_at)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: Server

    def do_POST(self) -> None:
        received_at = time.monotonic()
        raw_body = self.rfile.read(int(self.headers["content-length"]))
        block = self.server.responder(raw_body)
        response = {"id": "m", "type": "message", "role": "assistant", "model": "m", "content": [block]}
        stop_reason = "tool_use" if block["type"] == "tool_use" else "end_turn"
        body = json.dumps(
            response | {"stop_reason": stop_reason, "usage": {"input_tokens": 1, "output_tokens": 1}}
        ).encode()
        time.sleep(self.server.delay_seconds)
        self.server.requests.append(Request(raw_body, received_at, time.monotonic()))
        self.send_response(200)
        self.send_header("content-type", "application/json")
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        pass


@contextmanager
def start_server() -> Iterator[Server]:
    with Server() as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()
