"""A spline model with 500 bootstrap refits, against `rms::validate`."""

import pandas as pd

from harness import Bench, Case, Dataset, clinical

REFITS = 500
TERMS = "rcs(x1, 4) + rcs(x3, 4) + rcs(x5, 4) + x0 + x2 + x4"


def compare(case: Case, data: Dataset) -> None:
    """Ours is a whole study from the file. It also places the knots anew in each resample."""
    file = case.folder / "cohort.csv"
    pd.DataFrame(data.x, columns=data.names).assign(y=data.y).to_csv(file, index=False)
    protocol = {
        "data": str(file),
        "cohort": {"outcome": "y"},
        "formula": TERMS,
        "validation": {"folds": 0, "refits": REFITS},
    }
    ours = case.ours("study", protocol=protocol)
    peer = case.r(
        f"validate(lrm(y ~ {TERMS}, frame, x = TRUE, y = TRUE), B = {REFITS})",
        "library(rms); frame <- read.csv(file)",
        '(1 + value["Dxy", "index.corrected"]) / 2',
        file=file,
    )
    case.record(ours, "rms", peer, corrected_auc=(ours.value["auc"], peer.value))


def run(bench: Bench) -> None:
    for rows in [300, 10_000]:
        if case := bench.case(f"{REFITS} refits of splines, {rows:,} rows"):
            compare(case, clinical(rows, 6, bench.seed, missing=0.0))
