import io
import json
import os

import docx
import fpdf
import pyarrow.parquet as pq
import pytest
import tokenizers
from PIL import Image

from goldspan import InputError, build_manifest
from goldspan.core.chunking.ids import chunk_uuid
from tests.repository import item

QUOTE = "Lodging is capped at 140 EUR per night."


def pdf(*paragraphs, width=0):
    document = fpdf.FPDF()
    document.set_font("Helvetica")
    document.add_page()
    for paragraph in paragraphs:
        if paragraph is None:
            document.add_page()
            document.image(Image.new("RGB", (20, 20)))
        else:
            document.multi_cell(width, 8, paragraph, new_x="LMARGIN", align="L")
    return bytes(document.output())


def word(struck=False):
    document, out = docx.Document(), io.BytesIO()
    document.add_heading("Hotels", 1)
    paragraph = document.add_paragraph("Lodging is ")
    paragraph.add_run("capped").bold = True
    paragraph.add_run(" at 140 EUR per night.").font.strike = struck
    table = document.add_table(2, 2)
    for cell, text in zip(table._cells, ["City", "Meals", "Berlin", "28"], strict=True):
        cell.text = text
    document.save(out)
    return out.getvalue()


def chunks(repo):
    build_manifest(repo.root)
    return pq.read_table(repo.root / "manifests/chunks.parquet").to_pylist()


def test_every_kind_of_document_is_read(repo):
    html = "<title>x</title><script>no()</script><h1>Hotels</h1><p>" + QUOTE.replace("is ", "<b>is</b>\n ")
    contents = {"a.md": QUOTE, "b.TXT": QUOTE, "c.html": html, "d.pdf": pdf(QUOTE), "e.docx": word()}
    for name, content in contents.items():
        repo.write(f"corpus/{name}", content)
    repo.put(*(item(name, QUOTE, name) for name in contents))
    rows = {row["doc_id"]: row for row in chunks(repo)}
    assert rows["c.html"]["text_preview"] == f"# Hotels\n\n{QUOTE}"
    assert (rows["e.docx"]["clause"], rows["e.docx"]["source_path"]) == ("Hotels", "corpus/e.docx")
    assert "| Berlin | 28 |" in repo.project.corpus.text("e.docx")
    assert all(row["chunk_uuid"] == chunk_uuid(row["chunk_id"]) for row in rows.values())
    assert {name: row["ground_truth_chunk_ids"] for name, row in repo.resolve().items()} == {
        name: [rows[name]["chunk_id"]] for name in contents
    }
    documents = pq.read_table(repo.root / "manifests/documents.parquet").to_pylist()
    assert documents[3]["extractor"].startswith("pypdfium2 ")


def test_a_pdf_may_be_laid_out_again_but_not_edited_nor_word_text_struck(repo):
    text = f"Book through the portal. {QUOTE} Keep the invoice."
    repo.write("corpus/a.pdf", pdf(text))
    repo.write("corpus/b.docx", word())
    repo.put(item("pdf", QUOTE, "a.pdf"), item("word", QUOTE, "b.docx"))
    repo.write("corpus/a.pdf", pdf(text, width=45))
    repo.write("corpus/b.docx", word(struck=True))
    assert [row["evidence"][0]["verdict"] for row in repo.resolve().values()] == ["unchanged", "edited"]
    repo.write("corpus/a.pdf", pdf(text.replace("140", "14.0"), width=45))
    assert repo.resolve()["pdf"]["evidence"][0]["verdict"] == "edited"


def test_unreadable_files_are_all_named_and_can_be_excluded(repo):
    bad = {
        "broken.pdf": b"%PDF-1.4 nothing",
        "broken.docx": b"PK",
        "legacy.txt": "等待期".encode("gb18030"),
        "wide.txt": "text".encode("utf-16-le"),
        "lfs.pdf": b"version https://git-lfs.github.com/spec/v1\n",
    }
    litter = dict.fromkeys(["~$policy.docx", ".~lock.policy.docx#", "Thumbs.db", "a.md~", ".#a.md"], b"\xff")
    for name, content in (bad | litter | {"logo.png": b"", "part.pdf": pdf(QUOTE, None)}).items():
        repo.write(f"corpus/{name}", content)
    with pytest.raises(InputError) as raised:
        build_manifest(repo.root)
    assert {finding.file for finding in raised.value.findings} == {f"corpus/{name}" for name in bad}
    assert "corpus.encodings" in str(raised.value)
    assert not (repo.root / "manifests/chunks.parquet").exists()
    encodings = {"legacy.txt": "gb18030", "wide.txt": "utf-16-le"}
    repo.configure(corpus={"exclude": ["broken.*", "lfs.pdf"], "encodings": encodings})
    result = build_manifest(repo.root)
    assert [row["text_preview"] for row in chunks(repo)] == ["等待期", QUOTE, "text"]
    assert "no text on page 2" in str(result)
    assert "no reader for 1 file: logo.png" in str(result)


