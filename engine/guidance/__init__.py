"""What users ask of a translation: markup, glossaries, and rules for punctuation and unknown words."""
