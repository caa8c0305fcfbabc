"""Long runs: on the workers of a cluster, over many files, and on from where they were stopped."""
