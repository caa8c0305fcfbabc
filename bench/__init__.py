"""Times phrasebeam as users call it, beside its peers. Run `python -m bench --help` in a clone."""
