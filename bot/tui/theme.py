"""Kyun's colours. None carries a meaning that words or position do not, so NO_COLOR loses nothing."""

from textual.theme import Theme

ACCENT = "#f4a340"
READER = "#6cb6ff"
GOOD = "#5fd38d"
BAD = "#ff8577"
CAUTION = "#e8cd6d"
MUTED = "#9aa5b8"
FRAME = "#56627a"

THEME = Theme(
    name="kyun",
    primary=ACCENT,
    secondary=READER,
    accent=ACCENT,
    success=GOOD,
    error=BAD,
    warning=CAUTION,
    foreground="#e6e9ef",
    background="#12161f",
    surface="#1a2030",
    panel="#263048",
    variables={
        "border": ACCENT,
        "border-blurred": FRAME,
        "text-muted": MUTED,
        "scrollbar-background": "#12161f",
    },
)
