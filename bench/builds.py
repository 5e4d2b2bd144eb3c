"""An earlier build of the command, to time beside the present one."""

import argparse
import subprocess
from pathlib import Path

from command import ROOT, Cost, Refused, run


def earlier_build(name: str) -> Path:
    """`name` is a built command, or a git revision, which is built once and kept under build/."""
    if Path(name).is_file():
        return Path(name).resolve()
    git = ["git", "-C", str(ROOT)]
    found = subprocess.run(
        [*git, "rev-parse", "--verify", f"{name}^{{commit}}"], capture_output=True, text=True
    )
    if found.returncode != 0:
        raise argparse.ArgumentTypeError(f"{name} is neither a file nor a git revision")
    revision = found.stdout.strip()
    folder = ROOT / "build" / "earlier" / revision
    binary = folder / "build" / "synthwatch"
    if not binary.exists():
        folder.mkdir(parents=True, exist_ok=True)
        sources = subprocess.check_output([*git, "archive", revision])
        subprocess.run(["tar", "-x", "-C", folder], input=sources, check=True)
        subprocess.run(["cmake", "-S", folder, "-B", binary.parent, "-G", "Ninja"], check=True)
        subprocess.run(["cmake", "--build", binary.parent, "--target", "synthwatch_command"], check=True)
    return binary


def timing_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("words", nargs="*", help="time only the cases whose name holds one of these")
    parser.add_argument(
        "--beside", type=earlier_build, metavar="BUILD", help="an earlier build: its path, or a git revision"
    )
    return parser


def best_cost(*arguments: object, binary: Path | None = None) -> Cost:
    """A short run is noisy, so it is repeated, five times at most, until three seconds have passed."""
    costs = [run(*arguments, binary=binary)]
    while len(costs) < 5 and sum(cost.seconds for cost in costs) < 3:
        costs.append(run(*arguments, binary=binary))
    return min(costs)


HEADINGS = f"{'seconds':>9}{'MB':>7}"
EARLIER_HEADINGS = f"{'earlier s':>11}{'MB':>7}{'speed-up':>10}"


def cells(cost: Cost) -> str:
    return f"{cost.seconds:9.2f}{cost.megabytes:7.0f}"


def earlier_cells(arguments: list[object], earlier: Path | None, cost: Cost) -> str:
    """Blank without an earlier build, or if that lacks the command or one of its options."""
    if earlier is None:
        return ""
    try:
        theirs = best_cost(*arguments, binary=earlier)
    except Refused:
        return ""
    return f"  {cells(theirs)}{theirs.seconds / cost.seconds:10.2f}"
