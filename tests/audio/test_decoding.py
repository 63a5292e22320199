import array
import math
import shutil
import struct
import tracemalloc
import zipfile
from pathlib import Path

import pytest
from artwork import write_tone

from scenekit import AssetError
from scenekit.testing import Pilot

FIXTURES = Path(__file__).parent / "fixtures"
OGG = (FIXTURES / "tone.ogg").read_bytes()


def samples_of(sound, start=0.0):
    source, samples = sound.get_queue_source(), array.array("h")
    source.seek(start)
    while data := source.get_audio_data(4096):
        samples.frombytes(data.data)
    return samples


def wav(tag, bits, frame, *, channels=1, frames=800, extensible=False):
    size = channels * bits // 8
    kind = 0xFFFE if extensible else tag
    header = struct.pack("<HHIIHH", kind, channels, 8000, 8000 * size, size, bits)
    if extensible:
        header += struct.pack("<HHIH", 22, bits, 0, tag)
        header += bytes.fromhex("000000001000800000aa00389b71")

    def chunk(name, data):
        return name + struct.pack("<I", len(data)) + data

    chunks = chunk(b"fmt ", header) + chunk(b"LIST", b"INFO") + chunk(b"data", frame * frames)
    return chunk(b"RIFF", b"WAVE" + chunks)


@pytest.mark.parametrize("kind", ["sound", "music"])
@pytest.mark.parametrize("name", ["tone.ogg", "tone.mp3", "tone.flac", "piped.flac"])
@pytest.mark.parametrize("saved_as", ["{}", "Été à 東京.wav"])
async def test_a_compressed_file_has_exactly_its_samples(app, tmp_path, kind, name, saved_as):
    shutil.copy(FIXTURES / name, tmp_path / (path := saved_as.format(name)))
    sound = await getattr(app.assets.shared, kind)(path)
    channels = sound.audio_format.channels
    assert (sound.duration, sound.audio_format.sample_rate) == (0.25, 16000)
    assert channels == (2 if name == "tone.flac" else 1)
    samples = samples_of(sound)[::channels]
    errors = [abs(s - 8192 * math.sin(math.tau * n / 40)) for n, s in enumerate(samples)]
    assert (len(samples), sum(errors) / 4000 < 400) == (4000, True)
    assert len(samples_of(sound, 0.2)) == 800 * channels


@pytest.mark.parametrize(
    "data",
    [
        wav(1, 8, b"\xc0"),
        wav(1, 16, b"\0\x40", extensible=True),
        wav(1, 24, b"\0\0\x40"),
        wav(1, 32, b"\0\0\0\x40"),
        wav(3, 32, struct.pack("<f", 0.5)),
        wav(3, 64, struct.pack("<d", 0.5)),
    ],
    ids=["8", "extensible", "24", "32", "float", "double"],
)
async def test_a_wav_of_any_depth(app, tmp_path, data):
    (tmp_path / "a.wav").write_bytes(data)
    assert list(samples_of(await app.assets.shared.sound("a.wav"))) == pytest.approx(
        [16384] * 800, abs=2
    )


async def test_surround_sound_is_mixed_down_and_an_empty_wav_is_silent(pilot, app, tmp_path):
    (tmp_path / "six.wav").write_bytes(wav(1, 16, b"\0\x08" * 6, channels=6))
    (tmp_path / "none.wav").write_bytes(wav(1, 16, b""))
    samples = samples_of(await app.assets.shared.sound("six.wav"))
    assert (len(samples), min(samples) > 0) == (1600, True)
    app.audio.music(await app.assets.shared.music("none.wav"))
    await pilot.advance(1)
    assert [each.time for each in app.audio.playing] == [0]


@pytest.mark.parametrize("kind", ["sound", "music"])
@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "it is empty"),
        (b"OggS" + bytes(60), "it is damaged, or is not WAV, .* no Opus"),
        ((FIXTURES / "opus.ogg").read_bytes(), "it is damaged, or is not WAV, .* no Opus"),
        (OGG + OGG.replace(OGG[14:18], b"next"), "it is damaged, .* one Vorbis stream"),
        (None, "there is no such file"),
    ],
    ids=["empty", "damaged", "opus", "joined", "missing"],
)
async def test_a_file_that_is_no_sound(app, tmp_path, kind, data, message):
    if data is not None:
        (tmp_path / "jump.ogg").write_bytes(data)
    with pytest.raises(AssetError, match=f"Cannot load jump.ogg: {message}"):
        await getattr(app.assets.shared, kind)("jump.ogg")


async def test_an_hour_streams_in_little_memory_and_is_too_long_to_decode(app, tmp_path):
    size, header = 3600 * 48000 * 2, bytearray(wav(1, 16, b""))
    struct.pack_into("<II", header, 24, 48000, 96000)
    struct.pack_into("<I", header, 4, len(header) + size - 8)
    struct.pack_into("<I", header, len(header) - 4, size)
    with (tmp_path / "long.wav").open("wb") as file:
        file.write(header)
        file.truncate(len(header) + size)
    await app.assets.shared.music("coin")  # For its imports.
    tracemalloc.start()
    track = await app.assets.shared.music("long.wav")
    samples = samples_of(track, 3599)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (track.duration, len(samples), peak < 1 << 20) == (3600, 48000, True)
    with pytest.raises(AssetError, match=r"60 minutes .* 256 MB .* assets\.music"):
        await app.assets.shared.sound("long.wav")


async def test_music_in_an_archive_plays_after_its_scope_has_closed(tmp_path):
    with zipfile.ZipFile(tmp_path / "game.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(FIXTURES / "tone.ogg", "music/a.ogg")
    with zipfile.ZipFile(tmp_path / "game.zip") as archive:
        async with Pilot(asset_root=zipfile.Path(archive)) as pilot:
            track = await pilot.app.assets.shared.music("music/a.ogg")
    assert len(samples_of(track)) == 4000


async def test_a_track_whose_file_has_gone_ends_and_is_logged(app, tmp_path, caplog):
    write_tone(tmp_path / "gone.wav")
    track = await app.assets.shared.music("gone.wav")
    (tmp_path / "gone.wav").unlink()
    assert (len(samples_of(track)), "gone.wav" in caplog.text) == (0, True)
