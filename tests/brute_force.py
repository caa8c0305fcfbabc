"""Every translation of a sentence under a random model, scored by Moses's rules as plainly as can be."""

import math


def all_translations(plain, sentence, inputs=()):
    """Maps each string to its best score. Each word that is not copied adds its score in `inputs`."""
    best = {}
    for steps in _derivations(plain, sentence.split(), frozenset(), 0):
        words = [word for step in steps for word in step[2]]
        score = sum(_phrase_score(plain, *step[2:4]) for step in steps) + _order_score(plain, steps)
        score += _lm_score(plain, ["<s>", *words, "</s>"], 1)
        score += sum(sum(inputs[step[0] : step[1]]) for step in steps if step[3])
        best[" ".join(words)] = max(score, best.get(" ".join(words), -math.inf))
    return best


def _derivations(plain, words, covered, last_end):
    """Lists of (start, end, target, table scores, reordering scores, first gap before the step)."""
    if len(covered) == len(words):
        yield []
        return
    limit, gap = plain.model.distortion_limit, min(set(range(len(words))) - covered)
    for start in range(gap, len(words)):
        for end in range(start + 1, len(words) + 1):
            span = frozenset(range(start, end))
            if span & covered or abs(start - last_end) > limit or (start != gap and end - gap > limit):
                continue
            for target, scores in _options(plain, tuple(words[start:end])):
                for rest in _derivations(plain, words, covered | span, end):
                    yield [(start, end, target, *scores, gap), *rest]


def _options(plain, source):
    options = list(plain.table.get(source, {}).items())
    if not options and len(source) == 1:
        return [(source, (None, None))]
    options.sort(
        key=lambda option: -_phrase_score(plain, option[0], option[1][0]) - _lm_score(plain, option[0], 0)
    )
    return options[: plain.model.table_limit or None]


def _phrase_score(plain, target, scores):
    total = plain.weights["PhrasePenalty0"][0] - plain.weights["WordPenalty0"][0] * len(target)
    if scores is None:
        return total - 100 * plain.model.unknown_weight
    return total + sum(
        weight * math.log(score) for weight, score in zip(plain.weights["TM"], scores, strict=True)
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
