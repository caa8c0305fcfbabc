"""Word ids in, translations out, on whichever back end it is given."""
