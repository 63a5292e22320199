"""A level, and the scenes that it leads to."""

from look import NIGHT, SHADE, caption
from pyglet.graphics import Group
from pyglet.image import AbstractImage
from pyglet.image.animation import Animation
from pyglet.math import Mat4, Vec2, Vec3
from pyglet.shapes import Rectangle
from pyglet.sprite import Sprite
from state import LEVELS, Progress, open_progress
from world import World

from scenekit import AppScene, action
from scenekit.transitions import Fade, Iris, Letterbox, presets
from scenekit.ui import Button, Confirm, Menu, Options, Row

TILE = 32


class Level(AppScene):
    clear_color = NIGHT
    fixed_step = 1 / 120

    def __init__(self, slot: str, number: int, *, intro: bool = True) -> None:
        self.slot, self.number, self.intro = slot, number, intro

    async def load(self) -> None:
        self.progress = await open_progress(self, self.slot)
        self.world = World(await self.assets.text(f"{self.number + 1}.txt"))
        stills = ("hedge", "grass", "door", "door_lit", "glow")
        images = await self.assets.images((f"{name}.png" for name in stills), nearest=True)
        self.art: dict[str, AbstractImage | Animation] = dict(zip(stills, images, strict=True))
        for name in ("worm", "moth", "spark"):
            self.art[name] = await self.assets.animation(f"{name}.png", nearest=True)
        self.theme = await self.assets.music("music.wav")
        self.pickup = await self.assets.sound("pickup.wav")
        self.caught = await self.assets.sound("caught.wav")

    async def enter(self) -> None:
        world = self.world
        self.progress.level = self.number
        self.ground = [
            self.sprite("hedge" if mark == "#" else "grass", Vec2(*tile), 0)
            for tile, mark in world.tiles.items()
        ]
        self.door = self.sprite("door", world.door, 1)
        self.sparks = {tile: self.sprite("spark", Vec2(*tile), 1) for tile in world.sparks}
        self.glow, self.hero = (
            self.sprite("glow", world.hero, 2),
            self.sprite("worm", world.hero, 3),
        )
        self.moths = [self.sprite("moth", moth.at(0), 4) for moth in world.moths]
        self.strip = Rectangle(0, 324, 640, 36, SHADE, batch=self.screen)
        self.hud = caption(self, "", 336, 12)
        self.camera = world.door if self.intro else world.hero
        self.audio.music(self.theme)
        if self.intro:
            self.app.push(Intro(self))  # It is queued, and so it follows the transition.

    def sprite(self, name: str, at: Vec2, layer: int) -> Sprite:
        sprite = Sprite(self.art[name], batch=self.batch, group=Group(layer))
        sprite.scale = 2
        place(sprite, at)
        return sprite

    def update(self, dt: float) -> None:
        world, axis = self.world, self.input.axis
        heading = Vec2(axis("right") - axis("left"), axis("up") - axis("down"))
        heading /= max(1, heading.length())
        world.advance(dt, heading)
        self.progress.seconds += dt
        self.camera = self.camera.lerp(world.hero, 6 * dt)
        if (tile := world.take_spark()) is not None:
            self.audio.play(self.pickup)
            self.clock.tween(self.sparks[tile], 0.4, "out_cubic", opacity=0, y=(tile[1] + 1) * TILE)
            self.door.image = self.art["door" if world.sparks else "door_lit"]
        if world.is_caught:
            self.app.audio.play(self.caught)  # The level's own sounds are about to pause.
            self.progress.catches += 1
            self.app.push(Caught(self), transition=presets.DEATH)
        elif world.is_won and self.number + 1 < len(LEVELS):
            closing = Iris(duration=1.2, center=(world.hero + 0.5) * TILE - self.corner())
            self.app.replace(Level(self.slot, self.number + 1), transition=closing)
        elif world.is_won:
            self.app.replace(Victory(self.progress), transition=presets.DREAM)

    def corner(self) -> Vec2:
        """The bottom left of what the camera shows, in pixels."""
        x, y = (self.camera + 0.5) * TILE - (320, 162)
        right, top = self.world.width * TILE - 640, self.world.height * TILE - 324
        return Vec2(round(max(0, min(x, right))), round(max(0, min(y, top))))

    def draw(self) -> None:
        world = self.world
        for sprite in (self.hero, self.glow):
            place(sprite, world.hero)
        for sprite, moth in zip(self.moths, world.moths, strict=True):
            place(sprite, moth.at(world.time))
        goal = f"Sparks left: {len(world.sparks)}" if world.sparks else "The door is open"
        self.hud.text = (
            f"{LEVELS[self.number]}      {goal}      {clock_face(self.progress.seconds)}"
        )
        super().draw()

    @property
    def view(self) -> Mat4:
        return Mat4.from_translation(Vec3(*-self.corner(), 0))

    @action("dash")
    def dash(self) -> None:
        self.world.dash()

    @action("back")
    @action("pause")
    def pause(self) -> None:
        self.app.push(Pause(self))

    def on_deactivate(self) -> None:
        self.pause()

    def restart(self) -> None:
        self.app.replace(Level(self.slot, self.number, intro=False), self, transition=Fade())

    def leave(self) -> None:
        self.app.pop_to(self.app.scenes.scenes()[0], transition=Fade())


