"""The window still prints its released events, with their keys."""

import unittest

from driver import Viewer, save, virtual_display
from harness import BALL, PROGRAM, CommandTest
from record import keys_of, read


class Events(CommandTest):
    def provoke_events(self, viewer):
        viewer.focus()
        viewer.wait_for_mesh()
        viewer.wait("rays")
        viewer.click(485, 288)
        viewer.wait("pick")
        for key, name in [("1", "view"), ("s", "section"), ("F12", "screenshot")]:
            viewer.keys(key)
            viewer.wait(name)
        save(self.folder / "scene.lua", "return mistake()")
        viewer.wait("error")
        return {event["event"]: keys_of(event) for event in viewer.history}

    def events(self):
        words = [self.scene(BALL), "--resolution=16", "--quiet"]
        with virtual_display() as display:
            with Viewer(PROGRAM, display, self.folder, words, (1000, 560)) as viewer:
                return self.provoke_events(viewer)

    def test_events_keep_their_keys_and_their_types(self):
        events = self.events()
        for name, keys in read("events.json").items():
            with self.subTest(name):
                self.assertEqual(set(keys) - events[name], set())


if __name__ == "__main__":
    unittest.main()
