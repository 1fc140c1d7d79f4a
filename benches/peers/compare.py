"""Times clinpred side by side with other packages. See benches/README.md."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

# This file runs on any Python, so it uses the standard library alone.
HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")).resolve()
GROUPS = sorted(path.stem for path in (HERE / "groups").glob("[!_]*.py"))
# These take too long, or need an environment of their own, to run unless they are named.
LONG = {"defaults", "python", "scale", "score"}
# glibc raises these limits by itself once a process frees a large block, as every peer's has before
# its clock starts. Otherwise our fresh process alone would ask the system for its pages each run.
ALLOCATOR = {"MALLOC_MMAP_THRESHOLD_": str(32 << 20), "MALLOC_TRIM_THRESHOLD_": str(64 << 20)}
THREAD_POOLS = ["MKL", "NUMBA", "OMP", "OPENBLAS", "RAYON"]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=GROUPS, help="a group; can be repeated")
    parser.add_argument("--case", default="", help="only cases whose name contains this")
    parser.add_argument("--seed", type=int, default=1, help="of the synthetic data")
    parser.add_argument("--threads", type=int, nargs="+", default=[1], help="thread counts")
    parser.add_argument("--no-build", action="store_true", help="use the binary as it is")
    parser.add_argument("--json", type=Path, metavar="FILE", help="where to write the results")
    parser.add_argument("--chart", type=Path, metavar="FILE", help="where to draw the ratios")
    return parser.parse_args()


def install_peers(prefix: Path) -> Path:
    """The peers' environment, made afresh whenever its list changes."""
    wanted, installed = HERE / "environment.yml", prefix / "environment.yml"
    if not installed.exists() or installed.read_text() != wanted.read_text():
        print(f"Installing the peers in {prefix}", flush=True)
        command = ["micromamba", "create", "--yes", "--quiet", f"--prefix={prefix}"]
        subprocess.run([*command, f"--file={wanted}"], check=True)
        installed.write_text(wanted.read_text())
    return prefix


def build(groups: list[str]) -> None:
    command = ["cargo", "build", "--release", "--package=benches", f"--target-dir={TARGET}"]
    features = ["--no-default-features", f"--features={','.join(groups)}"]
    subprocess.run([*command, *features], cwd=ROOT, check=True)


def main() -> None:
    arguments = parse_arguments()
    groups = arguments.only or [group for group in GROUPS if group not in LONG]
    version = tomllib.loads((ROOT / "Cargo.toml").read_text())["workspace"]["package"]["version"]
    TARGET.mkdir(parents=True, exist_ok=True)
    peers = Path(os.environ.get("CLINPRED_PEERS") or install_peers(TARGET / "peers")).resolve()
    if not arguments.no_build:
        build(groups)
        if "python" in groups:
            package = ROOT / "crates" / "clinpred-python"
            subprocess.run([peers / "bin" / "python", "-m", "pip", "install", package], check=True)

    rows, failed = [], []
    # A process for each thread count, because libraries size their pools as they load.
    for group, threads in ((group, threads) for group in groups for threads in arguments.threads):
        environment = os.environ | {f"{pool}_NUM_THREADS": str(threads) for pool in THREAD_POOLS}
        environment |= ALLOCATOR
        environment["PATH"] = f"{peers / 'bin'}{os.pathsep}{os.environ['PATH']}"
        with tempfile.TemporaryDirectory(prefix="compare-", dir=TARGET) as folder:
            results = Path(folder, "results.jsonl")
            results.touch()
            settings = {
                "group": group,
                "threads": threads,
                "seed": arguments.seed,
                "wanted": arguments.case,
                "binary": str(TARGET / "release" / "ours"),
                "version": version,
                "results": str(results),
            }
            command = [str(peers / "bin" / "python"), "-m", "harness", json.dumps(settings)]
            if subprocess.run(command, cwd=HERE, env=environment).returncode:
                failed.append(f"{group} on {threads} thread(s)")
            rows += [json.loads(line) for line in results.read_text().splitlines()]

    if arguments.json:
        arguments.json.write_text(json.dumps(rows, indent=1) + "\n")
    if arguments.chart and rows:
        command = [
            str(peers / "bin" / "python"),
            "-m",
            "harness.chart",
            str(arguments.chart.resolve()),
        ]
        subprocess.run(command, cwd=HERE, input=json.dumps(rows), text=True, check=True)
    if failed:
        sys.exit(f"Failed: {', '.join(failed)}")
    if not rows:
        sys.exit(f"No case's name contains {arguments.case!r}")


if __name__ == "__main__":
    try:
        main()
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"{error}\nbenches/README.md lists what this needs.")
