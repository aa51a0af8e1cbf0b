"""Rules that make new items: sampling, synthesis and variants."""
