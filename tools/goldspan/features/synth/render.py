"""What `synth` and `vary` added and left out."""

from collections import Counter

from goldspan.core.text.messages import counted
from goldspan.features.synth.rules.outcome import REASONS, SynthResult


def synth_text(harvest: SynthResult, testset: str, noun: str, wanted: int | None = None) -> str:
    lines = [*harvest.notes, f"Added {counted(len(harvest.added), noun)} to testsets/{testset}/inbox.jsonl."]
    if harvest.known:
        more = " For others, raise --size or change --seed." if wanted else ""
        lines.append(f"There from an earlier run: {len(harvest.known):,}.{more}")
    if wanted and (short := wanted - len(harvest.added) - len(harvest.known)):
        lines.append(f"Short of the {wanted:,} asked for: {short:,}.")
    if harvest.left_out:
        details = {one.reason: f" ({one.detail})" for one in harvest.left_out if one.detail}
        lines.append(f"Left out {len(harvest.left_out):,} (--format json lists them):")
        counts = Counter(harvest.reasons).most_common()
        lines += [f"{count:>6,}  {REASONS[reason]}{details.get(reason, '')}" for reason, count in counts]
    if harvest.usage:
        lines.append(str(harvest.usage))
    if harvest.drafts:
        lines.append(f"Drafts that wait for `goldspan review`: {len(harvest.drafts):,}.")
    if len(harvest.added) > len(harvest.drafts):
        lines.append("`goldspan split` puts the ready ones beside their parents.")
    return "\n".join(lines)
