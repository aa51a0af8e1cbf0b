"""`review server` and `review setup`."""

from functools import partial
from pathlib import Path

import click

from goldspan.features.review.backend import Login
from goldspan.features.review.platforms import PLATFORMS
from goldspan.features.review.settings import ReviewSettings
from goldspan.services.repository.project import Project
from goldspan.services.terminal.console import say

backend_option = click.option(
    "--backend", type=click.Choice(list(PLATFORMS)), help="The platform. By default, `review.backend`."
)
home_option = click.option(
    "--home",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder for programs and labels. By default, one among your user's data.",
)


@click.group()
def server() -> None:
    """Run Argilla or Label Studio on this machine, on loopback and without telemetry.

    \b
    Example:
      goldspan review server start
    """


@server.command()
@backend_option
@home_option
@click.option("--port", type=click.IntRange(1, 65535), help="By default 6900, or 8080 for Label Studio.")
def start(backend: str | None, home: Path | None, port: int | None) -> None:
    """Start the server, and print its address, passwords and key. The first start installs it.

    \b
    Example:
      goldspan review server start --backend label-studio
    """
    from goldspan.features.review import hosting

    settings = hosting.settings_here()
    local = hosting.local_server(backend or settings.backend, home, port)
    local.start(settings.workspace, partial(say, err=True))
    say(f"{local.api.title} is at {local.url}. Log in as:\n")
    say("\n".join(map(_login_line, local.logins.values())))
    say(f"\nFor goldspan:\n\n  export {local.api.url_variable}={local.url}")
    say(f"  export {local.api.key_variable}={local.key}\n")
    if local.api.platform != settings.backend:
        say(f"Set `review.backend: {local.api.platform}` in params.yaml.")
    say(f"Labels are kept in {local.data}. To stop it, repeat this command with `stop` and no port.")


@server.command()
@backend_option
@home_option
def stop(backend: str | None, home: Path | None) -> None:
    """Stop the server. Its labels stay for the next start.

    \b
    Example:
      goldspan review server stop --backend label-studio
    """
    from goldspan.features.review import hosting

    local = hosting.local_server(backend or hosting.settings_here().backend, home)
    if local.stop():
        say(f"{local.api.title} is stopped. Its labels stay in {local.data}.")
    else:
        say(f"No {local.api.title} runs from {local.data.parent}.")


@click.command()
def setup() -> None:
    """Make the workspace and the roster's accounts on the labelling server. New passwords are shown once.

    \b
    Example:
      goldspan review setup
    """
    from goldspan.features.review import hosting

    settings = Project.open().settings(ReviewSettings)
    for login in hosting.set_up(settings):
        say(_login_line(login))
    title = PLATFORMS[settings.backend].title
    say(f"{title} is ready for the workspace `{settings.workspace}`.")
    if lacking := [person for person, user in settings.server_accounts.items() if not user]:
        say(f"`review.roster` names no {title} account for {', '.join(lacking)}.")
    elif not settings.roster:
        say("`review.roster` in params.yaml is empty, so no account was made.")


def _login_line(login: Login) -> str:
    return f"  {login.user:<32}  {f'password {login.password}' if login.password else 'was there already'}"
