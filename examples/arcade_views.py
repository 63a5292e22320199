"""An arcade game whose views are on the stack: a blurred pause, and a question with a GUI.

Click the coins before they fade. Escape pauses. It needs the `arcade` extra.
"""

import random

import arcade
import arcade.gui

import scenekit.arcade
from scenekit.arcade import ViewScene, get_app, scene_of
from scenekit.filters import Blur
from scenekit.transitions import Iris

SIZE = (640, 360)


class Title(arcade.View):
    def on_draw(self) -> None:
        self.clear(arcade.color.DARK_SLATE_BLUE)
        self.text.draw()

    def on_show_view(self) -> None:
        self.text = arcade.Text("Click to play", *self.center, font_size=28, anchor_x="center")

    def on_mouse_press(self, x: int, y: int, button: int, modifiers: int) -> None:
        self.window.show_view(Level())


class Level(arcade.View):
    """Nothing here knows that it can be paused, apart from the one `push`."""

    def __init__(self) -> None:
        super().__init__(background_color=arcade.color.AMAZON)
        self.coins: arcade.SpriteList[arcade.Sprite] = arcade.SpriteList()
        self.chime = arcade.load_sound(":resources:sounds/coin1.wav")
        self.score, self.text = 0, arcade.Text("0", 16, 16, font_size=20)
        arcade.schedule(self.add_coin, 0.5)

    def add_coin(self, delta_time: float) -> None:
        x, y = (random.uniform(40, side - 40) for side in SIZE)
        self.coins.append(arcade.Sprite(":resources:images/items/coinGold.png", 0.7, x, y))

    def on_update(self, delta_time: float) -> None:
        for coin in list(self.coins):
            coin.alpha -= 1
            if not coin.alpha:
                coin.remove_from_sprite_lists()

    def on_draw(self) -> None:
        self.clear()
        self.coins.draw()
        self.text.draw()

    def on_mouse_press(self, x: int, y: int, button: int, modifiers: int) -> None:
        for coin in arcade.get_sprites_at_point((x, y), self.coins):
            coin.remove_from_sprite_lists()
            arcade.play_sound(self.chime)
            self.score += 1
            self.text.text = str(self.score)

    def on_key_press(self, symbol: int, modifiers: int) -> None:
        if symbol == arcade.key.ESCAPE:
            get_app().push(ViewScene(Pause()))


class Pause(arcade.gui.UIView):
    is_overlay = True
    clear_color = (0, 0, 0, 110)

    def __init__(self) -> None:
        super().__init__()
        column = arcade.gui.UIBoxLayout(space_between=12)
        resume, leave = (
            column.add(arcade.gui.UIFlatButton(text=text, width=180))
            for text in ("Resume", "Give up")
        )
        resume.set_handler("on_click", lambda event: scene_of(self).dismiss())
        leave.set_handler("on_click", lambda event: scene_of(self).start_task(self.give_up))
        self.add_widget(arcade.gui.UIAnchorLayout()).add(column)

    def on_show_view(self) -> None:
        super().on_show_view()
        scene_of(self).add_filter(Blur(), beneath=True)

    def on_key_press(self, symbol: int, modifiers: int) -> None:
        if symbol == arcade.key.ESCAPE:
            scene_of(self).dismiss()

    async def give_up(self) -> None:
        if await get_app().ask(ViewScene(Sure())):
            await get_app().reset(ViewScene(Title()), transition=Iris())


class Sure(arcade.gui.UIView):
    is_overlay = True

    def on_show_view(self) -> None:
        super().on_show_view()
        box = arcade.gui.UIMessageBox(
            width=320, height=160, message_text="Lose your coins?", buttons=("Yes", "No")
        )
        box.set_handler("on_action", lambda event: scene_of(self).dismiss(event.action == "Yes"))
        self.add_widget(box)


if __name__ == "__main__":
    scenekit.arcade.run(Title, transition=Iris(), caption="Coins", virtual_size=SIZE)
