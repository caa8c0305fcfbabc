"""Small random models, as plain Python values and as tensors."""

import math
import random
import tempfile
from dataclasses import replace
from itertools import product
from pathlib import Path
from types import SimpleNamespace

from hypothesis import strategies as st

from phrasebeam.model.moses import read_moses

# "x" is on both sides, so that a copy can equal a translation. "?" is nowhere.
SOURCE_WORDS = ["a", "b", "c", "x", "?"]
TARGET_WORDS = ["w", "x", "y", "z"]


def random_model(
    seed, *, longest, options, lms, reordering, distortion_limit, table_limit, early=False, coarse=False
):
    """A `coarse` model has so few different numbers that its search is full of ties."""
    rng = random.Random(seed)

    def probabilities(count):
        return [0.5 if coarse else round(rng.uniform(0.01, 1), 4) for _ in range(count)]

    table = {}
    for length in [*range(1, longest + 1)] * 3:
        source = tuple(rng.choices(SOURCE_WORDS[:-1], k=length))
        targets = [
            tuple(rng.choices(TARGET_WORDS, k=rng.choice([0, 1, 1, 1, 2, 2, 3]))) for _ in range(options)
        ]
        table[source] = {
            target: (probabilities(2), probabilities(6) if reordering and rng.random() < 0.9 else None)
            for target in targets
        }
    table[source][targets[0]] = probabilities(2), probabilities(6) if reordering else None
    ngrams = [_random_lm(rng, rng.randint(1, 4), probabilities) for _ in range(lms)]
    sizes = {"TM": 2, "Distortion0": 1, "WordPenalty0": 1, "PhrasePenalty0": 1}
    sizes |= {f"LM{number}": 1 for number in range(lms)} | ({"LR": 6} if reordering else {})
    weights = {
        name: [rng.choice([0, 0.5]) if coarse else round(rng.uniform(-0.3, 1), 3) for _ in range(size)]
        for name, size in sizes.items()
    }
    settings = {"distortion_limit": distortion_limit, "table_limit": table_limit, "early_distortion": early}
    with tempfile.TemporaryDirectory() as folder:
        model = read_moses(_write(Path(folder), table, ngrams, weights))
    model = replace(model, unknown_weight=rng.choice([1.0, 0.01]), **settings)
    return SimpleNamespace(table=table, lms=ngrams, weights=weights, model=model)


models = st.builds(
    random_model,
    st.integers(0, 10**6),
    longest=st.integers(1, 3),
    options=st.integers(1, 3),
    lms=st.sampled_from([1, 1, 2, 0]),
    reordering=st.booleans(),
    distortion_limit=st.sampled_from([3, 2, 63, 0, 1]),
    table_limit=st.sampled_from([0, 2, 1]),
    early=st.booleans(),
)


def sentences(max_words):
    return st.lists(st.sampled_from(SOURCE_WORDS), max_size=max_words).map(" ".join)


def _random_lm(rng, order, probabilities):
    """Maps n-grams to (log10 probability, back-off). It lacks "z", and knows the source word "a"."""
    words = ["w", "x", "y", "a"]
    ngrams = [(word,) for word in ["<unk>", "<s>", "</s>", *words]]
    for length in range(2, order + 1):
        every = list(product(["<s>", *words], *[words] * (length - 2), [*words, "</s>"]))
        ngrams += rng.sample(every, min(len(every) // 2, 40))
    return {
        ngram: (
            math.log10(probabilities(1)[0]),
            -probabilities(1)[0] * (len(ngram) < order) * rng.randint(0, 1),
        )
        for ngram in ngrams
    }


def _write(folder, table, lms, weights):
    for name, column in ("table", 0), ("reordering", 1):
        rows = [
            f"{' '.join(source)} ||| {' '.join(target)} ||| {' '.join(map(str, scores[column]))}\n"
            for source, options in table.items()
            for target, scores in options.items()
            if scores[column]
        ]
        (folder / name).write_text("".join(rows))
    lines = [
        "[distortion-limit]",
        "6",
        "[feature]",
        "PhraseDictionaryMemory name=TM num-features=2 path=table",
    ]
    lines += ["Distortion", "WordPenalty", "PhrasePenalty", "UnknownWordPenalty"]
    for number, lm in enumerate(lms):
        (folder / f"lm{number}").write_text(_arpa(lm))
        lines.append(f"KENLM name=LM{number} path=lm{number}")
    if "LR" in weights:
        lines.append("LexicalReordering name=LR num-features=6 type=msd-bidirectional-fe path=reordering")
    lines += ["[weight]", *(f"{name}= {' '.join(map(str, values))}" for name, values in weights.items())]
    (folder / "moses.ini").write_text("\n".join(lines) + "\n")
    return folder / "moses.ini"


def _arpa(lm):
    orders = [[ngram for ngram in lm if len(ngram) == order] for order in range(1, max(map(len, lm)) + 1)]
    lines = ["\\data\\", *(f"ngram {order}={len(ngrams)}" for order, ngrams in enumerate(orders, 1))]
    for order, ngrams in enumerate(orders, 1):
        lines += ["", f"\\{order}-grams:", *(f"{lm[g][0]}\t{' '.join(g)}\t{lm[g][1]}" for g in ngrams)]
    return "\n".join([*lines, "", "\\end\\", ""])
