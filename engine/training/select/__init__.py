"""Choosing the sentence pairs that are worth training on. See docs/selecting-data.md."""
