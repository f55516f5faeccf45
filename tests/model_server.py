"""A scripted model behind a loopback server that speaks OpenAI's chat protocol."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


class Raw(NamedTuple):
    """An HTTP response that is sent as it is."""

    status: int
    body: dict
    headers: tuple = ()


def completion(text, finish_reason="stop", prompt_tokens=0, cached_tokens=0):
    usage = {
        "prompt_tokens": prompt_tokens,
        "completion_tokens": len(text) // 4,
        "total_tokens": prompt_tokens + len(text) // 4,
        "prompt_tokens_details": {"cached_tokens": cached_tokens},
    }
    choice = {"index": 0, "finish_reason": finish_reason, "message": {"role": "assistant", "content": text}}
    return Raw(
        200, {"id": "1", "object": "chat.completion", "created": 0, "choices": [choice], "usage": usage}
    )


def prompt_text(body):
    """All the text of a request's messages."""
    contents = (message["content"] for message in body["messages"])
    return "\n".join(
        content if isinstance(content, str) else "\n".join(block.get("text", "") for block in content)
        for content in contents
    )


class Handler(BaseHTTPRequestHandler):
    disable_nagle_algorithm = True

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.headers.append(self.headers)
        status, answer, headers = self.server.answer(body)
        data = json.dumps(answer).encode()
        self.send_response(status)
        for name, value in (("Content-Type", "application/json"), ("Content-Length", len(data)), *headers):
            self.send_header(name, value)
        with suppress(ConnectionError):  # The client may have timed out or been killed.
            self.end_headers()
            self.wfile.write(data)

    def log_message(self, *_):
        pass


class ModelServer(ThreadingHTTPServer):
    """`respond(body)` returns a dict (the reply, as JSON), a str, an HTTP status, or a Raw.

    Token counts are estimates: a quarter of the characters. What `respond` raises is raised again on exit.
    """

    def __init__(self, respond):
        super().__init__(("127.0.0.1", 0), Handler)
        self.respond = respond
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.requests, self.headers, self._errors = [], [], []

    def answer(self, body):
        self.requests.append(body)
        try:
            reply = self.respond(body)
        except Exception as error:
            self._errors.append(error)
            reply = 400
        if isinstance(reply, Raw):
            return reply
        if isinstance(reply, int):
            return Raw(reply, {"error": {"message": f"scripted status {reply}"}})
        text = reply if isinstance(reply, str) else json.dumps(reply)
        return completion(text, prompt_tokens=len(prompt_text(body)) // 4)

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()
        if self._errors:
            raise self._errors[0]
