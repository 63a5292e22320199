"""Sounds that pause and end with their scene, and music that follows the stack."""
