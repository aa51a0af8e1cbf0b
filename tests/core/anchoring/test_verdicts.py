import unicodedata

import pytest

import goldspan
from tests.core.anchoring.documents import anchor

QUOTE = "Lodging in Germany is capped at 140 EUR per night."
POLICY = f"""# Travel policy

This policy covers every business trip.

## Hotels

Book a standard room through the portal. {QUOTE} Keep the invoice for your claim.

Breakfast is paid separately.

## Trains

Second class is the rule on journeys under three hours.
"""
TABLE = """# Caps

All amounts are per night.

| Country | City | Hotel | Meals |
|---|---|---|---|
| Germany | Berlin | 140 | 28 |
| Germany | Munich | 160 | 28 |
| France | Paris | 140 | 35 |
"""
LIST = """# Cover

The following are not covered:

- lost luggage on domestic flights, whatever the reason and whoever the carrier was at the time of loss
- damage to rented cars, motorcycles, bicycles, scooters and any other vehicle that was hired locally
- cancelled events, including concerts, trade fairs, conferences and sports matches of every kind
- medical care
  - dental work
  - glasses
"""


def framed(sentence):
    return f"# Terms\n\nThe first sentence is here. {sentence} The last sentence is here.\n"


@pytest.mark.parametrize(
    ("old", "new", "verdict"),
    [
        ("three hours", "four hours", "unchanged"),
        ("every business trip", "all trips", "moved"),
        ("is capped", "is\ncapped", "cosmetic"),
        ("140 EUR", "**140 EUR**", "cosmetic"),
        ("Lodging", "*Lodging*", "cosmetic"),
        ("140", "１４０", "cosmetic"),
        ("the portal", "[the Portal](https://example.org/book-2)", "moved"),
        ("140", "120", "edited"),
        ("is capped", "is not capped", "edited"),
        ("per night.", "per night unless a manager agrees.", "edited"),
        ("Keep the", "This does not apply in Munich. Keep the", "context_changed"),
        ("Breakfast is paid", "Breakfast is not paid", "context_changed"),
        ("## Hotels", "## Hotels for interns", "context_changed"),
        ("# Travel policy", "# Former travel policy", "context_changed"),
        (QUOTE, f"~~{QUOTE}~~", "context_changed"),
        (QUOTE, f"<!-- {QUOTE} -->", "deleted"),
        (f"{QUOTE} ", "", "deleted"),
    ],
)
def test_an_edit_gets_its_verdict(old, new, verdict):
    assert anchor(POLICY, POLICY.replace(old, new), QUOTE).verdict == verdict


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("The fee is 1.5 percent.", "The fee is 15 percent."),
        ("Store it at -5 degrees.", "Store it at 5 degrees."),
        ("温度为-5度。", "温度为5度。"),
        ("The rate is 5% a year.", "The rate is 5‰ a year."),
        ("It applies if age < limit.", "It applies if age > limit."),
        ("It covers cars and boats.", "It covers cars ~~and boats~~."),
        ("It covers cars and boats.", "It covers cars <del>and boats</del>."),
        ("Use [the form](a.html) to claim.", "Use [the form](b.html) to claim."),
        ("The area is 10² metres.", "The area is 102 metres."),
        ("Delivery is free for members.", "Delivery is free* for members."),
        ("Multiply 2*3*4 for it.", "Multiply 234 for it."),
        ("The limit is 5 mW at most.", "The limit is 5 MW at most."),
        ("They must re-sign the form.", "They must resign the form."),
        ("The help is now here for you.", "The help is nowhere for you."),
        ("The dose is .5 mg a day.", "The dose is 5 mg a day."),
    ],
)
def test_punctuation_can_be_a_fact(old, new):
    found = anchor(framed(old), framed(new), old)
    assert (found.verdict, found.text) == ("edited", new)
    assert anchor(framed(new), framed(old), new).verdict == "edited"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('It is the "gold" plan\'s rule.', "It is the “gold” plan’s rule."),
        ("It is the gold plan.", 'It is the "gold" plan.'),
        ("等待期为30天，续保（含转保）除外。", "等待期为 30 天, 续保(含转保)除外。"),
        ("等待期为三十天。", "等待期为\n**三十天**。"),
        ("称为“等待期”。", "称为「等待期」。"),
        ("The office files it.", "The ofﬁce ﬁles it."),
        ("It is reimbursed in full.", "It is reim-\nbursed in full."),
        ("It takes 10-20 days -- no more.", "It takes 10–20 days—no more."),
        ("The café is open.", unicodedata.normalize("NFD", "The café is open.")),
        ("Tea & cake are free.", "Tea &amp; cake are\u00a0free."),
        ("Call get_user_id first.", "Call `get_user_id` first."),
    ],
)
def test_typography_is_not(old, new):
    found = anchor(framed(old), framed(new), old)
    assert (found.verdict, found.text) == ("cosmetic", new)


