"""`check` and `diff`: the rules that a testset must meet, and the summary of a change."""

from typing import TYPE_CHECKING

from goldspan.lazy import lazy_names

if TYPE_CHECKING:
    from goldspan.features.check.policy import Policy
    from goldspan.features.check.rules.changes import item_change
    from goldspan.features.check.rules.contradictions import copies
    from goldspan.features.check.rules.coverage import UNSET, Coverage, coverage
    from goldspan.features.check.rules.evidence import edited_quote
    from goldspan.features.check.rules.locks import unfit_for_release
    from goldspan.features.check.settings import CheckSettings

__all__ = [
    "UNSET",
    "CheckSettings",
    "Coverage",
    "Policy",
    "copies",
    "coverage",
    "edited_quote",
    "item_change",
    "unfit_for_release",
]

__getattr__ = lazy_names(
    __name__,
    {
        "policy": ["Policy"],
        "rules.changes": ["item_change"],
        "rules.contradictions": ["copies"],
        "rules.coverage": ["UNSET", "Coverage", "coverage"],
        "rules.evidence": ["edited_quote"],
        "rules.locks": ["unfit_for_release"],
        "settings": ["CheckSettings"],
    },
)
