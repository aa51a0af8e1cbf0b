"""Argilla's app, told not to ask for the k-NN plug-in that conda-forge's OpenSearch lacks.

It runs in the local server's own Python, and goldspan never imports it.
"""

from typing import Any

import argilla_server
from argilla_server.search_engine.opensearch import OpenSearchEngine

_stock_settings = OpenSearchEngine._configure_index_settings


def _settings_for_text_only(engine: object) -> dict[str, Any]:
    return {name: value for name, value in _stock_settings(engine).items() if name != "index.knn"}


OpenSearchEngine._configure_index_settings = _settings_for_text_only
app = argilla_server.app