def place(sprite: Sprite, at: Vec2) -> None:
    x, y = (at + 0.5) * TILE - sprite.width / 2
    sprite.position = round(x), round(y), 0


def clock_face(seconds: float) -> str:
    return f"{int(seconds) // 60}:{int(seconds) % 60:02}"


class Intro(AppScene):
    """A cut scene over the level, which stands still beneath it."""

    is_overlay = True

    def __init__(self, level: Level) -> None:
        self.level = level

    async def enter(self) -> None:
        self.start_task(self.play)

    async def play(self) -> None:
        bars = Letterbox(self)
        await bars.show()
        line = caption(self, "The door opens for a glowworm who has every spark.", 16, 13)
        await self.clock.sleep(1.2)
        await self.clock.tween(self.level, 1.4, "in_out_sine", camera=self.level.world.hero)
        line.text = "Mind the moths."
        await self.clock.sleep(0.8)
        line.text = ""
        await bars.hide()
        self.dismiss()

    @action("accept")
    @action("back")
    def skip(self) -> None:
        self.dismiss()


class Pause(Menu[None]):
    title = "Paused"
    is_overlay = True

    def __init__(self, level: Level) -> None:
        self.level = level

    async def enter(self) -> None:
        self.audio.duck(0.4)

    def rows(self) -> list[Row]:
        return [
            Button("Resume", self.dismiss),
            Button("Restart level", self.level.restart),
            Button("Options", lambda: self.app.push(Options())),
            Button("Quit to title", self.leave),
        ]

    async def leave(self) -> None:
        if await self.app.ask(Confirm("Leave this level?"), default=False):
            self.level.leave()

    @action("pause")
    def unpause(self) -> None:
        self.dismiss()


class Caught(Menu[None]):
    title = "A moth got you"
    is_overlay = True
    clear_color = (40, 0, 0, 170)

    def __init__(self, level: Level) -> None:
        self.level = level

    def rows(self) -> list[Row]:
        return [Button("Try again", self.level.restart), Button("Quit to title", self.level.leave)]

    def back(self) -> None:
        self.level.leave()


class Victory(Menu[None]):
    title = "Home before dawn"

    def __init__(self, progress: Progress) -> None:
        self.progress = progress

    async def enter(self) -> None:
        self.note = f"Time {clock_face(self.progress.seconds)}      Caught {self.progress.catches}"

    def rows(self) -> list[Row]:
        return [Button("Back to title", self.dismiss)]
