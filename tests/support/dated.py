"""Seeded tables of dates and times, and the same tables as a spreadsheet holds them."""

import datetime
import random

from openpyxl.utils.datetime import to_excel

CLOCK = (datetime.date, datetime.time, datetime.timedelta)
HEADER = ["Hired", "Arrives", "Seen", "Team", "Stays"]


def dated_rows(seed, records, missing=0.0):
    """Few different values, so that means, medians and midpoints often fall on one."""
    rng = random.Random(seed)
    rows = [HEADER]
    for _ in range(records):
        day, minutes, step = rng.randrange(9), rng.randrange(7) * 20, rng.randrange(6)
        values = [
            datetime.date(2023, 12, 20) + datetime.timedelta(3 * day),
            datetime.time(*divmod(100 + seed % 3 * 400 + minutes, 60)),
            datetime.datetime(2024, 2, 28, 22, 40, seed % 2 * 7) + datetime.timedelta(minutes=40 * step),
        ]
        stays = (day < 4) + (minutes < 70) + (step % 3 == 0) + rng.random() > 2
        values = ["" if rng.random() < missing else value for value in values]
        rows.append([*values, rng.choice("AB"), "yes" if stays else "no"])
    return rows


def in_days(rows):
    return [[to_excel(value) if isinstance(value, CLOCK) else value for value in row] for row in rows]


def days_of(text):
    """Of a threshold as xltree shows it."""
    return to_excel((datetime.datetime if "-" in text else datetime.time).fromisoformat(text))
