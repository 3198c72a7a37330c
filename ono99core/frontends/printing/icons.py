"""A line drawing for each icon of a card's face, since the page can load no icon font."""

_RING = "M3 12a9 9 0 1 0 18 0a9 9 0 1 0-18 0"
_FLAG = "M5 21V4h14l-3 4.5 3 4.5H5"
_TWO_CARDS = "M8 3h13v13H8zM4 7v13h13"
# SVG paths, on a square of 24.
_PATHS = {
    "add_circle": f"{_RING}M12 8v8M8 12h8",
    "ads_click": f"{_RING}M9 12a3 3 0 1 0 6 0a3 3 0 1 0-6 0",
    "alt_route": "M12 21v-8L5 5m7 8 7-8M5 10V5h5m4 0h5v5",
    "bolt": "M14 2 5 14h6l-1 8 9-12h-6z",
    "calculate": "M3 7h8M7 3v8m7-4h7M4 14l6 6m0-6-6 6m10-5h7m-7 4h7",
    "dangerous": "M8 3h8l5 5v8l-5 5H8l-5-5V8zm1 6 6 6m0-6-6 6",
    "emoji_events": "M7 3h10v6a5 5 0 0 1-10 0zM7 5H3q0 6 4 6m10-6h4q0 6-4 6m-5 3v6m-4 1h8",
    "filter_none": _TWO_CARDS,
    "flag": _FLAG,
    "library_add": f"{_TWO_CARDS}M14.5 6.5v6m-3-3h6",
    "logout": "M11 4H4v16h7m-1-8h11m-4-4 4 4-4 4",
    "pause": "M8 5v14m8-14v14",
    "post_add": "M5 3h14v18H5zm7 5v8m-4-4h8",
    "remove_circle": f"{_RING}M8 12h8",
    "replay": "M12 6a7 7 0 1 1-7 7m7-7H8m3-4L7 6l4 4",
    "skip_next": "M5 5v14l10-7zm14 0v14",
    "sports_score": f"{_FLAG}M11 4v9",
    "star": "m12 3 2.8 5.9 6.2.8-4.6 4.4 1.2 6.4-5.6-3.2-5.6 3.2 1.2-6.4L3 9.7l6.2-.8z",
    "swap_horiz": "M4 8h16m-4-4 4 4-4 4m4 4H4m4-4-4 4 4 4",
    "sync": "M4 11a8 8 0 0 1 15-3m0-5v5h-5m6 5a8 8 0 0 1-15 3m0 5v-5h5",
}


def icon_svg(name: str) -> str:
    return f'<svg viewBox="0 0 24 24"><path d="{_PATHS[name]}"/></svg>'
