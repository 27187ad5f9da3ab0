"""The credits."""

import swars
from swars.client.ui.page import Page, Table, Text, Tone
from swars.client.ui.screen import Screen


class CreditsScreen(Screen):
    def page(self) -> Page:
        parts = (
            ("Window", "arcade, pyglet and Pillow"),
            ("Terminal", "Textual and Rich"),
            ("Browser", "Pyodide and the noble ciphers"),
            ("Network", "ZeroMQ, MessagePack and the Noise protocol"),
            ("Simulation", "NumPy"),
            ("Body type", "Liberation Sans, under the SIL Open Font License"),
        )
        widgets = (
            Text(f"SWARS {swars.__version__}", Tone.STRONG),
            Text("Its ships, planets, display type and sounds are its own, and made by scripts."),
            Table(("Part", "Built with"), parts),
            Text("With a bow to Spacewar!, which began it all in 1962.", Tone.DIM),
        )
        return self.panel("CREDITS", widgets)
