from goldspan.features.logs.rules.topics import missing_topics


def test_the_report_names_new_topics_in_both_languages_and_writes_nothing(example):
    asked = {
        "What can I claim for a hotel in Berlin?": 30,
        "住院一年最多能报多少钱": 20,
        "How long is parental leave?": 9,
        "Can fathers take parental leave": 8,
        "请问新冠疫苗能报销吗": 7,
        "哪里可以打新冠疫苗": 6,
    }
    example.write_rows("log.jsonl", [{"query": query, "count": count} for query, count in asked.items()])
    before = example.snapshot()
    report = example.goldspan("logs", "log.jsonl", "--drift", "--format", "json").json
    assert [(topic["name"], topic["traffic"]) for topic in report["topics"]] == [
        ("parental leave", 17),
        ("新冠疫苗", 13),
    ]
    assert report["uncovered"] == 30 / 80
    assert "parental leave: 21.2% of traffic" in example.goldspan("logs", "log.jsonl", "--drift").out
    assert example.snapshot() == before


def test_a_word_that_the_testset_uses_enough_names_no_gap():
    asked = {"hotel parking": 5, "hotel parking fee": 4, "hotel wifi": 3}
    topics, _ = missing_topics(asked, ["hotel breakfast", "hotel limit"], 5)
    assert [topic.traffic for topic in topics] == [9, 3]
    assert "parking" in topics[0].name


def test_misspellings_join_the_word_meant():
    topics, _ = missing_topics({"reimbursement": 50, "reimbursment": 3, "reimbrusement": 2}, [], 5)
    assert [(topic.name, topic.traffic) for topic in topics] == [("reimbursement", 55)]
