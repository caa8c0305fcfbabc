"""Small random models, as plain Python values and as tensors."""

import math
import random
import tempfile
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path
from types import SimpleNamespace

from hypothesis import strategies as st

from phrasebeam.batches import Batch
from phrasebeam.files import block_of
from phrasebeam.guidance.text import GuidedText
from phrasebeam.model.moses import read_moses
from phrasebeam.search.decoder import Decoder

# "x" is on both sides, so that a copy can equal a translation. "?" is nowhere.
SOURCE_WORDS = ["a", "b", "c", "x", "?"]
TARGET_WORDS = ["w", "x", "y", "z"]


def random_model(
    seed,
    *,
    longest,
    options,
    lms,
    reordering,
    distortion_limit,
    table_limit,
    early=False,
    coarse=False,
    more_tables=(),
):
    """A `coarse` model has so few different numbers that its search is full of ties.

    `more_tables` has a (table limit, back-off) for each table after the first.
    """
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
    tables = [SimpleNamespace(name="TM", pairs=table, limit=table_limit, backoff=0)]
    for number, (limit, backoff) in enumerate(more_tables, 1):
        pairs = _further_table(rng, table, longest, options, partial(probabilities, number))
        tables.append(SimpleNamespace(name=f"TM{number}", pairs=pairs, limit=limit, backoff=backoff))
        weights[f"TM{number}"] = probabilities(number)
    limits = tuple(table.limit for table in tables) if more_tables else table_limit
    settings = {"distortion_limit": distortion_limit, "table_limit": limits, "early_distortion": early}
    with tempfile.TemporaryDirectory() as folder:
        model = read_moses(_write(Path(folder), tables, ngrams, weights))
    model = replace(model, unknown_weight=rng.choice([1.0, 0.01]), **settings)
    return SimpleNamespace(table=table, tables=tables, lms=ngrams, weights=weights, model=model)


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
    more_tables=st.sampled_from([(), (), [(1, 0)], [(0, 1)], [(2, 2), (1, 0)], [(1, 0), (2, 3)]]),
)


def sentences(max_words):
    return st.lists(st.sampled_from(SOURCE_WORDS), max_size=max_words).map(" ".join)


def random_markup(rng, words, *, rate=0.3):
    """A line of so many words with random tags; and its words, translations, zones and walls, plainly."""
    plain = SimpleNamespace(words=rng.choices(SOURCE_WORDS, k=words), offers=[], zones=[], walls=set())

    def write(start, end, depth):
        parts = []
        while start < end:
            if rng.random() < rate / 2:
                parts.append("<wall/>")
                plain.walls.add(start)
            stop = rng.randint(start + 1, min(end, start + rng.choice([2, 4, 80])))
            if depth == 4 or rng.random() > rate:
                parts.append(plain.words[start])
                stop = start + 1
            elif rng.random() < 0.5:
                parts.append(f"<zone> {write(start, stop, depth + 1)} </zone>")
                plain.zones.append((start, stop))
            else:
                texts = [
                    rng.choices([*TARGET_WORDS, "new"], k=rng.randint(0, 2)) for _ in range(rng.randint(1, 3))
                ]
                probabilities = [rng.choice([1, 0.5, 0.01]) for _ in texts]
                attributes = "||".join(map(" ".join, texts)), "||".join(map(str, probabilities))
                tag = '<t translation="{}" prob="{}">'.format(*attributes)
                parts.append(f"{tag}{write(start, stop, depth + 1)}</t>")
                plain.offers.append((start, stop, list(zip(map(tuple, texts), probabilities, strict=True))))
            start = stop
        return " ".join(parts)

    plain.line = write(0, words, 0)
    return plain


def random_matches(model, seed, lengths, *, markup="exclusive", drop_unknown=False):
    """What a back end gets for sentences of these lengths. Every third has no markup."""
    rng = random.Random(seed)
    lines = [
        random_markup(rng, words, rate=0.3 * (index % 3 < 2)).line for index, words in enumerate(lengths)
    ]
    reader = GuidedText(model, None, markup, None, drop_unknown, False)
    return reader.read(Batch(block_of(lines), 0), Decoder(model, None, 1), None, max(lengths))[0].matches


def _further_table(rng, first, longest, options, scores):
    """Some of its phrases and pairs are in the `first` table too. Only those pairs have reordering scores."""
    sources = [tuple(rng.choices(SOURCE_WORDS[:-1], k=length)) for length in [*range(1, longest + 1)] * 3]
    return {
        source: {
            target: (scores(), first.get(source, {}).get(target, (None, None))[1])
            for target in (tuple(rng.choices(TARGET_WORDS, k=rng.randint(1, 2))) for _ in range(options))
        }
        for source in sources
    }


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


def _write(folder, tables, lms, weights):
    for name, table, column in ("reordering", tables[0].pairs, 1), *((t.name, t.pairs, 0) for t in tables):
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
        "[mapping]",
        *(f"{number} T {number}" for number in range(len(tables))),
        "[decoding-graph-backoff]",
        *(str(table.backoff) for table in tables),
        "[feature]",
        "PhraseDictionaryMemory name=TM num-features=2 path=TM",
    ]
    lines += ["Distortion", "WordPenalty", "PhrasePenalty", "UnknownWordPenalty"]
    for number, lm in enumerate(lms):
        (folder / f"lm{number}").write_text(_arpa(lm))
        lines.append(f"KENLM name=LM{number} path=lm{number}")
    if "LR" in weights:
        lines.append("LexicalReordering name=LR num-features=6 type=msd-bidirectional-fe path=reordering")
    lines += [f"PhraseDictionaryMemory name={table.name} path={table.name}" for table in tables[1:]]
    lines += ["[weight]", *(f"{name}= {' '.join(map(str, values))}" for name, values in weights.items())]
    (folder / "moses.ini").write_text("\n".join(lines) + "\n")
    return folder / "moses.ini"


def _arpa(lm):
    orders = [[ngram for ngram in lm if len(ngram) == order] for order in range(1, max(map(len, lm)) + 1)]
    lines = ["\\data\\", *(f"ngram {order}={len(ngrams)}" for order, ngrams in enumerate(orders, 1))]
    for order, ngrams in enumerate(orders, 1):
        lines += ["", f"\\{order}-grams:", *(f"{lm[g][0]}\t{' '.join(g)}\t{lm[g][1]}" for g in ngrams)]
    return "\n".join([*lines, "", "\\end\\", ""])
