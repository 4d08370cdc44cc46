"""Put one request to R's `clm` and to `regress`, and line up the two answers."""

import json
import re
import subprocess
from pathlib import Path

import numpy as np

import ordframe as of

SCRIPT = Path(__file__).parents[1] / "benchmarks" / "clm.R"


def ask_r(path, request):
    command = ["Rscript", SCRIPT, path, json.dumps(request)]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def ask_ordframe(path, request):
    reading = dict(request)
    fitting = {
        name: reading.pop(name) for name in ("link", "relax", "reference") if name in request
    }
    return of.regress(of.read(path, **reading), **fitting)


def side_by_side(fit, answer):
    """Return ours and R's for each kind of figure."""
    terms = [*map(_in_r, fit.coefficients.index)]
    terms += [
        (name.replace(" | ", "|") + ".(Intercept)" * bool(fit.relaxed), 1)
        for name in fit.cut_points.index
    ]
    assert sorted(name for name, _ in terms) == sorted(answer["estimates"])
    ours = np.vstack(
        [table[["estimate", "std_error"]] for table in (fit.coefficients, fit.cut_points)]
    )
    tests = fit.proportional_odds[["statistic", "df", "p_value"]].to_numpy(float)
    return {
        "estimates": (ours[:, 0], [sign * answer["estimates"][name] for name, sign in terms]),
        "errors": (ours[:, 1], [answer["errors"][name] for name, _ in terms]),
        "log-likelihood": (fit.log_likelihood, answer["log_likelihood"]),
        "tests": (tests, np.array(answer["tests"] or [], dtype=float).reshape(-1, 3)),
    }


def _in_r(name):
    """Return R's name for a slope, and its sign: R adds a relaxed slope to the cut."""
    term, low, high = re.fullmatch(r"(.*?)(?: \[(.*) \| (.*)\])?", name).groups()
    term = term.replace("=", "", 1)
    return (f"{low}|{high}.{term}", -1) if low else (term, 1)
