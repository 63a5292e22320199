"""The ports of a back end. Textures, batches and matrices pass through them as opaque values."""

from __future__ import annotations

import random
import time
from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeAlias, TypeVar

from scenekit._backend.sketch import Sketch
from scenekit._backend.tiles import Grid, Prop
from scenekit._backend.viewport import Area, Size, Viewport
from scenekit._base.color import Color
from scenekit._base.images import Pixels

if TYPE_CHECKING:
    from PIL.Image import Image

    from scenekit._base.fonts import FontFile
    from scenekit._base.sounds import SoundFile

T = TypeVar("T")
Send: TypeAlias = Callable[..., bool | None]
"""Takes an event's name and arguments, and for a key `key=`. It says whether it was consumed."""
Guard: TypeAlias = Callable[..., object]
"""Takes a name for messages, a function and its arguments. It reports an error, and goes on."""
GetBatch: TypeAlias = Callable[[], Any]
"""A function, since a batch cannot be made where there is no OpenGL."""
Steps: TypeAlias = Generator[Callable[[], object] | None, None, T]
"""Work in short pieces. If it yields a function, it goes on once a thread has called that."""


class Quit(NamedTuple):
    """Ends every app of the process."""

    soon: Callable[[], object]  # Safe in a signal handler.
    now: Callable[[], object]  # From `pump`. It returns once they have saved.


class Output(Protocol):
    """One sound on the sound device."""

    def play(self, gain: float) -> None:
        """Start, go on, or only change the gain."""

    def pause(self) -> None: ...

    def close(self) -> None: ...


class Platform(Protocol):
    """The window, its events and the frames."""

    window: Any
    fullscreen: bool

    def measure(self) -> tuple[Size, Size]:
        """The window's size, in points and in pixels."""

    def connect(self, send: Send, gamepads: object, undo: ExitStack) -> None:
        """Send input and `on_close` until `undo` closes. `gamepads` is the coordinator's option."""

    def start(self, draw: Callable[[], None], quit_all: Quit, undo: ExitStack) -> None:
        """Take over the frames until `undo` closes."""

    def pump(self) -> None:
        """Dispatch the events that have arrived."""

    def while_stalled(self, frame: Callable[[bool], None], undo: ExitStack) -> None:
        """Call `frame` while the system keeps the thread to itself, as it does for a resize.

        Its argument says whether that is within `pump`, and not within the game's own code.
        """

    def present(self, dt: float, guard: Guard) -> None:
        """Draw and show a frame."""

    def has_ended(self) -> bool:
        """Whether the game has ended the platform's loop, or closed the window."""

    def animation(self, frames: Sequence[tuple[Any, float]], *, loop: bool) -> Any: ...

    def sound_type(self, *, streamed: bool) -> Callable[[SoundFile], Any]:
        """What makes a sound of a file. That may be called on any thread."""

    def output(self, sound: Any, *, loop: bool, pitch: float) -> Output: ...


class Picture(Protocol):
    """An image on the GPU that a frame is copied to, or drawn into."""

    @property
    def texture(self) -> Any: ...

    def read(self) -> Image: ...


class Pass(Protocol):
    """A fragment shader over the whole of an area, drawn as part of a batch."""

    values: dict[str, Any]  # The uniforms, textures included.
    sharp: tuple[str, ...]  # The textures that are read pixel for pixel.
    visible: bool


class Step(NamedTuple):
    """One pass of a filter: a fragment shader that reads `sk_picture`, the last step's result."""

    fragment: str
    name: str  # For compile errors.
    values: Mapping[str, Any]
    shrink: int = 1  # Its result is this many times smaller than the area, along each side.
    sharp: bool = False  # Whether it reads the nearest pixel, which is faster than a mix of four.


