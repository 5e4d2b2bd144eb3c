"""Made-up names, numbers and notes, and a made-up clinic, for the studies in this folder."""

import numpy as np
import pandas as pd

COMPLAINTS = (
    "chest pain", "low mood", "a dry cough", "poor sleep", "back pain", "dizziness", "a rash", "weight loss",
    "headaches", "a swollen knee", "heartburn", "blurred vision", "night sweats", "palpitations",
)  # fmt: skip
PLANS = ("Review in a month", "Bloods taken", "Referred", "No change", "Dose raised", "Scan booked")


def vocabulary(size: int, syllables: int, seed: int) -> np.ndarray:
    """The same words in every table, as a library of fake names has."""
    random = np.random.default_rng(seed)
    sounds = np.array([first + second for first in "bdfghklmnprstvz" for second in "aeiou"])
    return np.array(["".join(word).title() for word in random.choice(sounds, (size, syllables))])


FIRST_NAMES = vocabulary(700, 3, 1)
LAST_NAMES = vocabulary(5000, 4, 2)


def common_first(words: np.ndarray, rows: int, random: np.random.Generator) -> np.ndarray:
    """By Zipf's law, so that some people are namesakes."""
    weights = 1 / (np.arange(len(words)) + 10)
    return random.choice(words, rows, p=weights / weights.sum())


def personal_details(rows: int, random: np.random.Generator) -> pd.DataFrame:
    first, last = common_first(FIRST_NAMES, rows, random), common_first(LAST_NAMES, rows, random)
    details = pd.DataFrame(
        {"patient_id": (1_000_000 + random.choice(9_000_000, rows, replace=False)).astype(str)}
    )
    details["full_name"] = [f"{a} {b}" for a, b in zip(first, last, strict=True)]
    details["phone"] = [
        f"{n // 10**7}-{n // 10**4 % 1000:03}-{n % 10**4:04}"
        for n in random.integers(2 * 10**9, 10**10, rows).tolist()
    ]
    details["email"] = [
        f"{a}.{b}{random.integers(100)}@example.org".lower() for a, b in zip(first, last, strict=True)
    ]
    details["note"] = [
        f"Seen on day {random.integers(1, 400)} with {first_sign} and {second_sign}. "
        f"Lives with {relative}, weighs {random.integers(45, 120)} kg. {random.choice(PLANS)}."
        for relative, (first_sign, second_sign) in zip(
            common_first(FIRST_NAMES, rows, random), random.choice(COMPLAINTS, (rows, 2)), strict=True
        )
    ]
    return details


def clinic(rows: int, random: np.random.Generator) -> pd.DataFrame:
    """A table of text cells, as `read_as_text` gives, for runs without the public data."""
    age = random.integers(18, 90, rows)
    height = random.normal(170, 9, rows)
    weight = 26 * random.lognormal(0, 0.15, rows) * (height / 100) ** 2
    return pd.DataFrame(
        {
            "age": age,
            "sex": random.choice(["f", "m"], rows),
            "ward": random.choice(["north", "south", "east", "west"], rows, p=[0.4, 0.3, 0.2, 0.1]),
            "height": height.round(1),
            "weight": weight.round(1),
            "systolic": (100 + 0.4 * age + random.normal(0, 13, rows)).round().astype(int),
            "cholesterol": random.normal(5.2, 0.9, rows).round(2),
            "cost": random.lognormal(7, 0.8, rows).round(2),
        }
    ).astype(str)
