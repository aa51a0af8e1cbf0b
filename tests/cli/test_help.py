import shlex

import click
import pytest

from goldspan.cli import goldspan


def commands(command, names=()):
    yield pytest.param(command, list(names), id=" ".join(["goldspan", *names]))
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            yield from commands(command.get_command(context, name), (*names, name))


def parse(command, words):
    """Reads a command line as click does, without running it. Returns the names of its subcommands."""
    context = command.make_context(command.name, list(words))
    if not isinstance(command, click.Group):
        return []
    _, (name, *rest), _ = command.make_parser(context).parse_args(list(words))
    return [name, *parse(command.get_command(context, name), rest)]


@pytest.mark.parametrize(("command", "names"), list(commands(goldspan)))
def test_help_ends_with_examples_that_the_command_accepts(command, names, monkeypatch):
    # The files that examples name do not exist here.
    monkeypatch.setattr(click.Path, "convert", lambda self, value, param, ctx: value)
    examples = command.help.partition("Example:\n")[2].strip().splitlines()
    called = [parse(goldspan, shlex.split(example)[1:]) for example in examples]
    assert any(path[: len(names)] == names for path in called)
