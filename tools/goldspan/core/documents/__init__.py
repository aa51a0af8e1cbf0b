"""Documents as their readers see them.

A reader in `readers/` turns one kind of file into a `Document` (`model`): its text, and blocks with ranges
into that text. `numbering` then finds the headings and lists that people typed by hand. Everything after
that knows blocks and no format's syntax: `view` joins the visible words, and `outline`, `tables` and
`notices` say what governs a block from a distance.
"""
