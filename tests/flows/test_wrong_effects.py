"""Ways in which a flow could do the wrong thing and call it a success."""

import pytest

from skillkit_runtime.worlds.rebuilt.gate import Gate
from tests.agent.helpers import everything_in_git, run
from tests.flows.apps import App, learn
from tests.screens import button, column, field, node, rows, text
from tests.scripted import Answers, Turns, tap


class Chat(App):
    pages = ((["Kevin Lee", "see you"], ["Maria Ito", "thanks"]),)
    position = 0

    def view(self):
        if self.page == "home":
            return [text("Chats"), rows(*self.pages[self.position])]
        return [
            text(self.page, id="who"),
            rows(*([said] for _, said in self.effects)),
            self.field("Message"),
            button("Send"),
        ]

    def tap(self, label):
        if label == "Send":
            self.effects.append((self.page, self.entries.pop("Message")))
        else:
            self.page = label

    def scroll(self, direction):
        self.position = 0 if direction == "up" else len(self.pages) - 1


@pytest.mark.parametrize(
    ("pages", "answers", "effects"),
    [
        ([[["Kevin's mum", "a"], ["Bob Roe", "b"]]], (), []),
        (
            [[["Kevin Plumber", "a"], ["Bob Roe", "b"]], [["Cy Po", "c"], ["Kevin Lee", "d"]]],
            ("Kevin Lee",),
            [("Kevin Lee", "hi")],
        ),
        ([[["Kevin", "a"], ["Bob Roe", "b"]], [["Cy Po", "c"], ["Di Ek", "d"]]], (), [("Kevin", "hi")]),
    ],
)
def test_a_first_name_is_one_person_in_the_whole_list(skills, pages, answers, effects):
    learn(skills, Chat().shown('Text Maria "later"', "Maria Ito", ("Message", "later"), "Send"))
    phone, person = Chat(pages=pages), Answers(*answers)
    run(phone, skills, 'Text Kevin "hi"', person=person)
    assert (phone.effects, person.answers) == (effects, [])


class Bank(App):
    account, outcome = "Account 1", "Payment 88231 made"

    def view(self):
        if self.page == "home":
            return [column(button("Account 1"), button("Account 2"))]
        if self.page == "payees":
            return [rows(["Kevin Lee", "x"], ["Maria Ito", "y"])]
        return (
            [self.field("Amount"), button("Pay")]
            if self.page == "form"
            else [text(self.outcome, id="result")]
        )

    def tap(self, label):
        if self.page == "home":
            self.account = label
        if label == "Pay":
            self.effects.append(self.account)
        self.page = {"home": "payees", "payees": "form", "form": "end"}[self.page]


def teach_paying(skills, **attributes):
    return learn(
        skills,
        Bank(**attributes).shown(
            "Pay Kevin Lee 25 from my second account", "Account 2", "Kevin Lee", ("Amount", "25"), "Pay"
        ),
    )


def test_a_numbered_choice_on_the_way_is_kept(skills):
    teach_paying(skills)
    phone = Bank(outcome="Payment 17 made")
    assert run(phone, skills, "Pay Maria Ito 40 from my second account").status == "succeeded"
    assert phone.effects == ["Account 2"]


@pytest.mark.parametrize(
    ("taught", "shown"),
    [
        ("Payment 88231 made", "Card declined"),
        ("Zahlung gesendet", "Zahlung abgelehnt"),
        ("Payment made", "Processing"),
    ],
)
def test_a_payment_that_is_not_confirmed_is_no_success_and_is_not_made_again(skills, taught, shown):
    teach_paying(skills, outcome=taught)
    phone = Bank(outcome=shown)
    for _ in range(2):
        phone.page = "home"
        assert run(phone, skills, "Pay Maria Ito 40 from my second account").status == "stopped"
    assert len(phone.effects) == 1


class Wizard(App):
    step = 0

    def view(self):
        doctors = [rows(["Kevin Lee", "x"], ["Maria Ito", "y"])] * (self.step == 2)
        return (
            [text("Appointment made")]
            if self.step > 2
            else [text(f"Step {self.step}"), *doctors, button("Next")]
        )

    def tap(self, label):
        self.step += label == "Next"


