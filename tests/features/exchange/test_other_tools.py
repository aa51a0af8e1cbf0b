"""Our exports, loaded by each tool's own code.

GOLDSPAN_PEERS_PYTHON names the interpreter of an environment with ragas, deepeval, langsmith, ir-measures and
beir, which are too heavy for the development one.
"""

import json
import os
import subprocess

import pytest

QUIET = {
    "RAGAS_DO_NOT_TRACK": "true",
    "DEEPEVAL_TELEMETRY_OPT_OUT": "1",
    "DEEPEVAL_UPDATE_WARNING_OPT_IN": "0",
    "LANGSMITH_TRACING": "false",
    "HF_HUB_OFFLINE": "1",
}
# Each sets `found`: by item id, what the tool has read.
LOADERS = {
    "ragas": (
        "out.jsonl",
        """
from ragas import EvaluationDataset
from ragas.testset import Testset
samples = [sample.eval_sample for sample in Testset.from_jsonl(path).samples]
assert len(samples) == len(EvaluationDataset.from_jsonl(path))
found = {json.loads(line)["id"]: one.reference_contexts for line, one in zip(open(path, "rb"), samples)}
""",
    ),
    "deepeval": (
        "out.json",
        """
from deepeval.dataset import EvaluationDataset
dataset = EvaluationDataset()
dataset.add_goldens_from_json_file(path)
found = {golden.name: golden.context for golden in dataset.goldens}
""",
    ),
    "langsmith": (
        "out.jsonl",
        """
from langsmith.schemas import ExampleCreate
examples = [ExampleCreate(**json.loads(line)) for line in open(path, "rb")]
assert len({example.id for example in examples}) == len(examples)
found = {example.metadata["id"]: example.outputs["contexts"] for example in examples}
""",
    ),
    "qrels": (
        "out.txt",
        """
import ir_measures
found = {}
for qrel in ir_measures.read_trec_qrels(path):
    found.setdefault(qrel.query_id, []).append(qrel.doc_id)
""",
    ),
    "beir": (
        "out",
        """
from beir.datasets.data_loader import GenericDataLoader
corpus, queries, qrels = GenericDataLoader(path).load()
found = {name: [chunk for chunk in qrels[name] if corpus[chunk]["text"]] for name in queries}
""",
    ),
}


@pytest.mark.parametrize("form", LOADERS)
def test_the_tool_reads_what_the_pipeline_resolved(example, form):
    if not (python := os.environ.get("GOLDSPAN_PEERS_PYTHON")):
        pytest.skip("set GOLDSPAN_PEERS_PYTHON to an interpreter that has the other tools")
    path, loader = LOADERS[form]
    example.goldspan("export", form, path)
    script = f"import json\npath = {path!r}\n{loader}\nprint(json.dumps(found))"
    done = subprocess.run(
        [python, "-c", script], cwd=example.root, env=os.environ | QUIET, capture_output=True
    )
    assert done.returncode == 0, done.stderr.decode()
    rows = [row for row in example.resolve().values() if row["split"] == "dev" and row["status"] == "ready"]
    evidence = {row["id"]: [] if row["expected_behavior"] == "refuse" else row["evidence"] for row in rows}
    found = json.loads(done.stdout.splitlines()[-1])
    if form in ("qrels", "beir"):
        assert {name: set(ids) for name, ids in found.items()} == {
            name: {
                chunk
                for one in entries
                for span in (one, *one["alternatives"])
                for chunk in span["chunk_ids"]
            }
            for name, entries in evidence.items()
            if entries
        }
    else:
        assert found == {name: [entry["text"] for entry in entries] for name, entries in evidence.items()}
