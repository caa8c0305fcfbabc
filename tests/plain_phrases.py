"""Phrase extraction straight from the definitions. A corpus is a list of (source, target, set of links)."""

from collections import Counter, defaultdict
from itertools import combinations, product
from math import prod
from statistics import mean


def instances(corpus, max_length):
    """Yields the two phrases, the links inside them, and the columns of their two orientations."""
    for source, target, links in corpus:
        linked = {*links, (-1, -1), (len(source), len(target))}
        spans = (combinations(range(len(side) + 1), 2) for side in (source, target))
        for (start, end), (low, high) in product(*spans):
            inside = {(s - start, t - low) for s, t in links if start <= s < end and low <= t < high}
            crossing = any((start <= s < end) != (low <= t < high) for s, t in links)
            if inside and not crossing and max(end - start, high - low) <= max_length:
                backward = orientation((start - 1, low - 1) in linked, (end, low - 1) in linked)
                forward = orientation((end, high) in linked, (start - 1, high) in linked)
                yield tuple(source[start:end]), tuple(target[low:high]), inside, (backward, 3 + forward)


def orientation(monotone, swap):
    return 2 if monotone == swap else int(swap)


def word_probabilities(corpus):
    """Of a target word given a source word, where None is NULL."""
    counts = defaultdict(Counter)
    for source, target, links in corpus:
        for s, t in links:
            counts[source[s]][target[t]] += 1
        for s in set(range(len(source))) - {s for s, _ in links}:
            counts[source[s]][None] += 1
        for t in set(range(len(target))) - {t for _, t in links}:
            counts[None][target[t]] += 1
    return {
        given: {word: round(n / row.total(), 7) for word, n in row.items()} for given, row in counts.items()
    }


def lexical_weights(corpus, max_length):
    """For each pair, the weight of its target given its source, and the links that it rests on."""
    words, variants = word_probabilities(corpus), defaultdict(Counter)
    for source, target, links, _ in instances(corpus, max_length):
        by_target = tuple(tuple(sorted(s for s, t in links if t == place)) for place in range(len(target)))
        variants[source, target][by_target] += 1
    weights = {}
    for (source, target), counts in variants.items():
        _, best = max((count, links) for links, count in counts.items())
        givens = [[source[s] for s in places] or [None] for places in best]
        weight = prod(mean(words[g][word] for g in given) for word, given in zip(target, givens, strict=True))
        weights[source, target] = weight, [[s, t] for t, places in enumerate(best) for s in places]
    return weights


def pair_counts(corpus, max_length):
    return Counter((source, target) for source, target, *_ in instances(corpus, max_length))


def plain_table(corpus, max_length):
    """For each pair, unsmoothed: its four scores and six reordering scores, and its links."""
    swapped = [(target, source, {(t, s) for s, t in links}) for source, target, links in corpus]
    direct, inverse = lexical_weights(corpus, max_length), lexical_weights(swapped, max_length)
    sources, targets, orientations = Counter(), Counter(), defaultdict(Counter)
    for source, target, _, columns in instances(corpus, max_length):
        sources[source] += 1
        targets[target] += 1
        orientations[source, target].update(columns)
    table = {}
    for (source, target), count in pair_counts(corpus, max_length).items():
        weight, links = direct[source, target]
        scores = [count / targets[target], inverse[target, source][0], count / sources[source], weight]
        reordering = [(orientations[source, target][column] + 0.5) / (count + 1.5) for column in range(6)]
        table[source, target] = scores + reordering, links
    return table
