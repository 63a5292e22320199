"""One map, and what happens on it. It is on a layer of the `Journey`."""

from typing import TYPE_CHECKING

from overlays import Dialogue, Shop
from pyglet.math import Vec2
from pyglet.sprite import Sprite
from story import GIFT

from scenekit import AppScene, MapObject, action
from scenekit.transitions import Flash, Iris

if TYPE_CHECKING:
    from journey import Journey

SPEED, SPEED_IN_BOOTS = 60, 90
LEASH = Vec2(280, 130)  # Two players stay on one screen.


class Area(AppScene):
    def __init__(self, key: str) -> None:
        self.key = key

    async def load(self) -> None:
        self.journey: Journey = self.layer.owner
        self.progress = self.journey.progress
        self.map = await self.assets.tilemap(f"{self.key}.tmx", nearest=True)
        self.art = await self.assets.sheet("heroes.json", nearest=True, anchor=(0.5, 0.2))
        self.tune = await self.assets.music(self.map.properties["music"])
        self.chime = await self.assets.sound("coin.ogg")

    async def enter(self) -> None:
        journey = self.journey
        if journey.area != self.key or not journey.heroes:
            arrival = self.map[f"from {journey.area}" if journey.heroes else "start"].center
            journey.area, journey.heroes = self.key, [arrival] * (len(journey.heroes) or 1)
        for coin in self.map.find("coin"):
            if coin.id in self.progress.found:
                self.map.remove(coin)
        self.map.show(self.batch)
        self.sprites = [
            Sprite(self.art[f"{n} down"], batch=self.batch, group=self.map.group("things"))
            for n in (0, 1)
        ]
        self.poses = ["down", "down"]
        self.audio.music(self.tune)

    def update(self, dt: float) -> None:
        heroes = self.journey.heroes
        speed = SPEED_IN_BOOTS if "Boots" in self.progress.bag else SPEED
        for n in range(len(heroes)):
            heading = (self.input.player(n) if heroes[1:] else self.input).vector("walk")
            for step in (
                Vec2(heading.x, 0),
                Vec2(0, heading.y),
            ):  # One at a time, to slide along walls.
                if self.is_free(to := heroes[n] + step * speed * dt, heroes[n - 1]):
                    heroes[n] = to
            self.face(n, heading)
            for thing in self.map.objects:
                if thing.contains(*heroes[n]):
                    self.touch(thing)

    def is_free(self, at: Vec2, friend: Vec2) -> bool:
        apart = abs(at - friend)
        return (
            apart.x < LEASH.x
            and apart.y < LEASH.y
            and not self.map.properties_at(at.x - 4, at.y - 3, 8, 5).get("solid")
            and not any(person.contains(*at) for person in self.map.find("person"))
        )

    def face(self, n: int, heading: Vec2) -> None:
        pose = self.poses[n].removesuffix(" walk")
        if abs(heading.x) > abs(heading.y):
            pose = "right walk" if heading.x > 0 else "left walk"
        elif heading.y:
            pose = "up walk" if heading.y > 0 else "down walk"
        if pose != self.poses[n]:
            self.poses[n], self.sprites[n].image = pose, self.art[f"{n} {pose}"]

    def draw(self) -> None:
        heroes = self.journey.heroes
        for n, sprite in enumerate(self.sprites):
            sprite.visible = n < len(heroes)
            sprite.position = *round(heroes[n % len(heroes)]), 0
        for flame in self.map.find("flame"):
            flame.sprite.visible = self.progress.is_lit
        self.look_at(*round(heroes[0].lerp(heroes[-1], 0.5)), within=self.map.size)
        super().draw()

    def touch(self, thing: MapObject) -> None:
        if thing.kind == "coin":
            self.map.remove(thing)
            self.progress.found.add(thing.id)
            self.progress.coins += 1
            self.audio.play(self.chime)
        elif thing.kind == "gate":
            closing = Iris(duration=0.8, center=self.to_screen(*thing.center))
            self.layer.replace(Area(thing.name), transition=closing)

    @action("talk", player=0)
    async def talk(self) -> None:
        await self.talk_at(self.journey.heroes[0])

    @action("talk", player=1)
    async def join_or_talk(self) -> None:
        heroes = self.journey.heroes
        if heroes[1:]:
            await self.talk_at(heroes[1])
        else:
            heroes.append(heroes[0])
            self.journey.toast(
                f"Player 2 walks with {self.app.input.player(1).describe('walk')[-1]}"
            )

    async def talk_at(self, at: Vec2) -> None:
        near = [t for t in self.map.find("person") if t.contains(*at, margin=12)]
        match near and near[0].name:
            case "Keeper":
                await self.meet_keeper()
            case "Beacon":
                await self.try_beacon()
            case "Odile":
                self.app.push(Shop(self.journey.slot))
            case str(name):
                await self.app.ask(Dialogue(name, *near[0].properties["says"].split("\n")))

    async def meet_keeper(self) -> None:
        progress = self.progress
        if progress.has_met_keeper:
            await self.app.ask(Dialogue("Keeper", f"{progress.goal}, my friend."))
            return
        lines = (
            "The beacon has gone out, and the boats are still at sea.",
            "Odile sells lamp oil in town, at the east end of the road. It costs five coins.",
            "I have only these two. Travellers drop more in the heather.",
        )
        await self.app.ask(Dialogue("Keeper", *lines))
        progress.has_met_keeper = True
        progress.coins += GIFT
        self.journey.toast(f"The keeper gave you {GIFT} coins")

    async def try_beacon(self) -> None:
        if self.progress.is_lit:
            await self.app.ask(Dialogue("Beacon", "It will burn until morning."))
        elif "Lamp oil" not in self.progress.bag:
            await self.app.ask(Dialogue("Beacon", "The wick is dry."))
        else:
            async with self.layer.covered(Flash(duration=0.8)):
                self.progress.is_lit = True
            await self.app.ask(
                Dialogue("Keeper", "There! I can see the boats turning for home.", "The end.")
            )
