import pytest
from hypothesis import given
from hypothesis import strategies as st

from skillkit import slots
from skillkit.errors import UsageError
from tests.properties.strategies import seeded

NAME, SHAPE, TIME, PROSE = ["Paula"], ["Xxxxx"], ["0:00"], ["I am on my way"]
LIST = {"type": "array", "items": {"type": "string"}, "examples": [["0Xx", "xx"]]}


@pytest.fixture
def match(add, index):
    def of(phrasing, rule, text):
        add("skill", phrasing, arguments=dict.fromkeys(slots.names(phrasing), rule))
        return index.search(text).match

    return of


@pytest.mark.parametrize(
    ("phrasing", "rule", "text", "value"),
    [
        ("Call {x}", NAME, "  please CALL   Anna  McKay. ", "Anna McKay"),
        ("Call {x}", NAME, "Could you call mum?", "mum"),
        ("Call {x}", [], "Call Jan van Dijk, please.", "Jan van Dijk"),
        ("Call {x}", NAME, "call ‘Tom and Jo's flat’", "Tom and Jo's flat"),
        ("Call {x}", NAME, "Call Gran 🌻", "Gran 🌻"),
        ("Open {x}'s profile", NAME, "open O’Neil’s profile", "O’Neil"),
        ("Is it raining in {x}?", NAME, "is it raining in Oslo", "Oslo"),
        ("Is it raining in {x}?", NAME, "Is it raining in Oslo?", "Oslo"),
        ("Wake me at {x}", TIME, "Wake me at 6:45 a.m.", "6:45 a.m."),
        ("Run {x} km", {"type": "number"}, "run 7.5km", 7.5),
        ("Show my plans for {x}", SHAPE, "Show my plans for Friday", "Friday"),
        ("Wait {x}min", {"type": "integer"}, "wait 15 min", 15),
        ("Turn the torch {x}", {"type": "boolean"}, "Turn the torch OFF.", False),
        ("Turn the torch {x}", ["xx"], "Turn the torch off", "off"),
        ("Sort by {x}", {"enum": ["Last used"]}, "sort by last used", "Last used"),
        ("Add {x} to the list", ["milk"], "Add to-do pads to the list", "to-do pads"),
        ("Note down {x}", PROSE, "Note down the key is under the mat", "the key is under the mat"),
        ('Reply with "{x}".', ["Xx xxx."], "Reply with “Ut sed,  in.”.", "Ut sed,  in."),
        ('Reply with "{x}".', SHAPE, "Reply with Thanks", "Thanks"),
        ('Reply with "{x}".', SHAPE, 'Reply with "call me please"', "call me please"),
        ("Select {x} and click Submit.", LIST, "Select 8Rt, kq, Zx9 and click Submit.", ["8Rt", "kq", "Zx9"]),
        ("Select {x} and click Submit.", LIST, "Select nothing and click Submit.", []),
        ("Select {x} and click Submit.", ["0Xx"], "Select kq and click Submit.", "kq"),
        (
            "Pick {x} from the list",
            SHAPE,
            "Pick Bosnia and Herzegovina from the list",
            "Bosnia and Herzegovina",
        ),
        ("Search for {x} movies", ["xxxxx"], "Search for sci-fi movies", "sci-fi"),
        ("For the user {x}, click", ["@xxx"], "For the user @lorem, click", "@lorem"),
        ("给{x}打电话", ["某某"], "请给张中华打电话。", "张中华"),
        ("{x}에게 전화해줘", ["민수"], "지영에게 전화해줘", "지영"),
        ("Öffne die Straße {x}", NAME, "O\u0308FFNE DIE STRASSE Ölweg", "Ölweg"),
    ],
)
def test_a_value_keeps_its_spelling_and_takes_its_type(match, phrasing, rule, text, value):
    assert match(phrasing, rule, text).args == {"x": value}


@pytest.mark.parametrize("examples", [NAME, SHAPE, []])
@pytest.mark.parametrize(
    "excess",
    [
        "Shoe Barn older than a year",
        "shoe barn except receipts",
        "Bob and delete the rest",
        "Bob and Alice",
        "Bob, Alice",
        "Bob (unread)",
        "Bob Yesterday",
        "Bob Monday",
        "Bob NOT Alice",
        "bob permanently",
        "bob mentioning refunds",
        "Bob's team",
        "everyone",
        "Everyone",
        "my last contact",
        '"Bob" twice',
        '"Bob" and "Alice"',
        "老王以外的人",
    ],
)
def test_a_slot_swallows_nothing_but_a_value(match, examples, excess):
    assert match("Archive emails from {x}", examples, "Archive emails from Shoe Barn").args == {
        "x": "Shoe Barn"
    }
    assert match("Archive emails from {x}", examples, f"Archive emails from {excess}") is None


