"""Times every feature through the command line, on a small and a large simulated cohort.

A study is validated as by default, around the one feature. Its library time is the part that
`Study::run` takes, as the run's manifest gives it; the rest is reading, the report and writing.
"""

import argparse
import csv
import json
import math
import random
import subprocess
import tempfile
import time
from pathlib import Path

SIZES = [300, 20_000]
LABS, FINDINGS = [f"lab{j}" for j in range(15)], [f"finding{j}" for j in range(12)]

COHORT = """data = "cohort.csv"
cohort = { outcome = "died", patient = "id", time = "admitted", centre = "hospital" }
"""
LOGISTIC = 'models = [{ learner = "logistic" }]\n'
BOOST = 'models = [{ learner = "boost" }]\n'

LEARNERS = """boost gbm ordered_boost forest cart logistic spline_logistic elastic_net
ridge_classifier svm knn naive_bayes mlp points_score"""
SELECTORS = "correlation univariable lasso rfe boruta forward importance"
SEARCHES = {
    "grid": "points = 2",
    "random": "trials = 20",
    "tpe": "trials = 20",
    "gaussian_process": "trials = 20",
}
STEPS = {
    "drop": 'kind = "drop", missing_above = 0.5',
    "impute": 'kind = "impute", indicators = true',
    "impute by kNN": 'kind = "impute", numbers = "knn", categories = "knn"',
} | {f"select {name}": f'kind = "select", method = "{name}"' for name in SELECTORS.split()}
VALIDATIONS = {
    "holdout": "holdout = 0.3",
    "temporal": "temporal_from = 2020",
    "external": 'external = [{ name = "Again", data = "other.csv" }]',
    "by centre": "by_centre = true",
    "50 refits": "refits = 50",
    "subgroups and scores": 'subgroups = ["finding0", "stage"], scores = ["lab0"]',
}
FORMULA = 'formula = "rcs(lab0, 4) + log(lab1) + rcs(lab2, 4) * finding0 + stage"\n'
STUDIES = {
    **{f"learner {name}": f'models = [{{ learner = "{name}" }}]' for name in LEARNERS.split()},
    **{f"step {name}": f"{LOGISTIC}steps = [{{ {step} }}]" for name, step in STEPS.items()},
    **{
        f"sampler {name}": f'{LOGISTIC}sampler.kind = "{name}"'
        for name in ["oversample", "undersample", "smote"]
    },
    **{
        f"search {name}": f'{BOOST}tuning.search = {{ method = "{name}", {size} }}'
        for name, size in SEARCHES.items()
    },
    **{
        f"validation {name}": f"{LOGISTIC}validation = {{ {v} }}" for name, v in VALIDATIONS.items()
    },
    "selection frequencies": f"{LOGISTIC}steps = [{{ {STEPS['select univariable']} }}]\n"
    "validation.selection_bootstraps = 50",
    "SHAP on the risk scale": f"{BOOST}explain.risk_scale = true",
    "variant": f'{LOGISTIC}variants = [{{ name = "Less", exclude = ["lab1"] }}]',
    "odds ratios": f'{LOGISTIC}odds_ratios = [{{ name = "Death", variables = {LABS + FINDINGS} }}]',
    "model by formula": FORMULA,
    "model by formula, 200 bootstraps": f"{FORMULA}validation = {{ folds = 0, refits = 200 }}",
    "model with known directions": f'{BOOST}monotone.raises = ["lab0", "finding0"]',
    "model with a marker": f'{LOGISTIC}validation.markers = ["log(lab0)"]',
    "model of a case-control sample": f"{LOGISTIC}prevalence = 0.02",
    "figures as PDF and PNG": f'{LOGISTIC}report.figures = ["pdf", "png"]',
}
# These cost too much on the large cohort to be repeated in every fold.
ONE_SPLIT = """
validation = { folds = 0, holdout = 0.3 }
tuning = { folds = 2, search = { method = "random", trials = 2 } }"""
STUDIES |= {
    f"{name}, one split": STUDIES.pop(name) + ONE_SPLIT
    for name in ["learner svm", "step select rfe", "step select boruta"]
}
# The later ones use the first's model.
COMMANDS = {
    "run with the defaults": "run study.toml --out defaults",
    "inspect": "inspect cohort.csv",
    "init": "init cohort.csv --outcome died",
    "predict": "predict defaults/model.json other.csv",
    "predict --explain": "predict defaults/model.json other.csv --explain",
    "validate --model": "validate other.csv --outcome died --model defaults/model.json --out m",
    "validate --risk": "validate defaults/predictions.csv --outcome outcome --risk risk --out r",
}


