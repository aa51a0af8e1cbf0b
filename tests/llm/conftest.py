import pytest

DOCUMENTS = {
    "travel.md": (
        "# Travel\n\n## Hotels\n\nLodging in Germany is capped at 140 EUR per night. Breakfast is extra.\n\n"
        "## Trains\n\nRail journeys over four hours may be booked in first class.\n"
    ),
    "claims.md": "# Claims\n\nReceipts for lodging must reach the finance team within 30 days of the trip.\n",
    "terms.txt": "本合同的等待期为九十天。等待期内确诊的疾病，本公司不承担保险责任。\n",
    "board/pay.md": "# Directors\n\nDirectors may spend 900 EUR per night on lodging in Zanzibar.\n",
}


@pytest.fixture
def library(repo):
    """Three open documents, and one that only the board may read."""
    for doc_id, text in DOCUMENTS.items():
        repo.write(f"corpus/{doc_id}", text)
    repo.configure(access={"scopes": {"board/**": ["board"]}})
    return repo
