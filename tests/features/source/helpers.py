import shutil

from tests.repository import item

QUOTE = "Lodging in Germany is capped at 140 EUR per night."
HOTEL = item("hotel", QUOTE, "travel.md", ground_truth_answer="140 EUR.")


def raise_cap(repo, folder="policies"):
    repo.replace(f"{folder}/travel.md", "140 EUR", "160 EUR")


def add_submodule(repo, handbook):
    """Makes corpus/ a link into the handbook, which is a submodule."""
    shutil.rmtree(repo.root / "corpus")
    repo.git("submodule", "add", "--quiet", handbook.root, "handbook")
    (repo.root / "corpus").symlink_to("handbook/policies")


def dvc(repo, *arguments):
    return repo.spawn(*arguments, module="dvc")
