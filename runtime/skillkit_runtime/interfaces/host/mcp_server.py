"""The desk as an MCP server. Questions reach the user by elicitation, so no tool has a way to answer them."""

from collections.abc import Callable
from contextlib import closing
from importlib.metadata import version
from typing import Annotated, Any

from pydantic import Field

from skillkit.errors import NeedsPerson, UsageError
from skillkit.slots import Value
from skillkit_runtime.agent.hosting import Verb
from skillkit_runtime.interfaces.cli.output import harmless
from skillkit_runtime.interfaces.host import guide
from skillkit_runtime.interfaces.host.desk import Desk, Options, Reply
from skillkit_runtime.interfaces.host.worker import Job, Question, Worker

try:
    from anyio import to_thread
    from mcp import types
    from mcp.server.mcpserver import Context, Image, MCPServer
    from mcp_types.version import MODERN_PROTOCOL_VERSIONS
except ImportError as error:
    raise UsageError("The MCP server needs the SDK: pip install 'skillkit-gui[mcp]'") from error

Outcome = types.CallToolResult | types.InputRequiredResult
Call = Context[Any, Any]
Arguments = Annotated[
    dict[str, Value] | None, Field(description="Named values of the task, such as a text that you composed.")
]
_READS = types.ToolAnnotations(read_only_hint=True)


def _can_ask(call: Call) -> bool:
    offered = call.client_capabilities.elicitation if call.client_capabilities else None
    return offered is not None and (offered.form is not None or offered.url is None)


def _form(question: Question) -> types.ElicitRequestFormParams:
    answer = {"type": "string", "title": "Answer"} | (
        {"enum": [*question.options]} if question.options else {}
    )
    schema = {
        "type": "object",
        "properties": {"answer": answer},
        "required": ["answer"] * bool(question.options),
    }
    return types.ElicitRequestFormParams(message=harmless(question.text), requested_schema=schema)


def _answer_in(response: object) -> str | None:
    if isinstance(response, types.ElicitResult) and response.action == "accept":
        return str((response.content or {}).get("answer", ""))
    return None


def _result(reply: Reply) -> types.CallToolResult:
    content: list[types.ContentBlock] = [types.TextContent(text=harmless(reply.text))]
    if reply.picture:
        content.append(Image(data=reply.picture, format="jpeg").to_image_content())
    return types.CallToolResult(
        content=content, structured_content=reply.data, is_error=bool(reply.exit_code)
    )


class _Tools:
    def __init__(self, worker: Worker) -> None:
        self._worker = worker
        self._paused: dict[str, Job] = {}

    async def search(self, call: Call, text: str) -> Outcome:
        """Find saved skills for a task, with the phrasings that `run` accepts. Does not touch the device."""
        return await self._serve(call, lambda desk: desk.search(text))

    async def run(self, call: Call, instruction: str, args: Arguments = None) -> Outcome:
        """Replay the saved skill whose phrasing fits the instruction. Try this before `start`."""
        progress = self._worker.stop_if_cancelled
        return await self._serve(call, lambda desk: desk.run(instruction, args or {}, progress))

    async def start(self, call: Call, instruction: str, args: Arguments = None) -> Outcome:
        """Begin a task to do step by step. Put every value and text that you will type in the instruction."""
        return await self._serve(call, lambda desk: desk.start(instruction, args or {}))

    async def screen(self, call: Call, picture: bool = False) -> Outcome:
        """Read the screen again; `start` and `act` give it too. Ask for a picture where text falls short."""
        return await self._serve(call, lambda desk: desk.screen(picture))

    async def act(
        self,
        call: Call,
        do: Verb,
        on: Annotated[int | None, Field(description="The element's number.")] = None,
        screen: Annotated[int | None, Field(description="The screen that `on` or `xy` is from.")] = None,
        text: Annotated[
            str, Field(description="The text, value, direction, key, app or secret's name.")
        ] = "",
        xy: Annotated[
            list[int] | None, Field(description="Where no element is listed: x, y in 0-999.")
        ] = None,
        file: Annotated[str, Field(description="For push and pull: a file among the task's args.")] = "",
        irreversible: Annotated[bool, Field(description="It sends, pays, deletes, posts or calls.")] = False,
        judged: Annotated[
            bool, Field(description="You compared, computed or composed to choose it.")
        ] = False,
        note: Annotated[str, Field(description="Why, for the run's report.")] = "",
    ) -> Outcome:
        """Make one move, and get the screen that follows."""
        move = {"do": do, "on": on, "text": text, "xy": xy, "file": file}
        flags = {"irreversible": irreversible, "judged": judged}
        return await self._serve(call, lambda desk: desk.act(screen, note, **move, **flags))

    async def finish(
        self,
        call: Call,
        evidence: Annotated[
            list[str] | None, Field(description="Exact texts that appeared because the task was done.")
        ] = None,
        answer: Annotated[str, Field(description="If the task asks something: the answer as shown.")] = "",
        failure: Annotated[str, Field(description="To give up: why.")] = "",
    ) -> Outcome:
        """End the task and free the device. If the screens bear out the evidence, it becomes a skill."""
        return await self._serve(call, lambda desk: desk.finish(evidence or [], answer, failure))

    async def _serve(self, call: Call, request: Callable[[Desk], Reply]) -> Outcome:
        # From protocol 2026-07-28 on, a question ends the call, and the client calls again with the answer.
        if key := call.request_state:
            if (job := self._paused.pop(key, None)) is None:
                return _result(
                    Reply.of(NeedsPerson("That question was withdrawn, so its answer was not used."))
                )
            job.answers.put(_answer_in((call.input_responses or {}).get(key)))
        else:
            while self._paused:
                self._paused.popitem()[1].cancel()
            job = self._worker.submit(Job(request, _can_ask(call)))
        try:
            return await self._follow(call, job)
        except BaseException:
            job.cancel()
            raise

    async def _follow(self, call: Call, job: Job) -> Outcome:
        while isinstance(event := await to_thread.run_sync(job.events.get, abandon_on_cancel=True), Question):
            form = _form(event)
            if call.protocol_version in MODERN_PROTOCOL_VERSIONS:
                self._paused[event.key] = job
                requests: types.InputRequests = {event.key: types.ElicitRequest(params=form)}
                return types.InputRequiredResult(input_requests=requests, request_state=event.key)
            response = await call.session.elicit_form(form.message, form.requested_schema, call.request_id)
            job.answers.put(_answer_in(response))
        if isinstance(event, Exception):
            raise event
        return _result(event)


def serve(options: Options) -> None:
    """On standard input and output, until the client leaves. The SDK sends stray output to standard error."""
    instructions = guide().split("---\n", 2)[2].partition("\n## From a shell")[0].strip()
    server = MCPServer(
        "skillkit", instructions=instructions, version=version("skillkit-gui"), log_level="WARNING"
    )
    with closing(Worker(options)) as worker:
        tools = _Tools(worker)
        for reading in (tools.search, tools.screen):
            server.add_tool(reading, annotations=_READS, structured_output=False)
        for acting in (tools.run, tools.start, tools.act, tools.finish):
            server.add_tool(acting, structured_output=False)
        server.run("stdio")
