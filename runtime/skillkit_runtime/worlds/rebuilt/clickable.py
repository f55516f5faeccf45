"""A world as a page to click in a browser, served to this computer only."""

import secrets
from contextlib import AbstractContextManager
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.resources import files
from urllib.parse import parse_qsl

from jinja2 import Environment, StrictUndefined

from skillkit.errors import SkillkitError, UsageError
from skillkit.ui.action import Action
from skillkit.ui.element import SETTABLE
from skillkit_runtime.agent.gestures import gesture
from skillkit_runtime.worlds.rebuilt.world import World

_LARGEST_FORM = 100_000
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; form-action 'self'; frame-ancestors 'none'"


class ClickablePage(ThreadingHTTPServer):
    """Its address holds a random token, so no other user or web site can read the world or act in it."""

    def __init__(self, world: World, lock: AbstractContextManager[object], port: int = 0) -> None:
        """`lock` is held around every use of the world."""
        try:
            super().__init__(("127.0.0.1", port), _Handler)
        except OSError as error:
            raise UsageError(f"Cannot listen on port {port}: {error.strerror}.") from error
        self.path, self.lock = f"/{secrets.token_urlsafe(16)}", lock
        self.url = f"http://127.0.0.1:{self.server_port}{self.path}"
        self._world, self._notice = world, ""
        source = files(__package__).joinpath("clickable.html").read_text("utf-8")
        self._template = Environment(autoescape=True, undefined=StrictUndefined).from_string(source)

    def page(self) -> str:
        screen = self._world.observe()
        return self._template.render(
            screen=screen, apps=self._world.apps(), notice=self._notice, settable=SETTABLE
        )

    def do(self, form: dict[str, str]) -> None:
        world, self._notice = self._world, ""
        verb, _, value = form.get("do", "").partition(" ")
        screen = world.observe()
        try:
            if verb == "reset":
                world.start(world.model.launches[0])
            elif form.get("state") != screen.state:
                self._notice = "That page was out of date, so nothing was done."
            elif verb == "type":
                x, y = screen.numbered[int(value)].bounds.centre
                world.act(Action(type="type", x=x, y=y, text=form.get("text", "")))
            else:
                world.act(
                    gesture(screen, verb, screen.numbered[int(value)] if verb == "tap" else None, value)
                )
        except SkillkitError as refusal:
            self._notice = f"Nothing changed. {refusal}"
        except (ValueError, IndexError):
            self._notice = "Nothing changed. The page has no such element."


class _Handler(BaseHTTPRequestHandler):
    server: ClickablePage

    def do_GET(self) -> None:
        if not secrets.compare_digest(self.path.encode(), self.server.path.encode()):
            return self.send_error(HTTPStatus.NOT_FOUND)
        length = self.headers.get("Content-Length", "0")
        with self.server.lock:
            if self.command == "POST" and length.isdecimal() and int(length) <= _LARGEST_FORM:
                self.server.do(dict(parse_qsl(self.rfile.read(int(length)).decode(errors="replace"))))
            body = self.server.page().encode(errors="replace")
        self.send_response(HTTPStatus.OK)
        headers = {"Content-Type": "text/html; charset=utf-8", "Content-Security-Policy": _POLICY}
        for name, value in (
            headers | {"Content-Length": str(len(body)), "Cache-Control": "no-store"}
        ).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)
        return None

    do_POST = do_GET

    def log_message(self, format: str, *args: object) -> None:
        """Requests are not worth a line each."""
