"""Everything that calls OpenGL. Only `viewport` can be imported without it."""
