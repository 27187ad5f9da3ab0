"""Showing and changing each mode's controls."""

from functools import partial

from swars.client.match.controls import BACK_KEYS, spoken
from swars.client.screens.setup import mode_picker
from swars.client.ui.form_state import Pager
from swars.client.ui.page import Button, Hint, Page, PageLayout, Text, Tone, Widget
from swars.client.ui.screen import Screen
from swars.client.ui.stack import Stack
from swars.modes.mode import AnyMode, Control


class ControlsScreen(Screen):
    def __init__(self, stack: Stack) -> None:
        super().__init__(stack)
        self._mode = mode_picker(stack.profile.catalogue.modes, stack.profile.defaults.mode)
        self._pager = Pager(7)

    def page(self) -> Page:
        mode = self._mode.value
        bindings = self.stack.profile.bindings(mode)
        controls, turner = self._pager.show(mode.controls)
        buttons = [
            Button(f"bind {c.action}", c.label, partial(self._rebind, c), bindings.spoken(c))
            for c in controls
        ]
        words = Text("Each acts at the pointer. Select one to add or remove a key.", Tone.DIM)
        widgets: list[Widget] = [self._mode.widget(), *buttons, *turner, words]
        return self.panel("CONTROLS", widgets, [Button("reset", "Defaults", self._reset)])

    def _rebind(self, control: Control) -> None:
        self.stack.push(_ListeningScreen(self.stack, self._mode.value, control))

    def _reset(self) -> None:
        actions = {control.action for control in self._mode.value.controls}
        keys = self.stack.profile.settings.keys
        self.stack.profile.change(
            keys={a: inputs for a, inputs in keys.items() if a not in actions}
        )


class _ListeningScreen(Screen):
    """Has no controls, so that every key and click reaches it."""

    def __init__(self, stack: Stack, mode: AnyMode, control: Control) -> None:
        super().__init__(stack)
        self._bindings = stack.profile.bindings(mode)
        self._control = control

    def page(self) -> Page:
        widgets = (
            Text("Press a key or click to add it. Press one that is listed to remove it."),
            Text(self._bindings.spoken(self._control), Tone.GOOD),
        )
        hints = (Hint(("escape",), "Cancel"),)
        cancel = [Button("cancel", "Cancel", self.back)] * self.stack.profile.by_touch
        title = self._control.label.upper()
        return Page(PageLayout.PANEL, title, (*widgets, *cancel), hints, busy=True)

    def press(self, name: str) -> bool:
        if name in BACK_KEYS:
            return False
        keys = dict(self.stack.profile.settings.keys)
        news = ""
        for control in self._bindings.controls:
            inputs = self._bindings.inputs(control)
            if name in inputs:
                keys[control.action] = tuple(each for each in inputs if each != name)
                if control is not self._control:
                    news = f"{spoken(name)} was taken from {control.label}."
            elif control is self._control:
                keys[control.action] = (*inputs, name)
        try:
            self.stack.profile.change(keys=keys)
        except ValueError:
            self.stack.notify(f"{spoken(name)} cannot be a control. Try another.")
        else:
            if news:
                self.stack.notify(news)
            self.stack.pop()
        return True
