"""The path by which users import `CslmScorer`. It needs a back end, so it is written in `search`."""

from ..search.cslm_score import CslmScorer

__all__ = ["CslmScorer"]
