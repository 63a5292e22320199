"""What the tests of menus share."""

from scenekit.ui import Button, Menu


class Listed(Menu):
    def __init__(self, *rows, **attributes):
        self.listed = list(rows)
        vars(self).update(attributes)

    def rows(self):
        return self.listed


def buttons(log, labels):
    return [Button(str(label), lambda label=label: log.append(label)) for label in labels]


def in_view(menu):
    return [shown.row.label for shown in menu.get_layout().rows]


def place_of(menu, label):
    return next(shown for shown in menu.get_layout().rows if shown.row.label == label)


async def press(pilot, *keys):
    for key in keys:
        await pilot.press(key)
        await pilot.step()
