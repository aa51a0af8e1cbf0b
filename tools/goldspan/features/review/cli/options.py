"""The options that several `review` commands share, and the readers of what people type."""

import re
from functools import partial

import click


def passage_numbers(text: str) -> tuple[int, ...]:
    """Reads typed passage numbers, such as `1,3`, `C2` or `none`."""
    words = text.replace(",", " ").replace("，", " ").lower().split()
    if words == ["none"]:
        return ()
    if not words or not all(word.removeprefix("c").isdecimal() for word in words):
        raise click.BadParameter("give numbers, such as 1,3, or `none`")
    return tuple(int(word.removeprefix("c")) for word in words)


def not_blank(text: str) -> str:
    """Refuses typed text that holds only white space."""
    if not text.strip():
        raise click.BadParameter("must not be blank")
    return text


def _batch_name(text: str) -> str:
    if not re.fullmatch(r"[\w.-]{1,60}", text):
        raise click.BadParameter("use up to 60 letters, digits, dots and hyphens")
    return text


ids_argument = click.argument("ids", nargs=-1, metavar="[ID]...")
text_option = partial(click.option, type=not_blank, metavar="TEXT")
testsets_option = click.option("--testset", metavar="NAME", help="Only this folder under testsets/.")
batch_option = click.option(
    "--batch",
    type=_batch_name,
    metavar="NAME",
    help="The batch that new tasks join. By default, today's date.",
)
model_labelled_option = click.option(
    "--model-labelled", is_flag=True, help="Include model-labelled items that no person has confirmed."
)
seen_option = click.option(
    "--seen",
    metavar="DIGEST",
    help="For scripts: the task's `seen` digest. Fails if the text has changed since.",
)
note_option = click.option("--note", help="Kept with the decision.")
