"""Steps of the LM automaton, for a vector of lanes. States and words are int64."""

import triton
import triton.language as tl

from .constants import BUCKET_KEYS, HASH_FACTOR, NO_KEY, ROOT
from .selection import any_lane
from .tensors import LM


@triton.jit
def weight_of(entry: tl.tensor) -> tl.tensor:
    return (entry >> 32).to(tl.int32).to(tl.float32, bitcast=True)


@triton.jit
def weigh(weight: tl.tensor, value: tl.tensor) -> tl.tensor:
    return (weight * value.to(tl.float32)).to(tl.int64)


@triton.jit
def transition(lm: LM, state: tl.tensor, word: tl.tensor, active: tl.tensor) -> tl.tuple:
    """Whether `state` has an arc for `word`; and the weight and target of that arc, or of its back-off."""
    key = state << 32 | word
    bucket = ((key * HASH_FACTOR) >> 32 & 0xFFFFFFFF) * lm.bucket_count >> 32
    found = active & (state == ROOT)
    entry = tl.load(tl.where(found, lm.unigrams + word, lm.backoffs + state), mask=active, other=0)
    searching = active & (state != ROOT)
    busy = any_lane(searching)
    while busy:
        keys = lm.buckets + bucket * (2 * BUCKET_KEYS)
        place = tl.zeros_like(key) - 1
        for column in tl.static_range(BUCKET_KEYS):
            stored = tl.load(keys + column, mask=searching, other=NO_KEY)
            place = tl.where(searching & (stored == key), column, place)
        entry = tl.where(place >= 0, tl.load(keys + BUCKET_KEYS + place, mask=place >= 0, other=0), entry)
        found |= place >= 0
        searching = (place < 0) & (stored != NO_KEY)
        bucket = tl.where(bucket + 1 < lm.bucket_count, bucket + 1, 0)
        busy = any_lane(searching)
    return found, weight_of(entry), entry & 0xFFFFFFFF


@triton.jit
def lm_step(lm: LM, state: tl.tensor, word: tl.tensor, active: tl.tensor) -> tl.tuple:
    """The float64 log probability of `word` in `state`, and the next state. Idle lanes stay as they are."""
    total = tl.zeros(state.shape, tl.float64)
    busy = any_lane(active)
    while busy:
        found, weight, target = transition(lm, state, word, active)
        total += weight.to(tl.float64)
        state = tl.where(active, target, state)
        active &= ~found
        busy = any_lane(active)
    return total, state
