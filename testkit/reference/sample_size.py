"""Writes sample_size.json.

It needs pmvalsampsize 0.1.0, and Rscript with pmsampsize and jsonlite. Version 0.2.1 of
pmvalsampsize fails when it is given a sensitivity.
"""

import importlib.metadata
import json
import subprocess
from pathlib import Path
from typing import Any

from pmvalsampsize.pmvalsampsize import pmvalsampsize

# The first three are the examples of Riley and colleagues (2019 and 2020): Chagas disease, and
# pre-eclampsia with 30 and with 20 parameters.
DEVELOPMENT: dict[str, dict[str, float]] = {
    "chagas": {"parameters": 24, "prevalence": 0.174, "csrsquared": 0.288},
    "pre_eclampsia": {"parameters": 30, "prevalence": 0.05, "csrsquared": 0.05},
    "pre_eclampsia_20": {"parameters": 20, "prevalence": 0.05, "csrsquared": 0.05},
    "optimism_binds": {"parameters": 10, "prevalence": 0.05, "csrsquared": 0.2},
    "prevalence_binds": {"parameters": 3, "prevalence": 0.45, "csrsquared": 0.35},
    "common_outcome": {"parameters": 40, "prevalence": 0.8, "nagrsquared": 0.15},
    "less_shrinkage": {"parameters": 12, "prevalence": 0.2, "csrsquared": 0.1, "shrinkage": 0.95},
    "chagas_auc": {"parameters": 24, "prevalence": 0.174, "cstatistic": 0.89},
}

# A heart valve's failure (Riley and colleagues, 2021), and deterioration with COVID-19.
VALVE: dict[str, Any] = {"prevalence": 0.018, "cstatistic": 0.8, "lpnormal": (-5, 2.5)}
COVID: dict[str, Any] = {"prevalence": 0.43, "cstatistic": 0.77, "lpbeta": (1.33, 1.75)}
VALIDATION: dict[str, dict[str, Any]] = {
    "valve": VALVE | {"oeciwidth": 1},
    "valve_benefit": VALVE | {"threshold": 0.08, "sensitivity": 0.53, "specificity": 0.85},
    "covid": COVID | {"oeciwidth": 0.22, "csciwidth": 0.3, "threshold": 0.3},
    "u_shaped": COVID | {"lpbeta": (0.5, 0.5), "csciwidth": 0.3, "cstatciwidth": 0.05},
    # The mean of the log-odds without the event is logit(0.2) - qnorm(0.75)^2.
    "from_auc": {"prevalence": 0.2, "cstatistic": 0.75, "lpcstat": -1.84123, "tolerance": 0.01},
}


def development(inputs: dict[str, float]) -> dict[str, Any]:
    call = f"pmsampsize(type = 'b', {', '.join(f'{k} = {v}' for k, v in inputs.items())})"
    code = f"""library(pmsampsize); invisible(capture.output(found <- {call}))
        version <- format(packageVersion('pmsampsize'))
        cat(jsonlite::toJSON(list(version, found$results_table[, 1])))"""
    [version], sizes = json.loads(subprocess.check_output(["Rscript", "-e", code]))
    source = {"language": "R", "package": "pmsampsize", "version": version, "call": call}
    return source | {"inputs": inputs, "expected": {"criteria": sizes[:3], "required": sizes[3]}}


def validation(inputs: dict[str, Any]) -> dict[str, Any]:
    table = pmvalsampsize(type="b", noprint=True, **inputs)["results_table"]
    sizes = [int(row[1]) for row in table if str(row[0]).startswith("Criteria")]
    return {
        "language": "Python",
        "package": "pmvalsampsize",
        "version": importlib.metadata.version("pmvalsampsize"),
        "call": f"pmvalsampsize(type='b', {', '.join(f'{k}={v}' for k, v in inputs.items())})",
        "inputs": inputs,
        "expected": {"criteria": sizes, "required": max(sizes)},
    }


cases = {name: development(inputs) for name, inputs in DEVELOPMENT.items()}
cases |= {name: validation(inputs) for name, inputs in VALIDATION.items()}
text = json.dumps({"topic": "sample_size", "cases": cases}, indent=1)
Path(__file__).with_suffix(".json").write_text(text + "\n")
