"""Write a made-up survey, and record R's answers for it.

Usage: PYTHONPATH=tests python tests/regress/record_r.py
It needs R with the packages ordinal, sandwich and jsonlite.
"""

import json
from pathlib import Path

import numpy as np
import pandas as pd

from clm_peer import ask_r

SURVEY = Path(__file__).with_name("survey.csv")
ORDER = ["none", "mild", "moderate", "severe"]
EXTRAS = ["clinic", "cases", "weight", "coastal"]
DESIGNS = {
    "plain": {},
    "reference": {"reference": {"region": "south", "smoker": "yes"}},
    "counts": {"counts": "cases"},
    "relaxed": {"relax": ["smoker", "region"]},
    "relaxed-number": {"relax": ["age"]},
    "groups": {"group": "clinic"},
    "weights": {"weights": "weight"},
    "groups-and-weights": {"group": "clinic", "weights": "weight"},
}


def survey(n_rows=360):
    random = np.random.default_rng(1)
    clinic = np.arange(n_rows) // 6
    age = random.integers(20, 80, n_rows)
    smoker = random.choice(["no", "yes"], n_rows)
    region = random.choice(["east", "north", "south"], 60)[clinic]
    noise = random.logistic(size=n_rows) * np.where(smoker == "yes", 1.6, 1)
    score = 0.03 * age + 0.7 * (smoker == "yes") - 0.6 * (region == "north") + noise
    return pd.DataFrame(
        {
            "clinic": clinic,
            "coastal": np.where(region == "east", "no", "yes"),
            "region": region,
            "age": np.where(random.random(n_rows) < 0.03, np.nan, age),
            "smoker": smoker,
            "cases": random.integers(0, 5, n_rows),
            "weight": random.uniform(200, 2000, n_rows).round(),
            "pain": np.take(
                ORDER, np.digitize(score + random.normal(size=60)[clinic], [0, 1.5, 3])
            ),
        }
    )


def requests():
    for link in ("logit", "probit", "cloglog"):
        common = {"target": "pain", "order": ORDER, "link": link}
        for name, design in DESIGNS.items():
            unused = [each for each in EXTRAS if each not in design.values()]
            yield f"{link}-{name}", common | design | {"ignore": unused}
        yield f"{link}-redundant", common | {"ignore": EXTRAS[:-1]}


def main():
    survey().to_csv(SURVEY, index=False)
    lines = []
    for name, request in requests():
        answer = ask_r(SURVEY, request)
        del answer["seconds"], answer["test_seconds"]
        lines.append(json.dumps({"name": name, "request": request, "answer": answer}) + "\n")
    SURVEY.with_name("r_answers.jsonl").write_text("".join(lines))


if __name__ == "__main__":
    main()
