"""The command line. A command's module is imported only when it runs, which keeps `--help` quick."""

import sys
from contextlib import chdir
from importlib import import_module
from typing import Any

import click

from goldspan.cli.commands import BORROWED, COMMANDS
from goldspan.core.model.errors import InputError
from goldspan.services.terminal.console import EXIT_INTERRUPTED, error_boundary
from goldspan.services.terminal.waiting import counting_seconds
from goldspan.version import __version__

_MODULES = {name: target for group in COMMANDS.values() for name, (target, _) in group.items()}


def _command(name: str, target: str) -> click.Command:
    module, _, function = target.partition(":")
    command: click.Command = getattr(import_module(f"goldspan.features.{module}"), function or name)
    return command


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        command = _command(cmd_name, _MODULES[cmd_name])
        if isinstance(command, click.Group):
            for name, target in BORROWED.get(cmd_name, {}).items():
                command.add_command(_command(name, target))
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in _MODULES and not args[0].startswith("-") and not ctx.resilient_parsing:
            from goldspan.core.model.record import did_you_mean

            ctx.fail(f"No such command {args[0]!r}. {did_you_mean(args[0], list(_MODULES))}".strip())
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (KeyboardInterrupt, click.Abort):
            # click would exit 1, which means findings.
            ctx.exit(EXIT_INTERRUPTED)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, group in COMMANDS.items():
            with formatter.section(title):
                formatter.write_dl([(name.ljust(12), summary) for name, (_, summary) in group.items()])


@click.group("goldspan", cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, message="%(prog)s %(version)s")
@click.option(
    "-C",
    "folder",
    metavar="DIR",
    type=click.Path(exists=True, file_okay=False),
    help="Run as if started in DIR, as in `goldspan -C eval status`. Other paths are read from there.",
)
@click.pass_context
def goldspan(context: click.Context, folder: str | None) -> None:
    """Keep a RAG testset true while its documents and chunking change.

    Exit codes: 0 success, 1 findings or a failed gate, 2 bad input or set-up, 3 a bug, 130 Ctrl-C.

    \b
    Example:
      goldspan init demo --example
      goldspan -C demo status
    """
    if folder:
        context.with_resource(chdir(folder))
    if context.invoked_subcommand != "repro":  # There DVC and the stages write to the terminal.
        context.with_resource(counting_seconds())


def main(arguments: list[str] | None = None) -> None:
    """Runs the command line, and turns errors into messages and exit codes."""
    with error_boundary():
        for argument in sys.argv[1:] if arguments is None else arguments:
            if any("\udc80" <= char <= "\udcff" for char in argument):
                cause = f"the argument `{argument}` is not text in this terminal's encoding"
                raise InputError.of("encoding", cause, "Use a UTF-8 locale, or set PYTHONUTF8=1.")
        goldspan.main(arguments, prog_name="goldspan")
