"""`corpus pull` and `corpus update`."""

import click

from goldspan.features.source import pull as pull_workflow
from goldspan.features.source import update as update_workflow
from goldspan.services.repository import git
from goldspan.services.repository.project import Project
from goldspan.services.terminal.console import say
from goldspan.services.terminal.sections import one_line


@click.group()
def corpus() -> None:
    """Work with documents that live elsewhere. `goldspan init --corpus SOURCE` connects them.

    \b
    Example:
      goldspan corpus update
    """


@corpus.command()
@click.option(
    "--base", metavar="REF", help="Also fetch for `check --base REF`, and only from addresses it names."
)
@click.option(
    "--trust-first", is_flag=True, help="With --base: take the change's address where the base has none."
)
def pull(base: str | None, trust_first: bool) -> None:
    """Fetch this commit's documents and chunks from DVC, submodules and Git LFS.

    \b
    Example:
      goldspan corpus pull
    """
    pulled = pull_workflow.pull(Project.open(), base, trust_first=trust_first)
    say(one_line(f"Pulled {', '.join(pulled)}.") if pulled else "Nothing to pull: git has everything.")


@corpus.command()
@click.option("--rev", "revision", metavar="REF", help="Take this branch, tag or commit of a git repository.")
@click.option("--push", is_flag=True, help="Store the documents of a folder or bucket in the DVC remote.")
@click.option("--force", is_flag=True, help="Update even if documents were edited here. The edits are lost.")
@click.pass_context
def update(context: click.Context, revision: str | None, push: bool, force: bool) -> None:
    """Take the newest documents from their source, and show the items that they affect.

    \b
    Example:
      goldspan corpus update --rev v2026.03
    """
    project = Project.open()
    updates = update_workflow.update(project, revision, force=force, push=push)
    changed = [one for one in updates if one.old != one.new]
    for one in changed:
        say(one_line(f"{one.new.path}: {one.new}, from {one.old.revision[:12]} to {one.new.revision[:12]}"))
    if not changed:
        say("The documents are up to date.")
        return
    root = context.find_root()
    if git.commit_of(project.root, "HEAD") and isinstance(root.command, click.Group):
        context.invoke(root.command.get_command(root, "diff") or click.Command("diff"))
    unpushed = not push and any(one.new.kind == "folder" for one in changed)
    say(f"Next: `goldspan review start`, `goldspan repro`, {'`dvc push`, ' if unpushed else ''}and commit.")
