"""Pre-labelling on public questions with their labels hidden.

    python benchmarks/prelabel.py DATA --sets chroma xquad-zh --judges none cold_start
    python benchmarks/prelabel.py DATA --judges cross_encoder --sample 40

A passage is right if it overlaps a hidden span. The `top-1` row, which accepts the first pooled passage
of every question, is the baseline that a judge has to beat.
"""

import argparse
import csv
import json
import random
import tempfile
import time
from pathlib import Path

from scipy.stats import binomtest

from goldspan.core.model.chunk import Place
from goldspan.core.model.item import Item
from goldspan.core.model.progress import no_progress
from goldspan.features.prelabel.candidates import by_meaning, open_embedder, pools
from goldspan.features.prelabel.prelabel import prelabel
from goldspan.features.prelabel.settings import PrelabelSettings
from goldspan.services.manifest.build import current_manifest
from goldspan.services.repository.project import Project
from goldspan.services.search.index import search_index
from goldspan.services.testset.files import canonical, load_testset


def chroma(data):
    folder = data / "spans/chroma"
    documents = {path.name: path.read_text("utf-8") for path in (folder / "corpora").iterdir()}
    with (folder / "questions_df.csv").open(encoding="utf-8", newline="") as file:
        rows = [
            (row["question"], f"{row['corpus_id']}.md", row["references"]) for row in csv.DictReader(file)
        ]
    return documents, [
        (question, [Place(name, span["start_index"], span["end_index"]) for span in json.loads(spans)])
        for question, name, spans in rows
    ]


def xquad(data, language):
    documents, questions = {}, []
    for number, article in enumerate(
        json.loads((data / f"spans/xquad/xquad.{language}.json").read_bytes())["data"]
    ):
        name, text = f"{number}.txt", ""
        for paragraph in article["paragraphs"]:
            context = paragraph["context"].replace("\ufeff", " ")
            for asked in paragraph["qas"]:
                start = len(text) + asked["answers"][0]["answer_start"]
                questions.append(
                    (asked["question"], [Place(name, start, start + len(asked["answers"][0]["text"]))])
                )
            text += context + "\n\n"
        documents[name] = text
    return documents, questions


SETS = {
    "chroma": chroma,
    "xquad-zh": lambda data: xquad(data, "zh"),
    "xquad-en": lambda data: xquad(data, "en"),
}


def touches(one, others):
    return any(
        one.doc_id == other.doc_id and one.start_char < other.end_char and other.start_char < one.end_char
        for other in others
    )


def share(hits):
    hits = list(hits)
    if not hits:
        return "none"
    low, high = binomtest(sum(hits), len(hits)).proportion_ci(method="wilson")
    return f"{sum(hits) / len(hits):.1%} ({sum(hits)}/{len(hits)}; {low:.0%}-{high:.0%})"


def measure_pool(project, items, hidden, settings):
    manifest, others = current_manifest(project), {}
    if settings.embeddings:
        embedder = open_embedder(project, settings.embeddings)
        others["embeddings"] = by_meaning(project, manifest, embedder, items, settings.pool, no_progress)
    pooled = pools(project.corpus, search_index(project, manifest), others, items, settings.pool)
    places = {item.id: [passage.place for passage in pool] for item, pool in zip(items, pooled, strict=True)}
    print(f"  {len(manifest):,} chunks, {len(items):,} questions")
    for depth in (settings.pool, settings.keep):
        found = (touches(span, places[key][:depth]) for key in hidden for span in hidden[key])
        print(f"  span recall at {depth}: {share(found)}")
    print(
        f"  top-1: precision {share(touches(places[key][0], hidden[key]) for key in hidden if places[key])}"
    )


def measure_judge(project, items, hidden, settings):
    folder = project.root / "testsets" / settings.judge
    folder.mkdir(parents=True)
    (folder / "inbox.jsonl").write_text(canonical(items), "utf-8")
    started = time.process_time()
    result = prelabel(project, settings.judge, settings)
    seconds = time.process_time() - started
    labelled = {entry.item.id: list(entry.item.spans()) for entry in load_testset(project, settings.judge)}
    queued = {item_id for ids in result.queued.values() for item_id in ids}
    unseen = [key for key in result.labelled if key not in queued]
    print(f"  {settings.judge}: {seconds:.1f} CPU s, {len(result.labelled)} labelled")
    print(f"    precision: {share(touches(span, hidden[key]) for key in labelled for span in labelled[key])}")
    print(f"    precision of the best: {share(touches(labelled[k][0], hidden[k]) for k in result.labelled)}")
    print(f"    precision where unseen: {share(touches(s, hidden[k]) for k in unseen for s in labelled[k])}")
    print(f"    left for people: {share(item.id in queued for item in items)}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public test data")
    parser.add_argument("--sets", nargs="+", choices=SETS, default=["chroma", "xquad-zh"])
    parser.add_argument("--judges", nargs="*", default=["none", "cold_start"])
    parser.add_argument("--embeddings")
    parser.add_argument("--similarity", type=float, default=PrelabelSettings().similarity)
    parser.add_argument("--sample", type=int, help="so many questions, drawn with a fixed seed")
    options = parser.parse_args()
    for name in options.sets:
        documents, questions = SETS[name](options.data)
        questions = random.Random(0).sample(questions, options.sample) if options.sample else questions
        items = [Item(id=f"q{number}", question=question) for number, (question, _) in enumerate(questions)]
        hidden = {item.id: spans for item, (_, spans) in zip(items, questions, strict=True)}
        with tempfile.TemporaryDirectory() as scratch:
            (Path(scratch) / "params.yaml").write_text("format_version: 2\n")
            (corpus := Path(scratch) / "corpus").mkdir()
            for doc_id, text in documents.items():
                (corpus / doc_id).write_bytes(text.encode())
            project = Project.open(scratch)
            chosen = {"embeddings": options.embeddings, "similarity": options.similarity}
            print(name)
            measure_pool(project, items, hidden, PrelabelSettings(**chosen))
            for judge in options.judges:
                measure_judge(project, items, hidden, PrelabelSettings(judge=judge, **chosen))


if __name__ == "__main__":
    main()
