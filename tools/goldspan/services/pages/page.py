"""Renders a template as one file with its script, style and data inside."""

import base64
import hashlib
import json
from collections.abc import Sequence
from datetime import UTC, datetime
from urllib.parse import urlencode

import jinja2

from goldspan.core.text.messages import counted
from goldspan.core.text.normalize import has_han
from goldspan.services.pages.items import PageItem, items_data
from goldspan.version import __version__


def render_page(package: str, template: str, items: Sequence[PageItem], **values: object) -> str:
    """Renders a template of the package. It extends `base.html`, and may use `parts.html`."""
    loader = jinja2.ChoiceLoader([jinja2.PackageLoader(package), jinja2.PackageLoader(__package__)])
    environment = jinja2.Environment(
        loader=loader, autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {
        "count": "{:,}".format,
        "counted": counted,
        "moment": moment,
        "words": lambda name: name.replace("_", " "),
        # Without a language, a browser may draw Chinese with Japanese letter forms.
        "language": lambda text: "zh" if has_han(text or "") else "en",
        "link": lambda view: f"#{urlencode(view)}",
    }
    script, style = (loader.get_source(environment, name)[0] for name in ("page.js", "style.css"))
    data = json.dumps(items_data(items), ensure_ascii=False, separators=(",", ":"))
    return environment.get_template(template).render(
        script=script,
        script_digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        style=style,
        # With no `<`, users' text cannot end the element that holds the data.
        data=data.replace("<", "\\u003c"),
        written_at=datetime.now(UTC),
        version=__version__,
        **values,
    )


def moment(time: datetime) -> str:
    """Spells a time to the minute, in UTC, since a page travels."""
    return f"{time.astimezone(UTC):%Y-%m-%d %H:%M} UTC"