def test_files_as_people_save_them_give_the_same_result(repo):
    text, name = f"# 差旅 🚀\n\n𠮷 first.\n\n{QUOTE}\n", "政策 文件/travel policy.md"
    row = json.dumps(item("a", QUOTE, name, question="One\u2028two 🚀?"), ensure_ascii=False)
    results = []
    for saved in (lambda text: text, lambda text: "\ufeff" + text.replace("\n", "\r\n")):
        repo.write(f"corpus/{name}", saved(text))
        repo.write("testsets/main/dev.jsonl", saved(f"\n{row}\n\n"))
        repo.write("params.yaml", saved(repo.read("params.yaml")))
        repo.goldspan("fmt")
        results.append((repo.resolve(), chunks(repo), repo.snapshot()))
    assert results[0] == results[1]
    assert results[0][0]["a"]["evidence"][0]["start_char"] == text.index(QUOTE)
    assert results[0][0]["a"]["question"] == "One\u2028two 🚀?"


@pytest.mark.parametrize("strategy", ["recursive", "fixed", "clause"])
def test_sizes_in_tokens(repo, strategy):
    text = "Lodging in Germany is capped. 等待期为三十天。\n\n" * 20
    tokenizer = tokenizers.ByteLevelBPETokenizer()
    tokenizer.train_from_iterator([text], vocab_size=280, show_progress=False)
    tokenizer.enable_truncation(8)
    tokenizer.save(str(repo.root / "tokenizer.json"))
    tokenizer.no_truncation()
    repo.write("corpus/a.md", text)
    repo.configure(chunking={"strategy": strategy, "tokenizer": "tokenizer.json", "size": 20, "overlap": 5})
    rows = chunks(repo)
    counts = [len(tokenizer.encode(text[row["start_char"] : row["end_char"]].strip()).ids) for row in rows]
    assert 15 < max(counts) <= 20
    covered = {offset for row in rows for offset in range(row["start_char"], row["end_char"])}
    assert all(char.isspace() or offset in covered for offset, char in enumerate(text))


def test_a_warm_build_on_a_pool_equals_a_cold_one(repo):
    for number in range(400):
        repo.write(f"corpus/{number}.md", f"# Title {number}\n\n{QUOTE}")
    build_manifest(repo.root)
    repo.write("corpus/7.md", "# Title 7\n\nLodging is capped at 150 EUR per night.")
    build_manifest(repo.root)
    outputs = [repo.root / f"manifests/{name}.parquet" for name in ("chunks", "documents")]
    warm = [path.read_bytes() for path in outputs]
    (repo.root / "manifests").rename(repo.root / "aside")
    assert len(chunks(repo)) == 400
    assert [path.read_bytes() for path in outputs] == warm
    assert pq.ParquetFile(outputs[0]).num_row_groups >= 4


def test_nothing_assumes_a_utf8_locale(repo):
    repo.write("corpus/政策/条款.md", "等待期为三十天。")
    repo.put(item("a", "等待期为三十天。", "政策/条款.md"))
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert "政策/条款.md 0-8, unchanged" in repo.spawn("show", "a", env=ascii_only).out
    assert "PYTHONUTF8=1" in repo.spawn("add", "-q", "等待期？", env=ascii_only, code=2).err
    repo.write(os.fsdecode(b"corpus/" + "条款.md".encode("gb18030")), "Text.")
    assert "its name is not UTF-8" in repo.spawn("status", code=2).err


def test_a_link_out_of_the_repository_is_refused(repo, tmp_path):
    (tmp_path / "private.md").write_text("Private.")
    (repo.root / "corpus/link.md").symlink_to(tmp_path / "private.md")
    assert "leads outside the repository" in repo.goldspan("status", code=2).err
    assert "cannot be a testset's name" in repo.goldspan("add", "-q", "Why?", "--testset", "../x", code=2).err


@pytest.mark.parametrize(
    ("params", "said"),
    [
        (
            "chunking:\n  size: 100\n  overlap: 100\n",
            "params.yaml:1: error: `chunking`: overlap (100) must be less",
        ),
        ("chunking:\n  strategy: fixed\n  sise: 5\n", "params.yaml:3: error: unknown field `chunking.sise`"),
        ("chunkng: {}\n", "Did you mean `chunking`?"),
        ("chunking: {}\nchunking: {}\n", "params.yaml:2: error: `chunking` appears twice"),
        ("chunking: [\n", "[yaml]"),
        ("format_version: 3\n", "Upgrade goldspan."),
    ],
)
def test_bad_settings_are_named(repo, params, said):
    repo.write("params.yaml", params)
    assert said in repo.goldspan("repro", code=2).err
