"""`list`, and the page of a testset."""

from goldspan.features.browse.overview import testset_overview
from goldspan.features.browse.render_page import testset_html

__all__ = ["testset_html", "testset_overview"]
