"""Recipes and the demo corpus."""
