from sphinx.ext.napoleon import Config, GoogleDocstring

project = "scenekit"
extensions = ["myst_parser", "sphinx.ext.autodoc"]
html_theme = "furo"
html_title = "scenekit"
html_show_copyright = False
default_role = "literal"
myst_heading_anchors = 2
autodoc_member_order = "bysource"
autodoc_typehints = "none"
autodoc_preserve_defaults = True
autodoc_default_options = {"members": True}


def read_args_sections(app, what, name, obj, options, lines):
    # Not the whole extension, which takes any colon in an attribute's docstring for a type.
    if "Args:" in lines:
        lines[:] = GoogleDocstring(lines, Config()).lines()


def setup(app):
    app.connect("autodoc-process-docstring", read_args_sections)
