"""An asyncio-native scene stack and coordinator for pyglet games.

The public names are listed in `_api`. They load on first use, so that pytest can import this
package's plugin without paying for the rest.
"""

import importlib

TYPE_CHECKING = False
if TYPE_CHECKING:
    from scenekit._api import *  # noqa: F403
else:

    def __getattr__(name):
        if name == "__all__" or not name.startswith("_"):
            api = importlib.import_module("scenekit._api")
            globals().update({key: getattr(api, key) for key in ("__all__", *api.__all__)})
        if name not in globals():
            raise AttributeError(f"module 'scenekit' has no attribute {name!r}")
        return globals()[name]

    def __dir__():
        return __getattr__("__all__")
