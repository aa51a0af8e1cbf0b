"""Whether a passage seems to answer a question that is meant to have no answer."""

from goldspan.core.splitting.wording import read_wording
from goldspan.core.text.normalize import has_han
from goldspan.core.text.sentences import sentences

# Of the weight of a question's words and pairs of words, fillers aside. Words alone make up about 75%.
_ENOUGH = 0.45
# Single Han characters meet by chance far more often than words do.
_ENOUGH_IN_HAN = 0.55
_FEWEST_FEATURES = 2
_SHORTEST_SENTENCE = 8


def seems_to_answer(passage: str, question: str, least_share: float) -> bool:
    """Whether a sentence, with its heading and the sentence before it, has enough of the question's words."""
    subject = read_wording(question).subject
    enough = max(least_share, _ENOUGH_IN_HAN if has_han(question) else _ENOUGH)
    heading = ""
    for paragraph in passage.split("\n\n"):
        if paragraph.lstrip().startswith("#"):
            heading = paragraph.lstrip().partition("\n")[0]
        own = sentences(paragraph)
        for previous, sentence in zip(["", *own], own, strict=False):
            said = read_wording(sentence).features | read_wording(f"{heading}\n{previous}").features
            shared = [weight for feature, weight in subject.items() if feature in said]
            is_statement = len(sentence) >= _SHORTEST_SENTENCE and sentence != heading
            if (
                is_statement
                and len(shared) >= _FEWEST_FEATURES
                and round(sum(shared) / sum(subject.values()), 6) >= enough
            ):
                return True
    return False
