"""The file in which `upgrade` maps a testset's old digests to new ones."""

from goldspan.core.model.carried import CarriedDigest
from goldspan.core.model.jsonl import parse_records
from goldspan.services.repository.project import Project
from goldspan.services.testset.files import testset_file

CARRIED_FILE = "upgraded-digests.jsonl"


def carried_digests(project: Project, testset: str) -> list[CarriedDigest]:
    """Reads the sound rows. A faulty one carries nothing over, and `check` reports it."""
    path = testset_file(testset, CARRIED_FILE)
    return [row for _, row in parse_records(CarriedDigest, project.files.read(path) or b"", path)[0]]
