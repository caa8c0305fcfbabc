"""Phrase-based statistical machine translation, rebuilt for batches and GPUs."""
