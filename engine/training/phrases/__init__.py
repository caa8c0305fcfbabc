"""Extracting and scoring phrase pairs. See docs/phrases.md."""