def test_next_in_a_wizard_is_not_tapped_in_search_of_a_row(skills):
    learn(skills, Wizard().shown("See Kevin Lee", "Next", "Next", "Kevin Lee", "Next"))
    phone = Wizard()
    assert (run(phone, skills, "See Mario Ito").status, phone.taps) == ("stopped", ["Next", "Next"])


class Book(App):
    number = 0

    def view(self):
        names = [[f"{letter}{'aeiou'[self.number]}z", "x"] for letter in "BC"]
        return [rows(*names), button("Next")] if self.page == "home" else [text(f"Opened {self.page}")]

    def tap(self, label):
        self.number, self.page = (min(self.number + 1, 4), "home") if label == "Next" else (0, label)


def test_next_in_a_list_is(skills):
    learn(skills, Book().shown("Open Ciz", "Next", "Next", "Ciz"))
    phone = Book()
    assert (run(phone, skills, "Open Buz").status, phone.taps) == ("succeeded", [*["Next"] * 4, "Buz"])


class Shop(App):
    coupon = "Coupon"

    def view(self):
        if self.page == "end":
            return [text("Order placed")]
        return [
            text(f"Orders: {len(self.effects)}"),
            self.field("Product"),
            self.field(self.coupon),
            button("Add to cart"),
            button("Buy"),
        ]

    def tap(self, label):
        self.effects.append(label)
        self.page = "end" if label == "Buy" and "Product" in self.entries else "home"


def test_an_optional_argument_that_was_given_is_never_skipped(skills):
    with_code = Shop().shown('Buy "lamp" with code "TEN"', ("Product", "lamp"), ("Coupon", "TEN"), "Buy")
    learn(skills, with_code, Shop().shown('Buy "chair"', ("Product", "chair"), "Buy"))
    assert run(Shop(), skills, 'Buy "desk"').status == "succeeded"
    renamed = Shop(coupon="Voucher")
    assert (run(renamed, skills, 'Buy "desk" with code "HALF"').status, renamed.effects) == ("stopped", [])


def test_a_counter_on_the_page_does_not_make_a_second_order_another_effect(skills):
    phone = Shop()
    run(phone, skills, "Buy the lamp", Turns(*[lambda p: [tap(p, "Buy")]] * 3))
    assert phone.effects == ["Buy"]


def test_a_repair_that_adds_an_effect_waits_for_review(skills):
    class Gated(Shop):
        def view(self):
            return super().view()[: None if self.effects else -1]

    skill = learn(skills, Shop().shown('Buy "lamp"', ("Product", "lamp"), "Buy"))
    result = run(Gated(), skills, 'Buy "desk"', Turns(lambda p: [tap(p, "Add to cart", irreversible=False)]))
    assert (result.status, bool(result.branch), skills.get(skill.id)) == ("succeeded", True, skill)


class Table(App):
    def view(self):
        days = column(*(button(str(day)) for day in (4, 6, 15)))
        return [text("Table booked")] if self.effects else [self.field("Guests"), days, button("Book")]

    def tap(self, label):
        self.effects += [label] * (label == "Book")


@pytest.mark.parametrize("day", ["4", "15"])
def test_a_day_that_was_worked_out_is_neither_frozen_nor_taken_for_the_party_size(skills, day):
    skill = learn(skills, Table().shown("Book a table for 4 on Friday", ("Guests", "4"), day, "Book"))
    assert [step.do for step in skill.flow.steps] == ["launch", "type", "model", "tap"]


class Files(App):
    def view(self):
        boxes = [
            node(
                "CheckBox", text=name, checkable=True, clickable=True, checked=self.taps.count(name) % 2 == 1
            )
            for name in ("A1.txt", "B2.txt", "C3.txt")
        ]
        return [text("Files deleted")] if self.effects else [column(*boxes), button("Delete")]

    def tap(self, label):
        self.effects += [label] * (label == "Delete")


