"""Reading English and Chinese text: normal forms, words, sentences, quantities and personal data.

Normal forms, from the one that drops least to the one that drops most:

- `numerals.half_width` turns full-width characters into ASCII. It is the only one that keeps offsets.
- `normalize.fold_typography` also makes ligatures, quotation marks and dashes plain.
- `markup.without_emphasis` drops bold, italics and code marks, and keeps link targets.
- `markup.without_markup` drops all markup, link targets and line breaks. `blank_markup` writes spaces
  over the markup instead, which keeps offsets.
- `normalize.same_wording` compares two quotes without their spacing, emphasis and typography.
- `normalize.letters_and_numbers` drops letter case, spacing, and all punctuation outside numbers.
- `keywords.question_key` also drops the numbers of placeholders. Equal keys mean "the same question".

Tokenisers, all in `normalize`:

- `token_spans` gives words, whole numbers and punctuation with their offsets, to compare quotes.
- `words` gives lower-case words and single Han characters, to compare answers. Its pattern is `WORD`.
- `terms` gives lower-case words and pairs of Han characters, to search.

`keywords` has the stemmer and the stop list, `negation` the words that say no, and `sentences` the rule for
where a sentence ends.
`splitting.wording` reads questions in a way of its own, since the splits that users store depend on it.
"""
