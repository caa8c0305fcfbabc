"""The field's file formats, to and from arrays."""
