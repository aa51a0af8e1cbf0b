"""A real package, since ppi-python installs one named `tests` that would hide a plain folder."""
