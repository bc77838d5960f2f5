"""What a long run is doing, told to a callback."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

Item = TypeVar("Item")


@dataclass(frozen=True)
class Progress:
    doing: str
    step: int = 0  # from 1, where the work comes in steps
    steps: int = 0

    def __str__(self) -> str:
        return f"{self.doing} {self.step} of {self.steps}" if self.steps else self.doing


OnProgress = Callable[[Progress], object]


def unwatched(progress: Progress) -> None:
    """The callback for when nobody is watching."""


def counted(items: Sequence[Item], doing: str, progress: OnProgress) -> Iterator[Item]:
    for step, item in enumerate(items, 1):
        progress(Progress(doing, step, len(items)))
        yield item
