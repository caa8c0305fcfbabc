"""Speed on raw text with a filtered table, a whole one, and one that keeps every option.

All come from the same corpus. The filtered one, moses/europarl, suits only the test set; the others also
translate a longer text that never repeats.
"""

from collections.abc import Iterator
from functools import partial

from .. import jobs
from ..data import EUROPARL, count_words
from ..meter import Input
from ..retabling import save_retabled
from ..rows import Row
from ..suite import Suite
from ..translating import api_settings
from ..work import in_page_cache

OTHER_LINES = 17_657


def run(suite: Suite) -> Iterator[Row]:
    whole = suite.work.trained(EUROPARL)
    unpruned = suite.work.kept("europarl-unpruned", partial(save_retabled, whole, EUROPARL, max_options=None))
    test = {"Europarl test": EUROPARL.files("test")[0]}
    both = test | {f"{OTHER_LINES:,} other lines": suite.head(EUROPARL.files("more")[0], OTHER_LINES)}
    for table, model, texts in (
        ("filtered", suite.work.moses_europarl(), test),
        ("whole", whole, both),
        ("unpruned", unpruned, both),
    ):
        in_page_cache(model)
        for name, text in texts.items():
            run = suite.meter.api(jobs.on_lines, "translate", model, Input(text), **api_settings(suite))
            yield run.row("translate by table", name, count_words(text), table)
