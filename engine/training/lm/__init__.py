"""Estimating and evaluating n-gram language models. See docs/language-models.md."""
