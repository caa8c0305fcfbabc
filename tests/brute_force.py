"""Every translation of a sentence under a random model, scored by Moses's rules as plainly as can be."""

import math
from itertools import combinations
from types import SimpleNamespace


def all_translations(plain, sentence, inputs=(), marked=None, exclusive=False, drop_unknown=False):
    """Maps each string to its best score. Each word that is not copied adds its score in `inputs`.

    `marked` has the sentence's supplied translations, zones and walls.
    """
    best, source = {}, sentence.split()
    marked = marked or SimpleNamespace(offers=[], zones=[], walls=set())
    options = {
        (start, end): _span_options(plain, source, start, end, marked.offers, exclusive, drop_unknown)
        for start, end in combinations(range(len(source) + 1), 2)
    }
    for steps in _derivations(plain, len(source), options, marked, frozenset(), 0):
        words = [word for step in steps for word in step[2]]
        score = sum(_phrase_score(plain, *step[2:4]) for step in steps) + _order_score(plain, steps)
        score += _lm_score(plain, ["<s>", *words, "</s>"], 1)
        score += sum(sum(inputs[step[0] : step[1]]) for step in steps if step[3])
        best[" ".join(words)] = max(score, best.get(" ".join(words), -math.inf))
    return best


def _derivations(plain, length, options, marked, covered, last_end):
    """Lists of (start, end, target, table scores, reordering scores, first gap before the step)."""
    if len(covered) == length:
        yield []
        return
    limit, gap = plain.model.distortion_limit, min(set(range(length)) - covered)
    for (start, end), own in options.items():
        span = frozenset(range(start, end))
        if span & covered or abs(start - last_end) > limit or (start != gap and end - gap > limit):
            continue
        if own and in_order(marked, covered, gap, start, end, limit):
            rests = list(_derivations(plain, length, options, marked, covered | span, end))
            yield from ([(start, end, *option, gap), *rest] for option in own for rest in rests)


def in_order(marked, covered, gap, start, end, limit):
    """Whether the zones and walls let a span come next. A wall belongs to the smallest zone around it."""
    for left, right in marked.zones:
        remaining = set(range(left, right)) - covered
        if end <= left or start >= right:
            if 0 < len(remaining) < right - left:
                return False
        elif (start != gap and right - gap > limit) or (end > right and min(remaining) < start):
            return False
    for wall in marked.walls:
        around = [zone for zone in marked.zones if zone[0] < wall < zone[1]]
        left, right = min(around, key=lambda zone: zone[1] - zone[0], default=(0, math.inf))
        if wall < end and start < right and set(range(left, min(wall, start))) - covered:
            return False
    return True


def _span_options(plain, words, start, end, offers, exclusive, drop_unknown):
    """A list of (target, table scores by table name, reordering scores)."""
    source = tuple(words[start:end])
    options = [
        (target, {"TM": [probability**0.5] * 2}, plain.table.get(source, {}).get(target, (None, None))[1])
        for left, right, own in offers
        if (left, right) == (start, end)
        for target, probability in own
    ]
    if exclusive and any(left < end and start < right for left, right, _ in offers):
        return options
    options += _table_options(plain, source)
    return options or [(() if drop_unknown else source, None, None)] * (len(source) == 1)


def _table_options(plain, source):
    options = []
    for table in plain.tables:
        if not (table.backoff and (options or len(source) > table.backoff)):
            pairs = table.pairs.get(source, {})
            own = [(target, {table.name: scores}, order) for target, (scores, order) in pairs.items()]
            own.sort(key=lambda option: -_phrase_score(plain, *option[:2]) - _lm_score(plain, option[0], 0))
            options += own[: table.limit or None]
    return options


def _phrase_score(plain, target, scores):
    total = plain.weights["PhrasePenalty0"][0] - plain.weights["WordPenalty0"][0] * len(target)
    if scores is None:
        return total - 100 * plain.model.unknown_weight
    [(name, own)] = scores.items()
    return total + sum(
        weight * math.log(score) for weight, score in zip(plain.weights[name], own, strict=True)
    )


def _order_score(plain, steps):
    total, last_start, last_end, last_scores = 0, None, 0, None
    for start, end, _, _, scores, gap in steps:
        if not plain.model.early_distortion:
            jump = abs(start - last_end)
        elif start == gap:
            jump = 0
        elif end < last_end:
            jump = 2 * (end - start)
        else:
            jump = 2 * (end - gap if last_end <= gap else end - last_end)
        total -= plain.weights["Distortion0"][0] * jump
        orientation = 0 if start == last_end else 1 if end == last_start else 2
        for owner, column in (scores, orientation), (last_scores, 3 + orientation):
            if owner:
                total += plain.weights["LR"][column] * math.log(owner[column])
        last_start, last_end, last_scores = start, end, scores
    return total


def _lm_score(plain, words, first):
    total = 0
    for number, lm in enumerate(plain.lms):
        known = tuple(word if (word,) in lm else "<unk>" for word in words)
        log10 = sum(_backed_off(lm, known[: index + 1]) for index in range(first, len(known)))
        total += plain.weights[f"LM{number}"][0] * log10 * math.log(10)
    return total


def _backed_off(lm, ngram):
    return lm[ngram][0] if ngram in lm else lm.get(ngram[:-1], (0, 0))[1] + _backed_off(lm, ngram[1:])