class Canvas(Protocol):
    """The window or a picture, while it is being drawn. An area is the same on any canvas.

    A call that is given no picture to draw `into` takes one, which goes back to the renderer later.
    """

    def clear(self, viewport: Viewport, color: Color | None) -> None:
        """Fill the scenes' area with `color`, or the window's own, and any bars with black."""

    def wipe(self, area: Area, color: Color | None) -> None:
        """Clear the depth and stencil of `area`, and fill it if there is a `color`."""

    def tint(self, area: Area, color: Color) -> None: ...

    def draw_world(self, area: Area, view: Any, draw: Callable[[], object]) -> None:
        """Call `draw` with the camera `view` on `area`, whatever was drawn before."""

    def draw_flat(self, area: Area, batch: Any) -> None:
        """Draw with no camera, in front of any depth that a scene has left."""

    def capture(self, area: Area, into: Picture | None = None) -> Picture:
        """Copy what has been drawn in `area`."""

    def paint(
        self,
        area: Area,
        paint: Paint,
        into: Picture | None = None,
        *,
        opaque: bool,
        smooth: bool = True,
    ) -> Picture:
        """Have `paint` draw `area` in a picture, which starts transparent unless it is `opaque`.

        With `smooth`, it is multisampled if this canvas is.
        """

    def filter(
        self, area: Area, picture: Picture, steps: Sequence[Step], into: Picture | None = None
    ) -> Picture:
        """A picture of what `steps` make of `picture`."""

    def show(
        self,
        area: Area,
        picture: Picture,
        steps: Sequence[Step] = (),
        *,
        opacity: float = 1.0,
        replace: bool = False,
    ) -> None:
        """Draw `picture` over `area`, through `steps`. With `replace`, nothing shows through it."""


Paint: TypeAlias = Callable[[Canvas], None]


class Easel(Protocol):
    """Draws a sketch on each frame, and keeps whatever has not changed since the last."""

    def measure(self, text: str, font: str | None, size: int) -> float:
        """The width of one line."""

    def draw(self, sketch: Sketch, scale: tuple[float, float]) -> None:
        """`scale` is the size of a scene pixel."""

    def close(self) -> None: ...


class TextureStore(Protocol):
    """The images that a game has loaded."""

    def add(self, pixels: Pixels, *, shared: bool) -> Steps[Any]:
        """It uses `pixels` up. With `shared`, a small image goes into a texture beside others."""

    def release(self, images: Sequence[Any], error: Callable[[], Exception]) -> None:
        """Leave these to `sweep`. Using one that it has freed raises `error()`."""

    def sweep(self) -> None:
        """Free each image that has been released, unless a sprite still shows it."""


class Renderer(Protocol):
    has_gl: bool

    def activate(self) -> None:
        """Make its context the current one."""

    def draw(self, viewport: Viewport, paint: Paint) -> None:
        """Call `paint` with the window, unless there is none to draw on."""

    def take_picture(self, area: Area, *, opaque: bool) -> Picture | None: ...

    def give_back(self, picture: Picture | None) -> None: ...

    def take_cold(self) -> bool:
        """Whether a shader is new since the last call. Drivers finish it at its first draw."""

    def add_pass(self, batch: GetBatch, fragment: str, name: str) -> Pass:
        """`name` is for compile errors."""

    def prepare(self, step: Step) -> None:
        """Compile it now, so that an error comes from the call that caused it."""

    def add_box(self, batch: GetBatch, order: int, color: Color) -> Any:
        """A rectangle with pyglet's attributes, as are the next two."""

    def add_disc(self, batch: GetBatch, x: float, y: float, radius: float, color: Color) -> Any: ...

    def add_label(self, batch: GetBatch, order: int, **style: Any) -> Any: ...

    def add_grid(self, batch: Any, order: int, grid: Grid) -> None: ...

    def add_props(self, batch: Any, order: int, props: Sequence[Prop]) -> Sequence[Any]:
        """A sprite for each, and they are drawn in that order."""

    def make_easel(self) -> Easel: ...

    def max_side(self) -> int: ...

    def make_store(self) -> TextureStore: ...

    def upload(self, pixels: Pixels) -> Any:
        """A whole texture, for a shader."""

    def free(self, texture: Any) -> None: ...

    def install_font(self, font: FontFile) -> None: ...

    def close(self) -> None: ...


class Timing:
    """Everything that depends on chance, or on how fast the machine is."""

    works_between_frames = True

    def now(self) -> float:
        return time.perf_counter()

    def make_random(self) -> random.Random:
        return random.Random()

    def share(self, seconds: float, budget: float) -> float:
        """How much of a frame's budget to charge for a piece of work that took `seconds`."""
        return seconds / budget


class Backend(NamedTuple):
    platform: Platform
    renderer: Renderer
    timing: Timing
