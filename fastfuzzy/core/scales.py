"""The names of the scalings, and their wording."""

from .report import Text

SCALES = {
    "range": "(x − min) / (max − min)",
    "zscore": "(x − mean) / s",
    "max": "x / max |x|",
    "none": "x",
}


def described(scale: str) -> Text:
    """Say how the data was scaled."""
    formula = SCALES[scale]
    if scale == "none":
        return Text("Columns were not scaled.", "各列未作标准化。")
    return Text(f"Columns were scaled by {formula}.", f"各列按 {formula} 标准化。")
