"""`python -m scenekit.dev game.py` runs a game again whenever one of its files is saved."""
