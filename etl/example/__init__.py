"""Generated text and a generated study, for the demo."""
