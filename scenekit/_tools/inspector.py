"""A panel that shows what the app is doing."""

from __future__ import annotations

import collections
from contextlib import ExitStack

from scenekit._app.coordinator import SceneCoordinator, core_of
from scenekit._input.context import InputContext
from scenekit._tools.snapshot import Snapshot, snapshot

BARS = 120
MAX_ROWS = 8  # Of scenes, and of assets.
REFRESH_FRAMES = 15  # Laying text out takes milliseconds.
_GOOD, _LATE = (110, 220, 140), (255, 110, 90)


class Inspector:
    """Shows `snapshot(app)` and a graph of frame times on the overlay layer. `key` toggles it."""

    def __init__(self, app: SceneCoordinator, *, key: str = "f3", visible: bool = True) -> None:
        self.frame_times: collections.deque[float] = collections.deque(maxlen=BARS)
        """Real seconds between the latest frames, while it is visible."""
        self.text = ""
        """What the panel says."""
        self._app, self._core = app, core_of(app)
        self._shown: ExitStack | None = None
        context = InputContext({"inspector": key})
        context.on("inspector", self.toggle)
        self._key = app.input.push(context)
        self._core.defer(self.close)
        if visible:
            self.toggle()

    def toggle(self) -> None:
        """Show or hide the panel. Hidden, it does no work at all."""
        if self._shown is not None:
            self._shown.close()
            self._shown = None
            return
        self._shown = ExitStack()
        self._frames, self._last = 0, self._core.backend.timing.now()
        self._shown.enter_context(self._core.frames.observers.add(self._update))
        self._build(self._shown)

    def close(self) -> None:
        """Remove the panel and its key."""
        self._key.dispose()
        if self._shown is not None:
            self.toggle()

    def _build(self, undo: ExitStack) -> None:
        renderer = self._core.backend.renderer

        def batch() -> object:
            return self._app.layers.overlay

        self._panel = renderer.add_box(batch, 10_000, (10, 12, 20, 215))
        self._bars = [renderer.add_box(batch, 10_001, _GOOD) for _ in range(BARS)]
        for n, bar in enumerate(self._bars):
            bar.x, bar.width = 6 + 2 * n, 2
        self._label = renderer.add_label(
            batch, 10_001, x=6, anchor_y="top", multiline=True, width=380, font_size=9
        )
        for drawn in (self._panel, *self._bars, self._label):
            undo.callback(drawn.delete)

    def _update(self) -> None:
        now = self._core.backend.timing.now()
        spent, self._last = now - self._last, now
        self.frame_times.append(spent)
        if self._frames % REFRESH_FRAMES == 0:
            self.text = _describe(snapshot(self._app), max(self.frame_times))
        self._paint(self.frame_times[-1])
        self._frames += 1

    def _paint(self, spent: float) -> None:
        top, label = self._app.size[1], self._label
        if label.text != self.text or label.y != top - 6:
            label.text, label.y = self.text, top - 6
            height = label.content_height + 58
            self._panel.y, self._panel.height = top - height, height
            self._panel.width = max(label.content_width, 2 * BARS) + 12
            for bar in self._bars:
                bar.y = top - height + 6
        # The newest bar overwrites the oldest, so that one bar changes and not all.
        bar = self._bars[self._frames % BARS]
        bar.height, bar.color = min(40, spent * 1000), _GOOD if spent < 0.02 else _LATE


def _describe(facts: Snapshot, worst_frame: float) -> str:
    lines = [f"{facts.state}, {len(facts.scenes)} scenes, worst frame {worst_frame * 1000:.1f} ms"]
    for scene in facts.scenes[: -MAX_ROWS - 1 : -1]:
        status = "input" if scene.has_input else "running" if scene.running else scene.status
        tasks = f", tasks: {', '.join(scene.tasks[:MAX_ROWS])}" if scene.tasks else ""
        layer = "" if scene.layer == "main" else f" on {scene.layer}"
        lines.append(f"  {scene.name}{layer}: {status}, {scene.timers} timers{tasks}")
    if facts.operations:
        lines.append(f"{', then '.join(facts.operations)}, waiting in {facts.waiting_in}")
    lines.append(f"input: {', '.join(facts.input_contexts)}; {facts.timers} app timers")
    lines.append(f"{len(facts.assets)} assets, {sum(a.memory for a in facts.assets) / 1e6:.1f} MB")
    for asset in sorted(facts.assets, key=lambda asset: -asset.memory)[:MAX_ROWS]:
        lines.append(f"  {asset.path}: {asset.memory / 1e3:.0f} kB, {', '.join(asset.holders)}")
    return "\n".join(lines)
