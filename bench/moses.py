"""Our models in the formats in which Moses2 and Moses are fastest."""

import hashlib
import subprocess
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from xopen import xopen

from phrasebeam import export_moses, load_model
from phrasebeam.files import read_block
from phrasebeam.model.model import Model
from phrasebeam.model.phrases import PhraseTable
from phrasebeam.model.vocabulary import encode
from phrasebeam.passes import pipeline_of
from phrasebeam.ragged import offsets_of

from .data import SHARED
from .meter import Input, Run
from .suite import Suite, Trial

NAMES = {"moses2": "Moses2", "moses": "Moses"}


def as_tokens(suite: Suite, trial: Trial) -> Trial:
    """Moses takes the model's own tokens, so both sides of a comparison do."""
    pipeline, source = pipeline_of(load_model(trial.model)), suite.meter.new_folder() / "tokens"
    block = read_block(trial.source)
    source.write_bytes(pipeline.preprocess(block) if pipeline else block)
    return Trial(f"{trial.name}, as tokens", trial.model, source, [])


def standard_trial(suite: Suite) -> Trial:
    """Of tokens: moses/europarl, unless the user has a model or only the demo."""
    if suite.own or not SHARED.is_dir():
        return as_tokens(suite, next(suite.trials()))
    return Trial("moses/europarl", suite.work.moses_europarl(), SHARED / "moses/europarl/test.tok.fr", [])


def cube_pruning(pop_limit: int) -> tuple[Any, ...]:
    return "-search-algorithm", 1, "-cube-pruning-pop-limit", pop_limit


def decode(suite: Suite, peer: str, ini: Path, source: Path, *options: Any) -> Run:
    command = suite.peers[peer], "-f", ini, "-threads", 1, "-i", Input(source, 0), *options
    return suite.meter.command(NAMES[peer], *command)


def ini_for(suite: Suite, peer: str, model: Path, tokens: Path | None = None) -> Path:
    """A moses.ini with whole LMs as KenLM probing binaries, and the table filtered to `tokens`.

    Moses2 gets a ProbingPT table with the reordering scores inside. Moses reads text tables into memory.
    """
    block = read_block(tokens) if tokens else b""
    stamp = hashlib.sha256((model / "model.toml").read_bytes() + block).hexdigest()[:8]

    def make(folder: Path) -> None:
        loaded = replace(load_model(model), second_pass=None)
        export_moses(replace(loaded, table=_filtered(loaded, block)) if tokens else loaded, folder)
        ini = (folder / "moses.ini").read_text()
        for arpa in sorted(folder.glob("*.arpa.gz")):
            _run(suite, "build_binary", arpa, arpa.with_suffix(".binary"))
            ini = ini.replace(arpa.name, arpa.with_suffix(".binary").name)
            arpa.unlink()
        (folder / "moses.ini").write_text(_binarised(suite, loaded, folder, ini) if peer == "moses2" else ini)

    folder = suite.work.kept(f"{model.name}-for-{peer}-{stamp}", make)
    return suite.meter.file_of(
        (folder / "moses.ini").read_text().replace("path=", f"path={folder}/").splitlines()
    )


def _filtered(model: Model, block: bytes) -> PhraseTable:
    """Only the phrases of this text keep their options."""
    table, nodes = model.table, set()
    for sentence in encode(model.vocabulary, block).sentences.tolist():
        for start, word in enumerate(sentence):
            if word < len(model.vocabulary):
                nodes.update(_path(table, word, sentence[start + 1 : start + table.longest]))
    counts, wanted = np.diff(table.options), np.zeros(len(table.words), np.bool_)
    wanted[list(nodes)] = True
    rows = np.flatnonzero(np.repeat(wanted, counts))
    return table._replace(
        options=offsets_of(counts * wanted).astype(np.int32),
        targets=table.targets.take(rows),
        scores=table.scores[rows],
        reordering=table.reordering[rows],
        alignments=table.alignments.take(rows),
        origins=table.origins[rows] if len(table.origins) else table.origins,
    )


def _path(table: PhraseTable, node: int, words: list[int]) -> list[int]:
    """The nodes from this one down, as far as the words lead."""
    nodes = [node]
    for word in words:
        first, end = table.children[nodes[-1] : nodes[-1] + 2]
        child = first + np.searchsorted(table.words[first:end], np.int32(word))
        if child == end or table.words[child] != word:
            break
        nodes.append(int(child))
    return nodes


def _binarised(suite: Suite, model: Model, folder: Path, ini: str) -> str:
    phrases, reordering, joined = (
        folder / name for name in ("phrase-table.gz", "reordering-table.gz", "joined")
    )
    if len(model.tables) > 1 or not reordering.exists():
        raise ValueError("the comparison with Moses2 needs one phrase table, and a reordering model")
    with xopen(phrases) as pairs, xopen(reordering) as orders, joined.open("w", encoding="utf-8") as output:
        for pair, order in zip(pairs, orders, strict=True):
            scores = order.split(" ||| ")[2].strip()
            output.write(f"{pair[:-1]} ||| 1 1 1 ||| ||| {{{{LexRO {scores}}}}}\n")
    sizes = "--num-scores", model.table.scores.shape[1], "--num-lex-scores", model.table.reordering.shape[1]
    _run(
        suite,
        "CreateProbingPT",
        "--input-pt",
        joined,
        "--output-dir",
        folder / "probing",
        *sizes,
        "--log-prob",
    )
    for path in phrases, reordering, joined:
        path.unlink()
    ini = ini.replace("PhraseDictionaryMemory", "ProbingPT").replace(phrases.name, "probing")
    return ini.replace(f"path={reordering.name}", "property-index=0")


def _run(suite: Suite, tool: str, *arguments: Any) -> None:
    if tool not in suite.peers:
        raise FileNotFoundError(f"Moses needs {tool} too; give its folder with --peers")
    subprocess.run([suite.peers[tool], *map(str, arguments)], capture_output=True, check=True)
