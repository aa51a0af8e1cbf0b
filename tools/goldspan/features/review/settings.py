"""Who reviews, how many of them, and how their work is checked."""

from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from goldspan.core.model.item import Risk
from goldspan.core.model.record import Record
from goldspan.core.model.reviews import Kind
from goldspan.core.model.settings import Settings, Share

People = Annotated[int, Field(ge=1, le=20, strict=True)]


class ByRisk(Record):
    """People by the item's `hallucination_risk`. A plain number stands for `default`."""

    default: People | None = Field(None, description="For risks that are not named, and items without one.")
    low: People | None = Field(None, description="For low-risk items.")
    medium: People | None = Field(None, description="For medium-risk items.")
    high: People | None = Field(None, description="For high-risk items.")

    @model_validator(mode="before")
    @classmethod
    def _from_number(cls, value: object) -> object:
        return value if isinstance(value, dict | cls) else {"default": value}


class Staffing(Record):
    """How many people must agree on each kind of task."""

    edited: ByRisk = Field(
        ByRisk(),
        description="Evidence that has changed. Unset: 1 in the terminal, 2 on a server.",
    )
    label: ByRisk = Field(ByRisk(), description="Drafts and pre-labels. Unset: 2.")
    confirm: ByRisk = Field(
        ByRisk(), description="A ready item, reviewed on request. Unset: 1 in the terminal, 2 on a server."
    )

    def needed(self, kind: Kind, risk: Risk | None, *, in_terminal: bool) -> int:
        """How many people must agree on a task of this kind and risk."""
        chosen: ByRisk = getattr(self, kind)
        unset = 1 if in_terminal and kind != "label" else 2
        return getattr(chosen, risk or "default") or chosen.default or unset


class Member(Record):
    """One person's accounts."""

    git: Annotated[
        tuple[str, ...], BeforeValidator(lambda value: (value,) if isinstance(value, str) else value)
    ] = Field((), description="The e-mail address, or addresses, under which they commit.")
    argilla: str | None = Field(None, description="Their Argilla user name.")
    label_studio: str | None = Field(None, description="Their e-mail address in Label Studio.")
    expert: bool = Field(False, description="Once anybody is an expert, only experts audit.")

    @property
    def accounts(self) -> list[str]:
        """The git addresses and the names on servers, as they are compared."""
        return [account_of(one) for one in (*self.git, self.argilla, self.label_studio) if one]


class AuditSettings(Record):
    """The sample that an expert labels afresh."""

    share: Share = Field(0.1, description="The share of a batch that is drawn.")
    at_least: int = Field(20, ge=1, description="The smallest sample; a smaller batch is audited whole.")
    max_error_rate: Share = Field(
        0.05, description="If the error rate is surely above this, the unaudited items are labelled again."
    )
    seed: int = Field(0, description="The same seed draws the same sample.")


class ReviewSettings(Settings):
    """Review in the terminal and on a labelling server."""

    section = "review"

    backend: Literal["argilla", "label-studio"] = Field(
        "argilla", description="The platform for `review push` and `pull`."
    )
    people: Staffing = Field(Staffing(), description="Such as `{label: {default: 1, high: 2}}`.")
    roster: dict[str, Member] = Field({}, description="Each person's name, with their accounts.")
    min_agreement: Share = Field(0.75, description="A batch with a lower Krippendorff's alpha is flagged.")
    audit: AuditSettings = Field(AuditSettings(), description="The third layer.")
    workspace: str = Field(
        "goldspan",
        pattern=r"^[a-z0-9][a-z0-9_-]*$",
        description="On the server. Give each repository its own.",
    )
    language: Literal["auto", "en", "zh"] = Field(
        "auto", description="Of the forms. `auto` follows each task's question."
    )

    @model_validator(mode="after")
    def _accounts_have_one_owner(self) -> Self:
        owners: dict[str, str] = {}
        for name, member in self.roster.items():
            for account in member.accounts:
                if owners.setdefault(account, name) != name:
                    raise ValueError(f"the roster gives {account} to both {owners[account]} and {name}")
        return self

    def person(self, by: str) -> str:
        """The roster's name for a git identity or a server's user, or else the account itself."""
        account = account_of(by)
        return next((name for name, member in self.roster.items() if account in member.accounts), account)

    @property
    def server_accounts(self) -> dict[str, str | None]:
        """Each person's user name on the chosen platform, if the roster gives one."""
        return {name: getattr(member, self.backend.replace("-", "_")) for name, member in self.roster.items()}

    @property
    def experts(self) -> list[str]:
        """The names of the roster's experts."""
        return [name for name, member in self.roster.items() if member.expert]

    def may_audit(self, person: str) -> bool:
        """Whether the person may audit: an expert, or anybody if there is none."""
        return not self.experts or person in self.experts


def account_of(by: str) -> str:
    """The account behind a name. Of a git identity it is the address, since the spelling of names varies."""
    return by.rpartition("<")[2].removesuffix(">").casefold() if "<" in by or "@" in by else by
