"""Drops a file on a window as a file manager does, by the XDND protocol."""

from Xlib import X, display
from Xlib.protocol import event

VERSION = 5


def drop_file(display_name, window_id, path):
    server = display.Display(display_name)
    atom = server.intern_atom
    source = server.screen().root.create_window(0, 0, 1, 1, 0, X.CopyFromParent)
    target = server.create_resource_object("window", int(window_id))

    def send(name, *words):
        data = (32, [source.id, *words])
        target.send_event(event.ClientMessage(window=target, client_type=atom(name), data=data))

    source.set_selection_owner(atom("XdndSelection"), X.CurrentTime)
    send("XdndEnter", VERSION << 24, atom("text/uri-list"), 0, 0)
    send("XdndDrop", 0, X.CurrentTime, 0, 0)
    while (request := server.next_event()).type != X.SelectionRequest:
        pass
    target.change_property(request.property, request.target, 8, f"{path.as_uri()}\r\n".encode())
    fields = ("time", "requestor", "selection", "target", "property")
    target.send_event(event.SelectionNotify(**{name: getattr(request, name) for name in fields}))
    while server.next_event().type != X.ClientMessage:  # The target says that it has finished.
        pass
    server.close()
