"""A GTK program for agents to use. Debian's Python runs it, with a title and a folder.

It keeps `state.json` there up to date, and Save writes `saved.json`.
"""

import json
import sys
from pathlib import Path

import gi

gi.require_versions({"Gdk": "3.0", "Gtk": "3.0"})
from gi.repository import Gdk, GLib, Gtk  # noqa: E402

title, folder = sys.argv[1], Path(sys.argv[2])
window = Gtk.Window(title=title, border_width=12)
grid = Gtk.Grid(row_spacing=6, column_spacing=12)
name, password = Gtk.Entry(), Gtk.Entry(visibility=False, text="hunter2-secret")
notes, gift, size = Gtk.TextView(), Gtk.CheckButton(label="Gift wrap"), Gtk.ComboBoxText()
amount = Gtk.Scale.new_with_range(Gtk.Orientation.HORIZONTAL, 0, 100, 1)
shelf, pad = Gtk.Box(orientation=Gtk.Orientation.VERTICAL), Gtk.EventBox(height_request=60)
events = []


def fields():
    return {
        "name": name.get_text(),
        "notes": notes.get_buffer().props.text,
        "gift": gift.get_active(),
        "size": size.get_active_text(),
        "amount": amount.get_value(),
    }


def write(file, content):
    (folder / "draft").write_text(json.dumps(content))
    (folder / "draft").replace(folder / file)


def note(event=None):
    events.extend([event] * bool(event))
    write("state.json", fields() | {"events": events})


def scrolling(widget):
    scroller = Gtk.ScrolledWindow(height_request=70, width_request=260)
    scroller.add(widget)
    return scroller


def button(label, action):
    made = Gtk.Button(label=label)
    made.connect("clicked", lambda _: (action(made), note(label)))
    return made


def on_the_pad(_, event):
    twice = event.type == Gdk.EventType.DOUBLE_BUTTON_PRESS
    note("double" if twice else {1: "left", 3: "right"}[event.button])


for word in ("Small", "Large"):
    size.append_text(word)
for number in range(1, 21):
    shelf.add(button(f"Item {number}", lambda _: None))
pad.add(Gtk.Label(label="Pad"))
pad.override_background_color(Gtk.StateFlags.NORMAL, Gdk.RGBA(0, 1, 0, 1))
pad.connect("button-press-event", on_the_pad)
rows = {"Name": name, "Password": password, "Notes": notes, "Size": size, "Amount": amount, "Shelf": shelf}
for row, (label, field) in enumerate(rows.items()):
    grid.attach(Gtk.Label(label=label, mnemonic_widget=field, xalign=0), 0, row, 1, 1)
    grid.attach(scrolling(field) if field in (notes, shelf) else field, 1, row, 1, 1)
buttons = Gtk.Box(spacing=6)
buttons.add(button("Archive", lambda pressed: pressed.set_label("Delete all")))
buttons.add(button("Dismiss", lambda pressed: pressed.destroy()))
buttons.add(Gtk.Button(label="Send", sensitive=False))
buttons.add(button("Save", lambda _: write("saved.json", fields())))
for row, widget in enumerate((gift, pad, buttons), len(rows)):
    grid.attach(widget, 0, row, 2, 1)
for widget in (name, notes.get_buffer(), size, amount.get_adjustment()):
    widget.connect("value-changed" if isinstance(widget, Gtk.Adjustment) else "changed", lambda _: note())
gift.connect("toggled", lambda _: note())
window.connect("key-press-event", lambda _, key: note("Escape") if key.keyval == Gdk.KEY_Escape else None)
window.connect("destroy", Gtk.main_quit)
window.add(grid)
window.show_all()
GLib.idle_add(note)
Gtk.main()
