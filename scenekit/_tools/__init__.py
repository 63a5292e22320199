"""Aids for developers: the inspector and the gallery of effects."""
