"""The readers and context rules of format 1, frozen so that stored pins and locks keep their meaning.

Only `services.repository` opens this folder, for a format 1 repository or for a pin that one made.
"""
