import json

from tests.repository import item


def test_a_ragas_export_reads_the_same_in_a_windows_code_page(library):
    library.put(item("wait", "本合同的等待期为九十天。", "terms.txt", question="等待期多久？𠮷"))
    library.goldspan("export", "ragas", "out.jsonl")
    assert json.loads((library.root / "out.jsonl").read_text("cp1252"))["user_input"] == "等待期多久？𠮷"