def write_cohort(file: Path, rows: int, seed: int) -> None:
    """Skewed laboratory values with blanks, yes/no findings, and categories of 4 and 60 levels."""
    chance = random.Random(seed)
    with file.open("w", newline="") as text:
        table = csv.writer(text)
        table.writerow(["id", "admitted", "hospital", "stage", "ward", *LABS, *FINDINGS, "died"])
        for row in range(rows):
            severity = chance.gauss(0, 0.5)
            labs = [severity + chance.gauss(0, 1) for _ in LABS]
            findings = [int(severity + chance.gauss(0, 1) > 0.6) for _ in FINDINGS]
            stage, ward = chance.randrange(4), int(60 * chance.random() ** 3)
            log_odds = labs[0] - labs[1] / 2 + abs(labs[2]) / 2 + findings[0] + stage / 3 - 3
            table.writerow(
                [f"P{seed}-{row}", f"{2015 + row % 7}-03-01", f"Hospital {chance.randrange(4)}"]
                + [f"Stage {'ABCD'[stage]}", f"Ward {ward}"]
                + [
                    "" if j and chance.random() < 0.03 else f"{math.exp(x):.3f}"
                    for j, x in enumerate(labs)
                ]
                + [*findings, int(chance.random() < 1 / (1 + math.exp(-log_odds)))]
            )


def measure(binary: Path, folder: Path, command: str, study: str, limit: float) -> str:
    """Two cells of the table: the seconds in the library, if it is a study, and in all."""
    (folder / "study.toml").write_text(f"{COHORT}{study}\n")
    words, start = command.split(), time.perf_counter()
    try:
        run = subprocess.run([binary, *words], cwd=folder, capture_output=True, timeout=limit)
    except subprocess.TimeoutExpired:
        return f" | over {limit:g}"
    seconds = time.perf_counter() - start
    if run.returncode:
        raise SystemExit(f"clinpred {command}\n{study}\n{run.stderr.decode()}")
    if "--out" not in words:
        return f" | {seconds:.2f}"
    stages = json.loads((folder / words[-1] / "manifest.json").read_text())["timings"]
    library = sum(stage["seconds"] for stage in stages if stage["stage"] != "Report")
    return f"{library:.2f} | {seconds:.2f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="a release build of clinpred")
    parser.add_argument("--case", default="", help="only studies whose name contains this")
    parser.add_argument("--limit", type=float, default=600, help="seconds for any one run")
    arguments = parser.parse_args()

    jobs = [] if arguments.case else [(name, command, "") for name, command in COMMANDS.items()]
    jobs += [(n, "run study.toml --out out", s) for n, s in STUDIES.items() if arguments.case in n]
    print("| Seconds |", *(f"{rows:,} rows: library | command |" for rows in SIZES))
    print("|---" * (1 + 2 * len(SIZES)) + "|")
    with tempfile.TemporaryDirectory() as scratch:
        folders = [Path(scratch, str(rows)) for rows in SIZES]
        for rows, folder in zip(SIZES, folders, strict=True):
            folder.mkdir()
            write_cohort(folder / "cohort.csv", rows, seed=1)
            write_cohort(folder / "other.csv", rows, seed=2)
        for name, command, study in jobs:
            binary, limit = arguments.binary.resolve(), arguments.limit
            cells = [measure(binary, folder, command, study, limit) for folder in folders]
            print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
