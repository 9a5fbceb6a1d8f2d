"""Which tags hold numbers, dates and the like. Filters and tables both go by this."""

import re

_SCALES = {
    r".*(Elo|Rating|FideId)|(white|black)_(elo|rating)": "rating",
    r".*RatingDiff|PlyCount": "number",
    r".*Date": "date",
    r"ECO": "eco",
    r"UTCTime": "time_of_day",
    r"TimeControl": "control",
}
PERIOD_PARTS = {"base": "base", "increment": "increment", "moves": "period_moves"}


def scale_of(tag: str) -> str:
    """The name under which `tag_values` reads it; it reads a control part by part."""
    return next((scale for names, scale in _SCALES.items() if re.fullmatch(names, tag)), "text")