@pytest.mark.parametrize("new", ["130 days", "-30 days", "1.30 days", "30 daysx", "90 days"])
def test_a_short_span_does_not_pass_inside_another_value(new):
    found = anchor(framed("Claim within 30 days of it."), framed(f"Claim within {new} of it."), "30 days")
    assert (found.verdict, found.text) == ("edited", new)


@pytest.mark.parametrize(
    ("old", "new", "marked", "facts"),
    [
        ("Claim within 30 days.", "Claim within 90 days.", "Claim within {+90+} days.", ("number",)),
        ("It ends on 5 March 2026.", "It ends on 6 March 2026.", "It ends on {+6+} March 2026.", ("date",)),
        ("本合同承担牙科费用。", "本合同不承担牙科费用。", "本合同{+不+}承担牙科费用。", ("negation",)),
        ("Send it by post today.", "Send it by email today.", "Send it by {+email+} today.", ()),
    ],
)
def test_the_differing_words_are_marked_and_named(old, new, marked, facts):
    found = anchor(framed(old), framed(new), old)
    assert (found.change.new, found.change.facts) == (marked, facts)
    assert all(fact in found.reason for fact in facts)


@pytest.mark.parametrize(
    ("old", "new", "verdict"),
    [
        ("| 160 |", "| 165 |", "unchanged"),
        ("| 140 | 28 |", "| 140 | 30 |", "unchanged"),
        ("| Germany | Berlin", "| Spain | Madrid | 140 | 20 |\n| Germany | Berlin", "moved"),
        ("| Germany | Berlin | 140", "| Germany   | Berlin   |   140", "moved"),
        ("Berlin | 140", "Berlin | 150", "edited"),
        ("Berlin", "Bonn", "context_changed"),
        ("Hotel | Meals", "Meals | Hotel", "edited"),
        ("| Hotel |", "| Hotel for directors |", "context_changed"),
        ("per night", "per week", "context_changed"),
    ],
)
def test_a_cell_has_its_row_and_column_as_context(old, new, verdict):
    changed = TABLE.replace(old, new)
    found = anchor(TABLE, changed, "140", TABLE.index("140"))
    assert found.verdict == verdict
    assert changed[: found.place.start_char].rpartition("\n")[2].count("Germany") == 1


@pytest.mark.parametrize(
    ("old", "new"), [("are not covered", "are covered"), ("medical care", "elective care")]
)
def test_a_list_item_has_its_lead_in_and_parent_as_context(old, new):
    assert anchor(LIST, LIST.replace(old, new), "glasses").verdict == "context_changed"
    assert anchor(LIST, LIST.replace("- ", "* "), "glasses").holds


def test_several_paragraphs():
    quote = POLICY[POLICY.index("Keep the") : POLICY.index("Second class") + 12]
    assert anchor(POLICY, POLICY.replace("paid sep", "paid\nsep"), quote).verdict == "cosmetic"
    found = anchor(POLICY, POLICY.replace("is paid", "is never paid"), quote)
    assert (found.verdict, found.text) == ("edited", quote.replace("is paid", "is never paid"))


def test_a_numbered_title_in_plain_text_is_a_heading():
    text = (
        "第七条 犹豫期\n犹豫期为十五天。\n第八条 等待期\n"
        + "这是一段很长的说明文字。" * 30
        + "等待期为三十天。\n"
    )
    assert anchor(text, text.replace("十五", "二十"), "等待期为三十天。").holds
    assert not anchor(text, text.replace("条 等待期", "条 续保等待期"), "等待期为三十天。").holds


