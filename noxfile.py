"""Tasks for playing the example and working on scenekit. `nox -l` lists them."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import nox

PROJECT = nox.project.load_toml("pyproject.toml")
GLOWWORM, WICKMOOR = (Path("examples", name).absolute() for name in ("glowworm", "wickmoor"))

# Mesa draws with no GPU. Xvfb and xdotool give the tests a real window to type into.
OPENGL = ("libegl1", "libgl1", "libgl1-mesa-dri", "libglu1-mesa", "fontconfig", "fonts-dejavu-core")
X11 = ("xvfb", "xauth", "xdotool", "x11-xkb-utils")
OPENAL = ("libopenal1",)  # It plays the sound where there is no PulseAudio, and can record it.

nox.options.sessions = ["lint", "types", "tests", "docs"]
nox.options.reuse_venv = "yes"


def install_system_packages(session: nox.Session, *packages: str) -> None:
    """Install Debian packages if that needs no password, and otherwise name them."""
    if sys.platform != "linux":
        return
    if not shutil.which("dpkg-query"):
        session.warn(f"This needs your system's equivalents of: {' '.join(packages)}")
        return
    query = ["dpkg-query", "-W", "-f", "${Package} ${db:Status-Status}\n", *packages]
    listed = subprocess.run(query, capture_output=True, text=True).stdout.splitlines()
    if not (missing := [name for name in packages if f"{name} installed" not in listed]):
        return
    sudo = [] if os.geteuid() == 0 else ["sudo", "-n"]
    if sudo and (not shutil.which("sudo") or subprocess.run([*sudo, "true"]).returncode):
        session.warn(f"This may need: sudo apt-get install {' '.join(missing)}")
        return
    apt = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    session.run(*apt, "update", external=True, silent=True)
    session.run(*apt, "install", "-y", *missing, external=True, silent=True)


def has_display() -> bool:
    return sys.platform != "linux" or bool(os.environ.get("DISPLAY"))


def on_a_display(*command: str | Path) -> list[str | Path]:
    if has_display():
        return list(command)
    return ["xvfb-run", "-a", "-s", "-screen 0 1920x1080x24", *command]


def run_tests(session: nox.Session, package: str) -> None:
    install_system_packages(session, *OPENGL, *X11, *OPENAL)
    session.install(package)
    session.run("pytest", *session.posargs)


@nox.session
def play(session: nox.Session) -> None:
    """Play Wickmoor, or with `-- glowworm` the other example game."""
    install_system_packages(session, *OPENGL)
    session.install(".")
    if session.posargs == ["glowworm"]:
        session.run("python", GLOWWORM / "main.py")
    elif has_display():
        session.run("python", WICKMOOR / "wickmoor.py")
    else:
        session.log("There is no display, so the game plays a tour by itself.")
        session.run("python", WICKMOOR / "guide.py")


@nox.session
def tests(session: nox.Session) -> None:
    """Test the installed package. Arguments after -- go to pytest."""
    run_tests(session, ".[test,arcade]")


@nox.session(python=nox.project.python_versions(PROJECT))
def pythons(session: nox.Session) -> None:
    """Test on each supported Python."""
    tests(session)


@nox.session
def oldest(session: nox.Session) -> None:
    """Test with the oldest dependencies that pyproject.toml allows."""
    project = PROJECT["project"]
    wanted = project["dependencies"] + project["optional-dependencies"]["test"]
    session.install(*(requirement.replace(">=", "==") for requirement in wanted))
    run_tests(session, ".[test]")  # arcade needs a newer Pillow.


@nox.session
def arcade(session: nox.Session) -> None:
    """Compare each of arcade's examples under arcade and under scenekit. -- picks some."""
    install_system_packages(session, *OPENGL, *X11, *OPENAL)
    session.install(".[arcade]")
    python = on_a_display(Path(session.bin, "python"))
    session.run(*python, "tests/arcade_games/likeness.py", *session.posargs, external=True)


@nox.session
def recipes(session: nox.Session) -> None:
    """Run the recipes for moderngl and imgui, which the other tests skip."""
    install_system_packages(session, *OPENGL, "g++", "libgl-dev", "libx11-dev")
    session.install(".[test]", "moderngl", "imgui-bundle[pyglet]")
    session.run("pytest", "tests/test_recipes.py", "tests/test_docs.py", "-k", "recipes", "-rs")


@nox.session
def hunt(session: nox.Session) -> None:
    """Score the test kit on planted bugs, and give each example a long run of the monkey."""
    install_system_packages(session, *OPENGL, *OPENAL)
    session.install(".[test]")
    session.run("python", "tests/benchmarks/hunt.py")
    session.run("pytest", "-k", "monkey_cannot_break", "-rP", env={"MONKEY_RUNS": "300"})


@nox.session
def lint(session: nox.Session) -> None:
    """Check style and formatting."""
    session.install("ruff")
    session.run("ruff", "check")
    session.run("ruff", "format", "--check")


@nox.session
def types(session: nox.Session) -> None:
    """Check the package, the examples and typical user code with strict mypy."""
    session.install(".[test,arcade]", "mypy", "nox")
    session.run("mypy")


@nox.session
def docs(session: nox.Session) -> None:
    """Build the manual into site/."""
    install_system_packages(session, *OPENGL)  # Importing arcade needs it.
    session.install(".[arcade]", "sphinx", "myst-parser", "furo")
    session.run("sphinx-build", "-q", "-E", "-W", "docs", "site")


@nox.session(reuse_venv=False)
def package(session: nox.Session) -> None:
    """Play the game outside the checkout: from a wheel, from a git URL, and frozen."""
    install_system_packages(session, *OPENGL, *X11, "git", "binutils")
    root, work = Path.cwd(), Path(session.create_tmp()).absolute()
    session.install("build", "pyinstaller")
    session.run("python", "-m", "build", "--outdir", work, silent=True)
    session.chdir(work)
    for source in (f"git+{root.as_uri()}", str(next(work.glob("*.whl")))):
        session.install("--force-reinstall", source)
        session.run("python", GLOWWORM / "main.py", "--tour")
    session.run(
        *("pyinstaller", "--noconfirm", "--log-level", "ERROR", "--name", "glowworm"),
        *("--collect-submodules", "pyglet", "--add-data", f"{GLOWWORM / 'assets'}:assets"),
        GLOWWORM / "main.py",
    )
    session.run(*on_a_display(work / "dist/glowworm/glowworm", "--tour"), external=True)


@nox.session
def bench(session: nox.Session) -> None:
    """Time scenekit beside its peers. Arguments after -- pick workloads."""
    install_system_packages(session, *OPENGL, *X11, *OPENAL)
    session.install(".[dev,arcade]")
    python = on_a_display(Path(session.bin, "python"))
    session.run(*python, "tests/benchmarks/compare.py", *session.posargs, external=True)
    session.run("python", "tests/benchmarks/features.py", *session.posargs)
    if not session.posargs:
        session.run(*python, "tests/benchmarks/reloading.py", external=True)
        session.run(*python, "tests/benchmarks/arcade_costs.py", external=True)
