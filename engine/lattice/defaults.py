"""Defaults that the command line shows without loading any kernel."""

PRUNE = 0.003
ROUNDS = 2
FILLERS = r"(?i)(?!.unk.$)(<.+>|\[.+\]|\{.+\}|\+.+\+)|!(null|sent_start|sent_end|enter|exit|sil)|sil|sp"
