"""Text as it is spoken, in English, Spanish and French. See docs/speech.md."""
