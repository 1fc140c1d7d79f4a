"""Ten million rows beside one million, against the peer that is fastest on many rows."""

from groups.boost import Shape, compare
from harness import ONCE, Bench


def run(bench: Bench) -> None:
    for shape in [Shape(1_000_000, 50, 100, 63), Shape(10_000_000, 50, 100, 63)]:
        if case := bench.case(shape.name, ONCE):
            compare(case, shape, ["catboost"])
