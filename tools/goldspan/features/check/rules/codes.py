"""Every code that `check` reports: what it means, and its severity unless `params.yaml` changes it."""

from typing import NamedTuple

from goldspan.core.model.errors import Severity


class Code(NamedTuple):
    """A finding's default severity and its meaning."""

    severity: Severity
    meaning: str
    """Quotes nobody, so it stands in for a message that must be withheld."""


CODES = {
    "encoding": Code("error", "the file is not UTF-8 text"),
    "json": Code("error", "the line is not valid JSON"),
    "too-large": Code("error", "the line is past the size limit"),
    "merge-marker": Code("error", "a leftover merge marker"),
    "schema": Code("error", "a field is missing, unknown or of the wrong kind"),
    "metadata-schema": Code("error", "`metadata` does not fit the team's schema"),
    "duplicate-id": Code("error", "the id appears twice in the testset"),
    "unformatted": Code("error", "the file is not formatted as `fmt` writes it"),
    "unpinned": Code("error", "evidence is not pinned"),
    "quote-edited": Code("error", "a quote was edited after it was pinned"),
    "evidence-missing": Code("error", "the evidence is not in the corpus"),
    "evidence-review": Code("error", "the evidence or its context has changed"),
    "evidence-uncovered": Code("warning", "the evidence is valid, but the chunks leave it out"),
    "ready-in-inbox": Code("warning", "ready items wait in the inbox"),
    "holdout-share": Code("warning", "the holdout's share is off target"),
    "no-answer": Code("warning", "an `answer` item has no reference answer"),
    "answer-without-evidence": Code("error", "an `answer` item has no evidence"),
    "abstain-with-evidence": Code("error", "an `abstain` item has evidence"),
    "evidence-access": Code("error", "the asker's rights do not fit the expected behaviour"),
    "multi-hop-one-chunk": Code("error", "one chunk answers a multi-hop item"),
    "key-point-unsupported": Code("error", "the evidence lacks an amount or date of the key points"),
    "answer-unsupported": Code("warning", "the evidence lacks an amount or date of the answer"),
    "question-copies-evidence": Code("error", "the question copies its evidence"),
    "new-text-conflict": Code("error", "new text says nearly what the evidence says, with another fact"),
    "new-text": Code("warning", "new text may add to the answer or override it"),
    "abstain-answered": Code("warning", "newly added text seems to answer an `abstain` item"),
    "leak-group": Code("error", "a group has items in dev and in the holdout"),
    "leak-lineage": Code("error", "variants of one item are in dev and in the holdout"),
    "leak-question": Code("error", "equal or near-equal questions are in dev and in the holdout"),
    "leak-training": Code("error", "a holdout question appears in a training or tuning file"),
    "leak-document": Code("error", "dev and the holdout cite the same document"),
    "leak-date": Code("error", "a holdout item is dated before the cut-off"),
    "coverage": Code("warning", "a kind of item is off its target share"),
    "coverage-adversarial": Code("warning", "the adversarial share is off target"),
    "coverage-documents": Code("warning", "documents have no question"),
    "personal-data": Code("error", "a question, answer or history contains personal data"),
    "holdout-changed": Code("error", "a locked holdout was changed"),
    "release-invalid": Code("error", "a release file is not as `lock` wrote it"),
    "release-changed": Code("error", "a release was changed in more than its status"),
    "release-deleted": Code("error", "a release was deleted"),
    "release-model-label": Code(
        "error", "a new release contains a model-made label that no person confirmed"
    ),
    "release-under-review": Code("error", "a new release contains an item that is under review"),
    "digest-map-changed": Code("error", "the map of upgraded digests is not as `upgrade` wrote it"),
    "document-empty": Code("warning", "a document has no text, and is skipped"),
    "document-partly-read": Code("warning", "a part of a document could not be read"),
    "scanned-pages": Code("warning", "pages of a PDF have no text (format 1)"),
    "date-changed": Code(
        "warning", "a cited document's date line, or a line that may be a notice, has changed"
    ),
    "release-new-text": Code("error", "a new release contains an item whose new text nobody has read"),
    "confidential-unmatched": Code("error", "a confidential scope, or a pattern for one, fits no document"),
    "setting-unmatched": Code("warning", "another pattern or sidecar fits no file"),
    "scopes-lost": Code("error", "a document lost its scopes by a rename"),
    "bare-date": Code("error", "a date in params.yaml has no quotes, which stops DVC"),
    "supersedes-unknown": Code("warning", "a sidecar supersedes a document that is not in the corpus"),
    "policy-changed": Code("warning", "the change edits the policy, which takes effect once it is merged"),
    "check-skipped": Code("warning", "a check could not be made"),
}
