"""Reading files, against pandas and pyreadstat. Two sizes show how the time grows."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat

from harness import Bench, Case, Effort, clinical

COLUMNS = 50
BLOCK_ROWS = 20_000


def patients(rows: int, seed: int) -> pd.DataFrame:
    """Simulated; every tenth column holds words."""
    table = pd.DataFrame(clinical(rows, COLUMNS, seed).x.round(2)).add_prefix("x")
    for name in table.columns[::10]:
        table[name] = table[name].map(dict(enumerate(["none", "mild", "moderate", "severe"])))
    return table


def write(path: Path, rows: int, seed: int) -> None:
    table = patients(min(rows, BLOCK_ROWS), seed)
    if path.suffix == ".csv":
        header, block = table.to_csv(index=False).split("\n", 1)
        with path.open("w") as file:
            file.writelines([header, "\n", *[block] * (rows // len(table))])
    elif path.suffix == ".xlsx":
        table.to_excel(path, index=False, engine="xlsxwriter")
    elif path.suffix == ".dta":
        table.fillna(dict.fromkeys(table.columns[::10], "")).to_stata(
            path, write_index=False, version=118
        )
    else:
        pyreadstat.write_sav(table, path)


# Each format's sizes, and its fastest reader.
FORMATS: dict[str, tuple[list[int], str, Callable[..., pd.DataFrame]]] = {
    "csv": ([300, 100_000, 1_000_000], "pandas", pd.read_csv),
    "xlsx": ([300, 20_000], "pandas calamine", partial(pd.read_excel, engine="calamine")),
    "dta": ([300, 20_000], "pandas", pd.read_stata),
    "sav": ([300, 20_000], "pyreadstat", lambda path: pyreadstat.read_sav(path)[0]),
}


def compare(case: Case, suffix: str, rows: int, separator: str | None = None) -> None:
    _, name, read = FORMATS[suffix]
    path = case.folder / f"patients.{suffix}"
    write(path, rows, case.bench.seed)
    if suffix == "csv":
        read = partial(read, sep=separator, engine="c" if separator else "python")
    ours = case.ours("read", path=path, separator=separator)
    peer = case.python(partial(read, path))
    sums = ours.value, float(np.nansum(peer.value.select_dtypes("number")))
    case.record(ours, name, peer, sum=sums, **(ours.memory_beside(peer) if rows > 100_000 else {}))


def run(bench: Bench) -> None:
    pd.set_option("mode.max_threads", bench.threads)
    for suffix, (sizes, _, _) in FORMATS.items():
        for rows in sizes:
            if case := bench.case(f"{suffix}, {rows:,} x {COLUMNS}", Effort(least_runs=3)):
                compare(case, suffix, rows, "," if suffix == "csv" else None)
    if case := bench.case(f"csv and its separator, 300 x {COLUMNS}"):
        compare(case, "csv", 300)
