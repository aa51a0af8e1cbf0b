"""Rules for what people review, and what their labels settle. No I/O."""
