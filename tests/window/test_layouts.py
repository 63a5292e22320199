"""Keys pressed by their place on the keyboard, in a real window, under five layouts."""

import ast
import itertools
import subprocess

import pytest
from helpers import needs_x11

pytestmark = needs_x11

# X11's key codes, named after a US keyboard.
ONE, TWO, TAB, Q, W, E, Y, CTRL, A, S, GRAVE = 10, 11, 23, 24, 25, 26, 29, 37, 38, 39, 49
SHIFT, Z, PERIOD, SLASH, ALT, CAPS, F1, F2 = 50, 52, 60, 61, 64, 66, 67, 68
MINUS, M, NUM_LOCK, NUM_6, ALT_GR = 20, 58, 77, 85, 108


class Keyboard:
    def __init__(self, game):
        self.game = game

    def use(self, layout):
        subprocess.run(["setxkbmap", layout], env=self.game.env, check=True)

    def send(self, *codes):
        """A positive code goes down, and a negative one comes up."""
        steps = (("keydown" if code > 0 else "keyup", f"{abs(code):02}") for code in codes)
        self.game.xdo(*itertools.chain(*steps))

    def play(self, *codes):
        self.send(*codes, F1, -F1)
        return ast.literal_eval(self.game.until("reported")[-1])

    def chord(self, *codes):
        return self.play(*codes, *(-code for code in reversed(codes)))

    def capture(self, *codes):
        self.send(F2, -F2)
        self.game.until("capturing")
        self.send(*codes, *(-code for code in reversed(codes)))
        return self.game.until("captured")[-1]


@pytest.fixture
def keyboard(launch):
    game = launch("typist.py")
    game.until("ready")
    game.focus()
    keyboard = Keyboard(game)
    keyboard.chord(SHIFT)  # The server gives xdotool's keyboard its own layout at the first key.
    yield keyboard
    keyboard.use("us")


LAYOUTS = {"us": "w", "fr": "z", "de": "w", "ru": "ц", "gr": "ς"}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_no_key_sticks_whatever_changes_while_it_is_down(keyboard, layout):
    keyboard.use(layout)
    changes = [((key,), (-key,)) for key in (SHIFT, ALT_GR)]
    changes += [((lock, -lock), (lock, -lock)) for lock in (CAPS, NUM_LOCK)]
    for key, name in ((ONE, "1"), (TAB, "tab"), (NUM_6, "num_6"), (E, "e")):
        for on, off in changes:
            first = keyboard.play(key, *on, -key, *off)
            assert (first["pressed"], first["held"], first["keys"]) == ([name], [], [])
            second = keyboard.play(*on, key, *off, -key)
            assert (len(second["pressed"]), second["held"], second["keys"]) == (1, [], [])


@pytest.mark.parametrize("layout", LAYOUTS)
def test_places_digits_and_chords_work_on_every_layout(keyboard, layout):
    keyboard.use(layout)
    up = keyboard.play(W)
    assert (up["move"], up["text"][0]) == ([0, 1], LAYOUTS[layout])
    assert keyboard.play(-W, SHIFT, A)["move"] == [-1, 0]
    keyboard.send(-A, -SHIFT)
    for codes, name in [
        *[((ONE,), "1"), ((SHIFT, ONE), "1"), ((SHIFT, TAB), "shift+tab"), ((GRAVE,), "grave")],
        *[
            ((CTRL, S), "ctrl+s"),
            ((ALT, E), "alt+e"),
            ((ALT_GR, E), "alt+e" if layout in "us ru" else "e"),
        ],
    ]:
        assert keyboard.chord(*codes)["pressed"] == [name]
    assert keyboard.play(CTRL, S)["move"] == [0, 0]
    keyboard.send(-S, -CTRL)
    assert keyboard.capture(SHIFT, ONE) == "shift+1"


@pytest.mark.parametrize(
    ("layout", "q", "z", "question"),
    [
        ("us", Q, Z, (SHIFT, SLASH)),
        ("fr", A, W, (SHIFT, M)),
        ("de", Q, Y, (SHIFT, MINUS)),
        ("ru", Q, Z, (SHIFT, 16)),
        ("gr", Q, Z, (SHIFT, SLASH)),
    ],
)
def test_letters_and_symbols_follow_the_labels(keyboard, layout, q, z, question):
    keyboard.use(layout)
    seen = [keyboard.chord(*codes)["pressed"] for codes in ((q,), (z,), question)]
    assert seen == [["q"], ["z"], ["question"]]
    assert keyboard.play(q)["keys"] == [ord("q")]
    keyboard.send(-q)


def test_the_layout_may_change_while_a_key_is_down(keyboard):
    keyboard.use("fr")
    assert keyboard.capture(W) == "z move z"
    assert keyboard.play(W)["pressed"] == ["z"]
    keyboard.use("ru")
    seen = keyboard.play(-W)
    assert (seen["held"], seen["move"], seen["keys"]) == ([], [0, 0], [])
    seen = keyboard.chord(W)
    assert (seen["pressed"], seen["text"]) == ([], "ц")


def test_a_captured_name_means_one_key(keyboard):
    keyboard.use("de")
    assert [keyboard.capture(code).split()[0] for code in (MINUS, SLASH, ALT_GR)] == [
        "pos:minus",
        "minus",
        "ralt",
    ]


def test_a_cyrillic_key_that_was_stored_by_its_number_still_works(keyboard):
    keyboard.use("ru")
    assert keyboard.chord(53)["pressed"] == [f"key:{53 << 32}"]
