"""What import-linter cannot say of the source's shape."""

import ast
from collections import Counter
from importlib import import_module
from pathlib import Path

import goldspan

PACKAGE = Path(goldspan.__file__).parent
MODULES = {
    path.relative_to(PACKAGE): ast.parse(path.read_text("utf-8"))
    for path in PACKAGE.rglob("*.py")
    if "templates" not in path.parts
}


def test_a_feature_uses_another_only_through_its_init():
    reaching = [
        f"{path}: {node.module}"
        for path, tree in MODULES.items()
        for node in ast.walk(tree)
        if path.parts[0] == "features" and isinstance(node, ast.ImportFrom)
        for names in [node.module.split(".")]
        if names[:2] == ["goldspan", "features"] and len(names) > 3 and names[2] != path.parts[1]
    ]
    assert reaching == []


def test_the_architecture_page_names_every_folder_of_the_tiers():
    page = (Path(__file__).parents[1] / "docs/architecture.md").read_text("utf-8")
    tiers = ("features", "services", "core")
    folders = {path.parts[1] for path in MODULES if path.parts[0] in tiers and len(path.parts) > 2}
    assert sorted(name for name in folders if f"\n| `{name}` |" not in page) == []


def test_no_two_public_classes_share_a_name():
    classes = (node for tree in MODULES.values() for node in tree.body if isinstance(node, ast.ClassDef))
    counts = Counter(node.name for node in classes if not node.name.startswith("_"))
    assert [name for name, count in counts.items() if count > 1] == []


def test_every_name_that_a_feature_offers_can_be_imported():
    packages = PACKAGE.glob("features/*/__init__.py")
    features = [import_module(f"goldspan.features.{path.parent.name}") for path in packages]
    offered = [(feature, name) for feature in features for name in getattr(feature, "__all__", ())]
    assert offered and [name for feature, name in offered if not hasattr(feature, name)] == []
