"""Options that several commands share."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

ModelFolder = Annotated[Path, Argument(metavar="MODEL", help="A model folder.")]
Input = Annotated[Path | None, Option("--input", "-i", help="Read this file, not standard input.")]
Output = Annotated[Path | None, Option("--output", "-o", help="Write this file, not standard output.")]
Tokenized = Annotated[
    bool, Option("--tokenized", help="The text is tokens already: skip all text processing.")
]
Device = Annotated[
    str, Option(help="auto, cpu, cuda, or GPUs such as cuda:0,cuda:1. The result is the same.")
]
Threads = Annotated[int | None, Option(min=1, help="Cores to use.", show_default="all")]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="Decode on the workers of this Dask scheduler.")
]
MoreReferences = Annotated[
    list[Path] | None, Option("--ref", help="A further reference for the dev set; repeatable.")
]
Metric = Annotated[
    str | None,
    Option(
        help="What tuning aims at: bleu, chrf, ter, nist, wer, per, cer or accuracy.",
        show_default="bleu; for characters cer",
    ),
]
Seed = Annotated[int, Option(min=0, help="The same seed and inputs give the same result.")]
InputFormat = Annotated[
    Literal["text", "plf", "cn", "slf"], Option(help="Text; or lattices, confusion networks or HTK lattices.")
]
LogWeights = Annotated[bool, Option("--log-weights", help="The lattices' weights are natural logs.")]
Over = Annotated[
    Literal["words", "tags", "units"] | None,
    Option(help="What the LM reads; a unit is a word with its tag.", show_default="the model's own tokens"),
]
Tagger = Annotated[
    str | None, Option(metavar="NAME", help="A spaCy pipeline, installed or as a folder, to get tags from.")
]
Pretagged = Annotated[bool, Option("--pretagged", help="The text holds word|TAG tokens.")]
ListSize = Annotated[
    int | None, Option(help="The size of the lists to rescore.", show_default="1000; 100 if spaCy tags them")
]
