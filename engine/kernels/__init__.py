"""The hot loops of the search, for CPUs and for GPUs, behind the interface in `interface.py`."""
