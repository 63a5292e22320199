"""Makes the pixel font, with fontTools: python examples/wickmoor/workshop/lettering.py"""

from pathlib import Path

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen

PIXEL = 128  # Eight to the em.
# Each word is a character, and then its rows from the top, as digits of base 32.
GLYPHS = r"""
A699f999 Be99e99e C6988896 De99999e Ef88e88f Ff88e888 G698b997 H999f999 I7222227 J1111996 K99aca99
L888888f Mhrllhhh Nhpljhhh O6999996 Pe99e888 Q69999a5 Re99ea99 S788611e Tv444444 U9999996 Vhhhhaa4
Whhhllrh Xhha4ahh Yhha4444 Zf12488f a0061797 b88e999e c0078887 d1179997 e0069f87 f34e4444
g007999716 h88e9999 i1011111 j101111112 k889aca9 l2222221 m00qllll n00e9999 o0069996 p00e999e88
q007999711 r0056444 s007861e t44e4443 u0099997 v00hhaa4 w00hllla x0099699 y009999716 z00f248f
069bd996 12622227 2691248f 3e11611e 4999f111 5f8e1196 6688e996 7f112444 86996996 96997116 .0000001
,00000012 !1111101 ?6912404 :0010001 ;00100012 '11 "55 -0007 +00272 /1122244 (1222221 )2111112
<012421 >042124 =00707 %pq248bj &4aa4lid *0525 #aavavaa _0000000f [3222223 ]3111113 \4422211 `21
^25 ~0008l2 |1111111 @ehnlngf $4fke5u4 {3224223 }6221226
"""


def outline(rows: list[int]) -> tuple[object, int]:
    """A glyph, and its advance."""
    pen, width = TTGlyphPen(None), max(rows).bit_length()
    for row, bits in enumerate(rows):
        for column in (n for n in range(width) if bits >> (width - 1 - n) & 1):
            x, y = column * PIXEL, (6 - row) * PIXEL
            pen.moveTo((x, y))
            for corner in ((x, y + PIXEL), (x + PIXEL, y + PIXEL), (x + PIXEL, y)):
                pen.lineTo(corner)
            pen.closePath()
    return pen.glyph(), (width + 1 if width else 3) * PIXEL


def main() -> None:
    shapes = {word[0]: [int(digit, 32) for digit in word[1:]] for word in GLYPHS.split()} | {
        " ": [0]
    }
    names = {ord(character): f"uni{ord(character):04X}" for character in shapes}
    glyphs = {".notdef": outline([15, 9, 9, 9, 9, 9, 15])}
    glyphs |= {names[ord(character)]: outline(rows) for character, rows in shapes.items()}
    font, above, below = FontBuilder(8 * PIXEL), 8 * PIXEL, 3 * PIXEL
    font.setupGlyphOrder(list(glyphs))
    font.setupCharacterMap(names)
    font.setupGlyf({name: glyph for name, (glyph, _) in glyphs.items()})
    font.setupHorizontalMetrics({name: (advance, 0) for name, (_, advance) in glyphs.items()})
    font.setupHorizontalHeader(ascent=above, descent=-below)
    titles = dict.fromkeys(("familyName", "fullName", "psName", "uniqueFontIdentifier"), "Wickmoor")
    font.setupNameTable({**titles, "styleName": "Regular", "version": "Version 1.0"})
    font.setupOS2(
        usWinAscent=above, usWinDescent=below, fsType=0, fsSelection=0x40, ulCodePageRange1=1
    )
    font.setupPost()
    font.save(Path(__file__).parents[1] / "assets" / "wickmoor.ttf")


if __name__ == "__main__":
    main()