def test_what_was_ticked_before_is_not_deleted_along(skills):
    learn(skills, Files().shown("Delete A1.txt and B2.txt", "A1.txt", "B2.txt", "Delete"))
    assert run(Files(), skills, "Delete C3.txt and A1.txt").status == "succeeded"
    phone = Files(taps=["B2.txt"])
    assert ("something is ticked" in run(phone, skills, "Delete C3.txt").reason, phone.effects) == (True, [])


class Keypad(App):
    masked = False

    def view(self):
        digits = "".join(filter(str.isdigit, self.taps))
        display = field("Code", text=digits, password=True) if self.masked else text(digits or "-")
        return (
            [text("It has begun")] if self.effects else [display, *map(button, "0123456789"), button("Start")]
        )

    def tap(self, label):
        self.effects += [label] * (label == "Start")


def test_a_number_on_a_keypad_is_an_argument(skills):
    learn(skills, Keypad().shown("Time 15 minutes", "1", "5", "Start"))
    phone = Keypad()
    assert (run(phone, skills, "Time 200 minutes").status, phone.taps) == (
        "succeeded",
        ["2", "0", "0", "Start"],
    )


def test_a_code_on_a_keypad_is_left_to_the_person(skills):
    skill = learn(skills, Keypad(masked=True).shown("Unlock it", "4", "8", "8", "2", "Start"))
    assert [str(step) for step in skill.flow.steps[1:]] == ['handover "Enter your code."', "tap start"]


def test_a_call_by_tapping_a_row_is_asked_about(skills):
    learn(skills, Chat().shown("Call Maria Ito", "Maria Ito"))
    phone = Chat()
    assert ("cannot be undone" in run(phone, skills, "Call Kevin Lee", yes=False).reason, phone.taps) == (
        True,
        [],
    )


def test_a_heading_that_a_row_opened_and_a_button_with_an_address_stay_out_of_git(skills):
    class Mail(App):
        def view(self):
            if self.page == "home":
                return [button("Compose"), button("Search"), rows(["Kevin Lee", "x"], ["Maria Ito", "y"])]
            return [text("Your test was positive", id="subject"), button("Sarah Okonkwo, 14 Elmwood Rd")]

        def tap(self, label):
            self.page = "open"

    learn(skills, Mail().shown("Open the mail from Kevin Lee", "Kevin Lee"))
    learn(
        skills, Mail().shown("Visit whoever wrote to Kevin Lee", "Kevin Lee", "Sarah Okonkwo, 14 Elmwood Rd")
    )
    assert not any(word in everything_in_git(skills) for word in ("positive", "Okonkwo", "Elmwood"))


def test_another_account_is_no_new_name_for_the_missing_one(skills):
    class Rent(App):
        accounts = ("Savings", "Current")

        def view(self):
            if self.page == "home":
                return [button(name, id=name.lower()) for name in self.accounts]
            return [text("Payment made")] if self.effects else [button("Pay")]

        def tap(self, label):
            self.page, self.effects = "form", [label] * (label == "Pay")

    skill = learn(skills, Rent().shown("Settle the rent", "Savings", "Pay"))
    model = Turns(lambda p: [tap(p, "Current", step=2)])
    result = run(Rent(accounts=("Current",)), skills, "Settle the rent", model, gate=Gate(skills))
    assert (bool(result.branch), skills.get(skill.id)) == (True, skill)


def test_an_edit_that_only_a_world_has_proved_waits(skills):
    skill = teach_paying(skills)
    assert Gate(skills, device="world")(skill, skill) == "It was proved only in a world."


def test_a_list_that_was_half_drawn_is_searched_again_once_it_has_loaded(skills):
    class Slow(Chat):
        patience, looks = 0.3, 0

        def view(self):
            self.looks += 1
            return super().view() if self.looks > 25 else [text("Chats"), rows(["Bob Roe", "b"])]

        def scroll(self, direction):
            if self.looks > 25:
                super().scroll(direction)

    learn(skills, Chat().shown('Text Maria Ito "later"', "Maria Ito", ("Message", "later"), "Send"))
    phone = Slow(pages=[[["Bob Roe", "b"], ["Cy Po", "c"]], [["Di Ek", "d"], ["Kevin Lee", "e"]]])
    run(phone, skills, 'Text Kevin Lee "hi"')
    assert phone.effects == [("Kevin Lee", "hi")]
