"""Names, places and street addresses, found by Presidio with spaCy models that are already installed."""

from collections.abc import Mapping
from pathlib import Path

from goldspan.core.model.errors import InputError
from goldspan.core.text.normalize import has_han
from goldspan.core.text.personal_data import Hit
from goldspan.services.extras import require

_KINDS = {"PERSON": "name", "LOCATION": "place", "ADDRESS": "address"}
# A model finds the town and leaves the door number, which is the part that tells most.
_STREET = (
    r"(?<![A-Za-z\d])\d{1,5}[A-Za-z]?,? (?:[A-Z][\w.'-]{0,24} ){1,4}"
    r"(?i:street|st|road|rd|avenue|ave|lane|drive|boulevard|blvd|way|court|place|square|terrace|close)\b"
    r"|\b(?i:apt\.?|apartment|suite|p\.? ?o\.? box) #?\d{1,6}[A-Za-z]?"
    r"|[一-鿿]{1,4}(?:[路街道巷弄村]|胡同|小区|花园|大厦)(?:[\d一二三四五六七八九十-]{1,6}(?:号[楼院]?|[弄栋幢座楼层室]|单元)){1,5}"
)


class NameFinder:
    """Called with a text, finds its names, places and street addresses."""

    def __init__(self, models: Mapping[str, str], root: Path) -> None:
        require("presidio_analyzer", "presidio", "`logs.presidio_models`")
        import spacy
        from presidio_analyzer import AnalyzerEngine, Pattern, PatternRecognizer, RecognizerRegistry
        from presidio_analyzer.nlp_engine import NerModelConfiguration, SpacyNlpEngine
        from presidio_analyzer.predefined_recognizers import SpacyRecognizer

        # spaCy calls streets and buildings FAC, which Presidio's own mapping drops.
        labels = dict.fromkeys(("PERSON", "PER"), "PERSON") | dict.fromkeys(("GPE", "LOC", "FAC"), "LOCATION")
        engine = SpacyNlpEngine()
        # Loaded here, since Presidio would download a missing model unasked.
        engine.nlp = {}
        for language, model in models.items():
            try:
                engine.nlp[language] = spacy.load(root / model if (root / model).is_dir() else model)
            except (OSError, ImportError) as error:
                remedy = f"Install it: `python -m spacy download {model}`."
                raise InputError.of("missing-model", f"cannot load `{model}`: {error}", remedy) from None
        known = {label for nlp in engine.nlp.values() for label in nlp.pipe_labels.get("ner", ())}
        engine.ner_model_configuration = NerModelConfiguration(
            model_to_presidio_entity_mapping=labels, labels_to_ignore=known - set(labels)
        )
        self._languages = list(models)
        # Not Presidio's default recognisers: the one for emails fetches a list of domains.
        recognizers = [SpacyRecognizer(supported_language=language) for language in models]
        street = [Pattern("street", _STREET, score=0.9)]
        recognizers += [
            PatternRecognizer("ADDRESS", supported_language=language, patterns=street, global_regex_flags=0)
            for language in models
        ]
        registry = RecognizerRegistry(recognizers, supported_languages=self._languages)
        self._analyzer = AnalyzerEngine(registry, engine, supported_languages=self._languages)

    def __call__(self, text: str) -> list[Hit]:
        if not text.strip():
            return []
        language = "zh" if has_han(text) else "en"
        language = language if language in self._languages else self._languages[0]
        results = self._analyzer.analyze(text, language, entities=list(_KINDS))
        return [Hit(_KINDS[result.entity_type], result.start, result.end) for result in results]
