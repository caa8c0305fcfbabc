"""A CSLM's scores for whole sentences."""

import numpy as np

from ..jit import lean_kernel
from ..kernels.devices import open_network
from ..kernels.networks import Queries
from ..model.cslm import Cslm
from ..model.cslm_windows import distinct_windows, token_ngrams
from ..model.ngram import BEGIN, ROOT, Automaton, lm_step, state_of
from ..ragged import Ragged
from ..threads import ordered_map


class CslmScorer:
    """Scores sentences of the back-off LM's word numbers, between `<s>` and `</s>`, in float64 natural logs.

    Threads may share a scorer. Each call runs the networks once for each distinct context.

    Args:
        device: cpu or cuda:N, from `choose_device`.
        threads: how many one call may use. Leave it at 1 if several threads call.
    """

    def __init__(self, cslm: Cslm, device: str = "cpu", threads: int = 1):
        self.cslm, self._threads = cslm, threads
        self._networks = [open_network(network, device) for network in cslm.networks]

    def score_sentences(self, sentences: Ragged) -> np.ndarray:
        """The mixture's log probability of each sentence."""
        components, tokens = self._score_ngrams(sentences)
        totals = np.zeros(sentences.rows)
        _sum_rows(mix(components, self.cslm.weights), tokens, totals)
        return totals

    def score_components(self, sentences: Ragged) -> np.ndarray:
        """[networks + 1, tokens]: each network's score for each word and `</s>`, then the back-off LM's."""
        components, tokens = self._score_ngrams(sentences)
        return components[:, tokens.values]

    def _score_ngrams(self, sentences: Ragged) -> tuple[np.ndarray, Ragged]:
        cslm = self.cslm
        ngrams, tokens = token_ngrams(sentences, max(cslm.context + 1, cslm.lm.order))
        components, states = np.empty((len(cslm.weights), len(ngrams))), np.empty(len(ngrams), np.int32)
        _score_last_words(cslm.lm.automaton, ngrams, cslm.lm.order, components[-1], states)
        components[:-1] = components[-1]
        rows = cslm.rows[ngrams]
        listed = np.flatnonzero(rows[:, -1] < cslm.short_list_size)
        contexts, owners = distinct_windows(rows.ravel(), (listed + 1) * rows.shape[1] - 1, cslm.context)
        by_context = np.argsort(owners)
        listed = listed[by_context]
        queries = Queries(contexts, owners[by_context], rows[listed, -1])
        if len(listed):
            components[:-1, listed] = self._run_networks(queries) + cslm.masses[states[listed]]
        return components, tokens

    def _run_networks(self, queries: Queries) -> np.ndarray:
        def run(part: Queries) -> list[np.ndarray]:
            return [network.score(part) for network in self._networks]

        parts = queries.split(self._networks[0].batch_contexts)
        scores = map(run, parts) if self._threads == 1 else ordered_map(run, parts, self._threads)
        return np.concatenate(list(scores), axis=1, dtype=np.float64)


def mix(components: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The log of the weighted sum of the probabilities whose logs are the rows of `components`."""
    with np.errstate(divide="ignore"):
        weighted = components + np.log(weights, dtype=np.float64)[:, None]
    best = weighted.max(axis=0)
    return best + np.log(np.exp(weighted - best).sum(axis=0))


@lean_kernel
def _score_last_words(
    lm: Automaton, ngrams: np.ndarray, order: int, scores: np.ndarray, states: np.ndarray
) -> None:
    """The log probability of each n-gram's last word, and the state before it."""
    last = ngrams.shape[1] - 1
    for row in range(len(ngrams)):
        state = ROOT
        for column in range(last + 1 - order, last):
            word = ngrams[row, column]
            state = state_of(lm.unigrams[BEGIN]) if word == BEGIN else lm_step(lm, state, word)[1]
        scores[row], states[row] = lm_step(lm, state, ngrams[row, last])[0], state


@lean_kernel
def _sum_rows(scores: np.ndarray, tokens: Ragged, totals: np.ndarray) -> None:
    for sentence in range(len(totals)):
        total = 0.0
        for index in range(tokens.offsets[sentence], tokens.offsets[sentence + 1]):
            total += scores[tokens.values[index]]
        totals[sentence] = total
