"""Opening the LLM client for a repository."""

from goldspan.services.llm.client import Llm
from goldspan.services.llm.settings import LlmSettings
from goldspan.services.repository.project import Project


def open_llm(project: Project, model: str | None = None) -> Llm:
    """Opens the client, with the repository's settings and cache.

    Without `model`, the one in params.yaml, or else the server's only one.

    The caller keeps out of its prompts any text that `OutletGate` does not allow.
    """
    return Llm(project.settings(LlmSettings), project.state("llm") / "replies.sqlite", model)
