"""How LLMs are called. The address and the key come from the environment, never from here."""

from typing import Annotated, Literal

from pydantic import Field

from goldspan.core.model.evidence import Text
from goldspan.core.model.item import AnyCase, JsonObject
from goldspan.core.model.settings import Settings


class LlmSettings(Settings):
    """Calls to the OpenAI-compatible server at `OPENAI_BASE_URL`. Budgets apply to one run of a command."""

    section = "llm"

    model: Text | None = Field(None, description="The model's name. Not needed if the server has only one.")
    concurrency: int = Field(4, ge=1, le=256, description="Requests under way at once.")
    retries: int = Field(3, ge=0, le=10, description="Further tries after a failed or invalid reply.")
    timeout: float = Field(120, gt=0, le=86400, description="Seconds to wait for one reply.")
    request_budget: int = Field(
        2000, ge=0, description="The most requests, retries included. Cached replies are free."
    )
    token_budget: int | None = Field(
        None, ge=0, description="No request starts once the server has reported this many tokens."
    )
    reply_tokens: int = Field(
        1024, ge=1, description="The longest reply. One that is cut off is asked for again with more."
    )
    temperature: float | None = Field(0, ge=0, le=2, description="`null` for models that take none.")
    response_format: Annotated[Literal["json_schema", "json_object", "text"], AnyCase] = Field(
        "json_schema", description="How JSON is asked for. Go down the list if the server refuses one."
    )
    detect_cut_prompts: bool = Field(
        True, description="Fail a reply when the server counted too few tokens to have read the whole prompt."
    )
    options: JsonObject = Field({}, description="More fields for each request: `{reasoning_effort: low}`.")