@pytest.mark.parametrize(
    ("phrasing", "rule", "text"),
    [
        ("Call {x}", NAME, "Don't call Bob"),
        ("Call {x}", NAME, "Call"),
        ("Call {x}", NAME, "Call-back Bob"),
        ("Call {x}", NAME, "Recall Bob"),
        ("Wake me at {x}", TIME, "Wake me at 7:30 Sunday"),
        ("Wake me at {x}", TIME, "Wake me at sunrise"),
        ("Wait {x} minutes", {"type": "integer", "maximum": 60}, "Wait 90 minutes"),
        ("Invite {x}", {"type": "string", "format": "email"}, "Invite Bob"),
        ("Drive to {x}", ["the airport"], "Drive to Brighton via Lewes"),
        ("Note down {x}", PROSE, "Note down buy milk and send it to Bob"),
        ("Note down {x}", PROSE, "Note down buy milk. Share the note with Bob"),
        ("Note down {x}", PROSE, "Note down my last message"),
        ("Forecast for {x}", NAME, "Forecast for Friday"),
        ("Ruf {x} an", ["xxxx"], "ruf oma nicht an"),
        ("Select {x}", LIST, "Select all but kq"),
        ("Select {x}", LIST, "Select ,"),
        ("Swap {x} with {x}", NAME, "Swap Bob with Ann"),
        ("Name {x} {y}", NAME, "Name Anna Maria Lopez"),
        ("{x}", NAME, "Bob"),
        ("{x} to {y}", NAME, "Reply to Bob"),
        ("Empty the bin", [], "Empty the bin?"),
    ],
)
def test_in_doubt_there_is_no_match(match, phrasing, rule, text):
    assert match(phrasing, rule, text) is None


@pytest.mark.parametrize(
    ("rule", "value", "unusual"),
    [
        (SHAPE, "Li", False),
        (SHAPE, "Anna Lopez", False),
        (["Anna Lopez"], "savings account", True),
        (["xxxx"], "milk two bottles", True),
        (["Anna Lopez"], "Bob and Alice", True),
        (PROSE, "milk at five", True),
        (PROSE, '"milk at five"', False),
        (PROSE, "call back please", True),
    ],
)
def test_an_unquoted_value_unlike_the_examples_is_flagged(match, rule, value, unusual):
    assert match("Write {x}", rule, f"Write {value}").unusual == ["x"] * unusual


def test_the_plural_of_a_keyword_is_no_value(add, index):
    add("tick", "Tick off {x}", arguments={"x": ["buy milk"]}, keywords=["task"])
    assert index.search("Tick off buy stamps").match.args == {"x": "buy stamps"}
    assert index.search("Tick off overdue tasks").match is None


def test_a_required_argument_without_a_slot_is_left_missing(add, index):
    add("interview", "send interview email", arguments={"name": NAME})
    assert index.search("Send interview email.").match.args == {}
    assert index.search("delete interview email").match is None


def test_the_phrasing_that_spells_out_more_wins_even_to_refuse(add, index):
    add("song", "Play {x}", arguments={"x": NAME})
    add("radio", "Play channel {x}", arguments={"x": {"type": "integer", "maximum": 9}})
    assert index.search("Play Channel 4").match.id == "radio"
    assert index.search("Play Channel 44").match is None
    assert index.search("Play Hello").match.id == "song"


def test_of_two_that_fit_equally_only_the_phone_can_choose(add, index):
    add("one", "Call {x}", arguments={"x": NAME}, packages=["org.one"])
    add("two", "call {y}.", arguments={"y": NAME}, packages=["org.two"], platform="Web")
    result = index.search("Call Bob")
    assert (result.match, result.refusals["one"]) == (None, "two fits as well")
    assert index.search("Call Bob", apps=["org.two"]).match.id == "two"
    assert index.search("Call Bob", apps=[]).match is None
    on_the_web = index.search("Call Bob", platform="WEB")
    assert [on_the_web.match.id] == [one.id for one in on_the_web.candidates] == ["two"]


def test_many_slots_and_a_long_instruction_end_in_no_match(match, index):
    assert match("Go " + " x ".join(f"{{s{n}}}" for n in range(40)), [], "Go" + " x" * 1900) is None
    with pytest.raises(UsageError, match="4,000 characters"):
        index.search("x" * 4001)


@seeded
@given(st.text(st.characters(codec="utf-8", exclude_characters='"'), min_size=1))
def test_any_quoted_text_comes_through_unchanged(match, index, text):
    assert match("Type {x} here", NAME, f'Type "{text}" here').args == {"x": text}
    assert index.search(f"Type {text} here").candidates[0].id == "skill"
