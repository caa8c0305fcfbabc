"""Small random lattices, and what listing all their paths tells. A lattice is its PLF, as Python values."""

import ast
import math
from collections import Counter

from hypothesis import strategies as st

from phrasebeam.formats.lattice_files import batch_of, parse_graphs
from phrasebeam.formats.lattice_writing import format_plf

EPS = "*EPS*"


@st.composite
def lattice(draw, words=("a", "b", "c", EPS), most_nodes=6):
    size = draw(st.integers(0, most_nodes))
    word, weight = st.sampled_from(words), st.integers(1, 20).map(lambda twentieths: twentieths / 20)
    arcs = (st.tuples(word, weight, st.integers(1, size - node)) for node in range(size))
    return tuple(tuple(draw(st.lists(arc, min_size=1, max_size=3))) for arc in arcs)


def lattices(**options):
    return st.lists(lattice(**options), max_size=3)


def graphs_of(nested):
    return parse_graphs(batch_of(map(repr, nested), "plf"), "plf")


def nested_of(lattices):
    return [ast.literal_eval(line) for line in format_plf(lattices).decode().split("\n")[:-1]]


def paths(lattice, node=0):
    """Each path, as its words, its product and the (node, index) of its arcs."""
    if node == len(lattice):
        return [((), 1.0, ())]
    return [
        ((word,) * (word != EPS) + words, math.prod(weights) * product, ((node, index), *arcs))
        for index, (word, *weights, jump) in enumerate(lattice[node])
        for words, product, arcs in paths(lattice, node + jump)
    ]


def sentences(lattice, normalize=False):
    """The summed product of each sentence's paths."""
    masses = Counter()
    for words, product, _ in paths(lattice):
        masses[words] += product
    total = sum(masses.values()) if normalize else 1
    return {words: mass / total for words, mass in masses.items()}


def expected_counts(distribution):
    counts = Counter()
    for words, probability in distribution.items():
        for word in words:
            counts[word] += probability
    return dict(counts)
