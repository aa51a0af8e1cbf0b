import pytest

from goldspan.features.evaluate.render.parts import listing
from goldspan.services.terminal.sections import ReportSection, as_markdown, as_text


@pytest.mark.parametrize("title", ["why", "question", "anything else", ""])
@pytest.mark.parametrize("quotes", [True, False])
def test_withholding_follows_the_field_and_not_the_title_of_a_column(title, quotes):
    sections = [listing("failures", ["layer", title], [["q1", "retrieval", "secret"]] * 20, quotes=quotes)]
    assert ("secret" in as_markdown(sections)) is not quotes
    assert "retrieval" in as_markdown(sections) and "secret" in as_text(sections)


def test_markdown_fits_in_a_comment_and_counts_what_it_leaves_out():
    rows = [["x" * 100, "y"]] * 2000
    text = as_markdown([ReportSection(title, ["a", "b"], rows) for title in ("", "Titled")])
    assert len(text) < 65_536 and text.count("Rows left out") == 2


def test_columns_line_up_around_chinese():
    section = ReportSection(header=["id", "n"], rows=[["报销", "1"]])
    assert as_text([section, ReportSection(lines=[""])]) == "id    n\n报销  1"
