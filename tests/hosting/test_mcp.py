"""`skillkit mcp` as a process, driven by the official client."""

import asyncio
import os

import pytest
from mcp import Client, StdioServerParameters, types

from skillkit import Library
from skillkit_runtime.traces.store import load_trace, trace_folders
from tests.command import SKILLKIT
from tests.hosting.host import EMAIL, OTHER_EMAIL, SEND, WRITE_EMAIL, move


def connect(*flags, **options):
    arguments = ["mcp", "--device", "demo", "--no-starters", *flags]
    return Client(StdioServerParameters(command=SKILLKIT, args=arguments, env=dict(os.environ)), **options)


class User:
    def __init__(self, *answers):
        self.answers, self.questions = list(answers), []

    async def __call__(self, context, request):
        self.questions.append(request.message)
        answer = self.answers.pop(0)
        return types.ElicitResult(action="accept" if answer else "decline", content={"answer": answer})


async def call(client, tool, **arguments):
    return (await client.call_tool(tool, arguments)).structured_content


async def write_email(client):
    view = await call(client, "start", instruction=EMAIL)
    for step in WRITE_EMAIL:
        view = await call(client, "act", **move(view, *step))
    return view


@pytest.mark.parametrize("protocol", ["auto", "legacy"])
def test_a_task_taught_step_by_step_runs_with_new_arguments_and_no_model(protocol):
    user = User("", "yes", "yes")

    async def converse():
        async with connect(mode=protocol, elicitation_callback=user) as client:
            unknown = await call(client, "run", instruction=OTHER_EMAIL)
            assert (unknown["status"], unknown["steps"]) == ("stopped", 0)
            assert "start, act and finish" in unknown["reason"]

            view = await write_email(client)
            assert "did not agree" in (await call(client, "act", **move(view, *SEND)))["error"]
            assert "Message sent" in (await call(client, "act", **move(view, *SEND)))["text"]
            taught = await call(client, "finish", evidence=["Message sent"])
            found = await call(client, "search", text=OTHER_EMAIL)
            return taught, found, await call(client, "run", instruction=OTHER_EMAIL)

    taught, found, replayed = asyncio.run(converse())

    assert (taught["status"], len(taught["commits"]), len(taught["changes"])) == ("succeeded", 1, 1)
    assert {step.by for step in load_trace(taught["trace"]).steps} == {"host"}
    assert list(Library.locate().folders()) == [taught["skill"]] == [found["match"]["id"]]
    assert found["candidates"][0]["replays"]
    assert (replayed["status"], replayed["skill"], replayed["model_calls"]) == (
        "succeeded",
        taught["skill"],
        0,
    )
    assert {step.by for step in load_trace(replayed["trace"]).steps} == {"flow"}
    [sent] = replayed["changes"]
    assert all(text in sent for text in ("bo@example.org", "Keys", "They are under the mat."))
    assert ["ann@example.com" in question for question in user.questions] == [True, True, False]
    assert "bo@example.org" in user.questions[2]


def test_a_client_that_cannot_ask_gets_a_stop_that_no_argument_lifts():
    async def converse():
        async with connect() as client:
            assert "`finish`" in client.instructions
            view = await write_email(client)
            confirming = move(view, *SEND, irreversible=False, yes=True, confirm=True)
            stop = await client.call_tool("act", confirming)
            assert stop.is_error and "no elicitation" in stop.content[0].text
            still = await client.call_tool("screen", {"picture": True})
            assert still.structured_content == {key: view[key] for key in ("screen", "text", "secrets")}
            assert still.content[1].mime_type == "image/jpeg"

    asyncio.run(converse())

    trace = load_trace(trace_folders()[-1])
    assert (trace.status, len(trace.steps)) == ("stopped", len(WRITE_EMAIL))
    assert "client left" in trace.reason


def test_an_answer_counts_only_while_its_question_is_open():
    async def converse():
        async with connect(elicitation_callback=User()) as client:
            send = move(await write_email(client), *SEND)
            asked = await client.session.call_tool("act", send, allow_input_required=True)
            await call(client, "screen")
            yes = types.ElicitResult(action="accept", content={"answer": "yes"})
            late = await client.session.call_tool(
                "act",
                send,
                input_responses=dict.fromkeys(asked.input_requests, yes),
                request_state=asked.request_state,
            )
            assert "withdrawn" in late.content[0].text
            return await call(client, "finish", failure="The user did not answer.")

    assert asyncio.run(converse())["changes"] == []


def test_the_users_flag_stands_for_their_yes_and_an_idle_session_ends():
    async def converse():
        async with connect("--yes", "--starters", "--idle-seconds", "0.2") as client:
            assert (await call(client, "run", instruction=EMAIL))["status"] == "succeeded"
            await call(client, "start", instruction=EMAIL)
            async with asyncio.timeout(30):
                while load_trace(trace_folders()[-1]).status is None:
                    await asyncio.sleep(0.05)
            assert "nothing came for 0.2 seconds" in (await call(client, "screen"))["error"]

    asyncio.run(converse())


def test_a_run_that_is_cancelled_at_its_question_sends_nothing():
    async def converse():
        asked = asyncio.Event()

        async def hesitate(context, request):
            asked.set()
            await asyncio.Event().wait()

        async with connect("--starters", mode="legacy", elicitation_callback=hesitate) as client:
            running = asyncio.create_task(call(client, "run", instruction=EMAIL))
            await asked.wait()
            running.cancel()
            await asyncio.wait([running])
            assert "No session" in (await asyncio.wait_for(call(client, "screen"), 30))["error"]

    asyncio.run(converse())

    trace = load_trace(trace_folders()[-1])
    assert trace.status == "stopped" and trace.steps and not any(step.irreversible for step in trace.steps)
