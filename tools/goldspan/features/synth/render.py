"""What `synth` and `vary` added and left out."""

from collections import Counter

from goldspan.core.text.messages import counted
from goldspan.features.synth.rules.outcome import REASONS, SynthResult


def synth_text(result: SynthResult, testset: str, noun: str, wanted: int | None = None) -> str:
    """The report of `synth` or `vary`. `noun` names what was made; `wanted` is the size asked for."""
    lines = [*result.notes, f"Added {counted(len(result.added), noun)} to testsets/{testset}/inbox.jsonl."]
    if result.known:
        more = " For others, raise --size or change --seed." if wanted else ""
        lines.append(f"There from an earlier run: {len(result.known):,}.{more}")
    if wanted and (short := wanted - len(result.added) - len(result.known)):
        lines.append(f"Short of the {wanted:,} asked for: {short:,}.")
    if result.left_out:
        details = {one.reason: f" ({one.detail})" for one in result.left_out if one.detail}
        lines.append(f"Left out {len(result.left_out):,} (--format json lists them):")
        counts = Counter(result.reasons).most_common()
        lines += [f"{count:>6,}  {REASONS[reason]}{details.get(reason, '')}" for reason, count in counts]
    if result.usage:
        lines.append(str(result.usage))
    if result.drafts:
        lines.append(f"Drafts that wait for `goldspan review`: {len(result.drafts):,}.")
    if len(result.added) > len(result.drafts):
        lines.append("`goldspan split` puts the ready ones beside their parents.")
    return "\n".join(lines)
