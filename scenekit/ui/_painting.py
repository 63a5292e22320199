"""The default look of a menu."""

from __future__ import annotations

from scenekit._base.color import Color, rgba
from scenekit.ui._arranging import LINE, small_size
from scenekit.ui._layout import Layout, RowLayout
from scenekit.ui._pen import Box, Pen
from scenekit.ui._rows import Button, Choice, Slider, Toggle


def paint_panel(pen: Pen, layout: Layout) -> None:
    theme, em = pen.theme, pen.text_size
    radius = theme.roundness * em
    pen.box(layout.panel, theme.panel, radius=1.5 * radius)
    pen.box(layout.panel, theme.border, radius=1.5 * radius, border=em / 16)
    for lines, color in ((layout.title, theme.text), (layout.note, theme.dim_text)):
        for text, box, size in lines:
            pen.text(text, box, color, size=size, align="center")
    for part, color in ((layout.scroll_track, theme.border), (layout.scroll_thumb, theme.dim_text)):
        if part:
            pen.box(part.inset(em * 0.35, 0), color, radius=radius)


def paint_row(pen: Pen, shown: RowLayout) -> None:
    theme, em, row = pen.theme, pen.text_size, shown.row
    ink, faint, fill, track = theme.text, theme.dim_text, theme.accent, theme.border
    if not row.enabled:
        ink = faint = fill = _faded(theme.dim_text, 0.75)
    elif shown.is_selected:
        ink = faint = fill = theme.selected_text
        track = _faded(ink, 0.28)
    if shown.is_selected:
        outline = 0 if row.enabled else em / 12
        pen.box(shown.box, theme.accent, radius=theme.roundness * em, border=outline)
    if row.image is not None:
        pen.image(row.image, shown.image)
    elif row.detail:  # The place of a thumbnail, if other rows have one.
        pen.box(shown.image, track, radius=theme.roundness * em / 2, border=em / 16)

    label, value = shown.label, shown.value
    if row.detail:
        half, beneath = LINE * em / 2, label
        if isinstance(row, Button):  # Its value is beside the label, and leaves a whole line.
            beneath = label._replace(width=value.right - label.x)
            value = value._replace(y=value.y + half * 0.85)
        pen.text(row.detail, beneath._replace(y=label.y - half), faint, size=small_size(pen))
        label = label._replace(y=label.y + half * 0.85)
    if label.width:
        pen.text(row.label, label, ink)
    else:
        pen.text(row.label, shown.box.inset(em / 2, 0), ink, align="center")

    if isinstance(row, Choice):
        pen.text("<", shown.control, faint)
        pen.text(row.text, shown.control.inset(em, 0), ink, align="center")
        pen.text(">", shown.control, faint, align="right")
    else:
        text = theme.translate(row.text) if isinstance(row, Toggle) else row.text
        pen.text(text, value, faint, size=small_size(pen) if row.detail else em, align="right")
    if isinstance(row, Slider):
        _slider(pen, shown.control, row.fraction, fill, track)
    elif isinstance(row, Toggle):
        behind = theme.accent if shown.is_selected and row.enabled else theme.panel
        _switch(pen, shown.control, *((1, fill, behind) if row.value else (0, track, faint)))


def _slider(pen: Pen, box: Box, fraction: float, fill: Color, track: Color) -> None:
    em, radius = pen.text_size, pen.theme.roundness * pen.text_size * 2
    rail = box.inset(0, box.height / 2 - em * 0.14)
    pen.box(rail, track, radius=radius)
    pen.box(rail._replace(width=rail.width * fraction), fill, radius=radius)
    pen.box(_square(box.x + box.width * fraction, box.center[1], em * 0.75), fill, radius=radius)


def _switch(pen: Pen, box: Box, side: int, color: Color, knob: Color) -> None:
    em, radius = pen.text_size, pen.theme.roundness * pen.text_size * 2
    pen.box(box.inset(0, (box.height - em) / 2), color, radius=radius)
    pen.box(_square(box.x + em * (0.5 + side), box.center[1], em * 0.75), knob, radius=radius)


def _square(x: float, y: float, side: float) -> Box:
    return Box(x - side / 2, y - side / 2, side, side)


def _faded(color: Color, opacity: float) -> Color:
    *parts, alpha = rgba(color)
    return *parts, round(alpha * opacity)
