"""Drags text and then a file over its own window, each offered in one type, and drops the text."""

import ctypes

import scenekit


class Target(scenekit.AppScene):
    def send(self, kind, *data):
        from pyglet.libs.x11 import xlib

        window, event = self.app.window, xlib.XEvent()
        message = event.xclient
        message.type, message.window, message.format = xlib.ClientMessage, window._window, 32
        message.message_type, message.data.l[: len(data)] = window._xdnd_atoms[kind], data
        xlib.XSendEvent(window._x_display, window._window, False, 0, ctypes.byref(event))
        xlib.XSync(window._x_display, False)

    async def enter(self):
        self.start_task(self.drag)

    async def drag(self):
        window, text = self.app.window, 31
        for offered in (text, window._xdnd_atoms["text/uri-list"]):
            self.send("XdndEnter", window._window, 5 << 24, offered)
            if offered == text:
                self.send("XdndDrop", window._window)
            for _ in range(2):
                await self.clock.sleep(0)
            print("accepted", window._xdnd_format == offered)
        self.app.quit()


scenekit.run(Target(), size=(160, 90), file_drops=True)
