"""What annotators see and fill in, described apart from any platform."""
