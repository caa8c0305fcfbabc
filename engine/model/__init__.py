"""A translation model as tensors, and the folder that stores it."""
