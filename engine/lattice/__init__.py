"""Making a recogniser's lattices into good decoder input."""
