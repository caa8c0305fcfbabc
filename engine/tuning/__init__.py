"""Metrics, and the search for weights that score well on them."""
