import pytest
from tokenizers import Tokenizer

from skillkit.library.retrieval import embedding
from skillkit.library.retrieval.duplicates import near_duplicates


def ranked(index, text, **options):
    return [candidate.id for candidate in index.search(text, **options).candidates]


def test_libraries_of_no_one_and_two_skills(add, index):
    assert ranked(index, "alarm") == []
    add("set-an-alarm")
    assert index.search("alarm").candidates[0].parts["bm25"] > 0
    add("delete-an-alarm")
    assert ranked(index, "set alarm") == ["set-an-alarm", "delete-an-alarm"]
    assert ranked(index, "delete alarm", limit=1) == ["delete-an-alarm"]
    assert ranked(index, "") == ranked(index, "?!") == []


@pytest.mark.parametrize(
    ("intent", "text"),
    [
        ("Archive a conversation", "archiving conversations"),
        ("给好友发红包", "包个红包"),
        ("Заблокировать контакт", "блокировка контакта"),
        ("Die Rechnung mit dem Konto bezahlen", "Rechnungen"),
    ],
)
def test_words_are_stemmed_and_segmented(add, index, intent, text):
    add("other", intent="Set an alarm")
    add("wanted", intent=intent)
    best = index.search(text).candidates[0]
    assert (best.id, best.parts["bm25"] > 0) == ("wanted", True)
    assert best.score == pytest.approx(sum(best.parts.values()))


def test_a_paraphrase_needs_no_shared_word(add, index):
    for name in ("set-an-alarm", "track-a-parcel", "take-a-photo", "rate-a-film"):
        add(name)
    assert ranked(index, "snap a picture")[0] == "take-a-photo"
    assert ranked(index, "where is my package")[0] == "track-a-parcel"


def test_standing_decides_between_equals_and_no_more(add, index):
    for name in ("a", "b", "c", "d"):
        add(
            name,
            intent="Set an alarm",
            packages=[f"org.{name}"],
            status="verified" if name == "b" else "draft",
        )
    add("e", intent="Print a file")
    index.count_run("c", True)
    index.count_run("a", False)
    assert ranked(index, "alarm")[:4] == ["b", "c", "d", "a"]
    assert ranked(index, "alarm", apps=["org.d"])[0] == "d"
    assert ranked(index, "print", apps=["org.b"])[0] == "e"


def test_words_are_split_as_the_models_own_tokenizer_splits_them():
    tokenizer = Tokenizer.from_file(str(embedding.model_file(embedding.TOKENIZER)))
    for word in ("alarm", "unsubscribing", "bookkeeper", "einkaufsliste", "заблокируй", "红包", "鱻", "전화"):
        assert embedding.token_ids(word) == tokenizer.encode(word, add_special_tokens=False).ids


@pytest.mark.parametrize(
    ("one", "other", "alike"),
    [
        ({"intent": "Set an alarm"}, {"intent": "Setting alarms."}, True),
        (
            {"intent": "Send an email to a candidate"},
            {"intent": "Send interview email to the candidate"},
            True,
        ),
        ({"phrasings": ["Call {name}"]}, {"phrasings": ['Please call "{who}".']}, True),
        ({"intent": "Turn the phone's Wi-Fi on"}, {"intent": "Turn the phone's Wi-Fi off"}, False),
        (
            {"intent": "Send a text", "apps": ["Signal"]},
            {"intent": "Send a text", "apps": ["Messages"]},
            False,
        ),
        ({"intent": "Log in"}, {"intent": "Log in", "platform": "web"}, False),
    ],
)
def test_near_duplicates(add, index, one, other, alike):
    add("one", **one)
    add("other", **other)
    assert near_duplicates(index.metadata()) == [("one", "other")] * alike
