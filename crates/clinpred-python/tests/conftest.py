import os

# scikit-learn skips one of its checks unless this is set before SciPy is imported.
os.environ["SCIPY_ARRAY_API"] = "1"
os.environ["MPLBACKEND"] = "Agg"

from pathlib import Path

import pandas as pd
import pytest


@pytest.fixture(scope="session")
def reference():
    return Path(__file__).resolve().parents[3] / "testkit" / "reference"


@pytest.fixture
def cohort(reference):
    """Simulated patients, with blanks among both numbers and labels."""
    frame = pd.read_csv(reference / "data" / "cohort_missing.csv")
    return frame.drop(columns=["id", "w", "fold", "split"], errors="ignore")


@pytest.fixture
def X(cohort):
    return cohort.drop(columns="y")


@pytest.fixture
def y(cohort):
    return cohort["y"].to_numpy()


@pytest.fixture
def as_polars():
    import polars as pl

    def convert(frame):
        cells = frame.astype(object).where(frame.notna(), None)
        return pl.DataFrame({name: column.tolist() for name, column in cells.items()})

    return convert