@pytest.mark.parametrize(
    "above",
    [
        "Staff\n=====",
        '<h2 id="s">Staff</h2>',
        "---\ntitle: Staff\n---",
        "1. ```sh\n   # comment\n   ```\n\n## Staff",
        "````md\n```sh\n```\n````\n\n## Staff",
        "## Staff\n\n```sh\n# comment\n```",
    ],
)
def test_every_kind_of_heading_is_context(above):
    text = f"{above}\n\nOne paragraph.\n\nAnother paragraph.\n\n{QUOTE}\n"
    assert anchor(text, text.replace("Staff", "Interns"), QUOTE).verdict == "context_changed"
    assert anchor(text, text.replace("comment", "remark"), QUOTE).holds


def test_twins_are_told_apart_by_order_only_while_all_stand():
    block = "## Note\n\nAsk first. The desk closes at noon. Then wait.\n\n"
    old, quote = f"# Desk\n\nIntro.\n\n{block}{block}", "The desk closes at noon."
    longer = old.replace("Intro.", "A longer intro.")
    assert anchor(old, longer, quote, old.rindex(quote)).place.start_char == longer.rindex(quote)
    assert anchor(old, old.replace("noon", "ten o'clock", 1), quote, old.index(quote)).verdict == "ambiguous"
    assert anchor(old, old.replace(block, "", 1), quote, old.rindex(quote)).verdict == "ambiguous"


def test_an_appendix_without_headings_does_not_stand_in_for_the_edited_original():
    body = "Filler words go here again. " * 12 + f"\n\n{QUOTE}\n\n" + "More filler words follow it. " * 12
    found = anchor(body, body.replace("140", "120") + "\n\nLast year's text:\n\n" + body, QUOTE)
    assert (found.verdict, found.text) == ("ambiguous", QUOTE.replace("140", "120"))


def test_a_sentence_repeated_without_end_holds_only_at_its_own_offsets():
    text = f"{QUOTE} " * 20_000
    start = text.index(QUOTE, 500_000)
    assert anchor(text, text, QUOTE, start).verdict == "unchanged"
    assert anchor(text, "New. " + text, QUOTE, start).verdict == "ambiguous"


def test_a_proposal_holds_the_number_that_ends_a_wrapped_sentence():
    text = "Drivers of a hire car must be at least\n{}. Younger staff take the train.\n"
    span = goldspan.pin(text.format(18), "Drivers of a hire car must be at least 18.")
    found = goldspan.verdict(span, text.format(25))
    assert found.verdict == "edited"
    assert text.format(25)[found.start_char : found.end_char].endswith("at least\n25.")


@pytest.mark.parametrize("lead", ["", "See the list ", "The first sentence is here. ", "A heading\n\n"])
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("🚕🌙 A taxi is repaid after 22:00.", "🚕🌙 A taxi is repaid after 23:00."),
        ("✈️ 单程超过五小时的可以乘坐飞机。", "✈️ 单程超过六小时的可以乘坐飞机。"),
        ("✅ Dental work is covered abroad.", "❌ Dental work is covered abroad."),
        ("€140 is the cap for a night in Berlin.", "€120 is the cap for a night in Berlin."),
        ("The deposit for a flat is 20%", "The deposit for a flat is 25%"),
        ("Every team gets 2 parties a year! 🎉", "Every team gets 3 parties a year! 🎉"),
    ],
)
def test_an_edited_quote_keeps_the_symbols_at_its_edges(lead, old, new):
    before, after = (f"# Terms\n\n{lead}{quote}\n\nThe last sentence is here.\n" for quote in (old, new))
    found = anchor(before, after, old)
    assert (found.verdict, found.text) == ("edited", new)


def test_a_whole_row_is_shown_without_an_empty_row_name():
    found = anchor(TABLE, TABLE.replace("per night", "per week"), "France | Paris | 140 | 35")
    assert "{+week+}" in found.change.new and "row:" not in found.change.new
