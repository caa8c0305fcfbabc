"""The one form that results take."""

from dataclasses import astuple, dataclass, field
from operator import add

CLI, API = "phrasebeam CLI", "phrasebeam API"


@dataclass(frozen=True)
class Cost:
    """The first two times leave out any start-up: what a fresh process needs for a tiny input.

    The peak is that of the whole process, with the pages of a mapped model that it touched.
    """

    seconds: float
    cpu_seconds: float
    start_up: float | None = None
    start_up_cpu: float | None = None
    peak_mib: float | None = None

    def then(self, other: "Cost") -> "Cost":
        """Of two commands, one after the other."""
        return Cost(*map(add, astuple(self)[:-1], astuple(other)[:-1]), max(self.peak_mib, other.peak_mib))


@dataclass(frozen=True)
class Row:
    """Rows with the same task, input and setting did the same work. `facts` holds quality and counts."""

    task: str
    input: str
    program: str = API
    setting: str = ""
    words: int | None = None
    cost: Cost | None = None
    facts: dict[str, float] = field(default_factory=dict)

    @property
    def is_ours(self) -> bool:
        return self.program.startswith("phrasebeam")

    @property
    def speed(self) -> float | None:
        """Words a second."""
        return self._per(self.cost.seconds) if self.cost else None

    @property
    def cpu_speed(self) -> float | None:
        """Words per CPU second."""
        return self._per(self.cost.cpu_seconds) if self.cost else None

    def _per(self, seconds: float) -> float | None:
        return self.words / seconds if self.words and seconds > 0 else None
