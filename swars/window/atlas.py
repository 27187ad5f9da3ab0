"""One texture for every sprite and every piece of text, so that a layer is one draw call."""

from typing import TYPE_CHECKING

from PIL import Image

from swars.picture.brush import Region
from swars.resources import ASSETS

if TYPE_CHECKING:
    from arcade.gl import Context

WIDTH, HEIGHT = 4096, 2048
_MARGIN = 1


class Atlas:
    """Sprites stay for good. What is added after them stays until `forget`.

    A region is in texture coordinates: left, bottom, right, top.
    """

    def __init__(self, context: "Context") -> None:
        self.texture = context.texture((WIDTH, HEIGHT))
        self.texture.wrap_x = self.texture.wrap_y = context.CLAMP_TO_EDGE
        self._left = self._top = self._bottom = 0
        self.sprites: dict[str, Region] = {}
        images = {path.stem: Image.open(path) for path in (ASSETS / "sprites").glob("*.png")}
        for name, image in sorted(images.items(), key=lambda item: -item[1].height):
            with image:
                region = self.add(image.convert("RGBa"))
            assert region, "the sprites outgrew the atlas"
            self.sprites[name] = region
        self._below_sprites = self._bottom
        self.forget()

    def add(self, image: Image.Image) -> Region | None:
        """Takes premultiplied colour. Returns None if there is no room."""
        width, height = image.width + 2 * _MARGIN, image.height + 2 * _MARGIN
        if self._left + width > WIDTH:
            self._left, self._top = 0, self._bottom
        if width > WIDTH or self._top + height > HEIGHT:
            return None
        framed = image.crop((-_MARGIN, -_MARGIN, image.width + _MARGIN, image.height + _MARGIN))
        self.texture.write(framed.tobytes(), viewport=(self._left, self._top, width, height))
        left, top = self._left + _MARGIN, self._top + _MARGIN
        self._left += width
        self._bottom = max(self._bottom, self._top + height)
        return (
            left / WIDTH,
            (top + image.height) / HEIGHT,
            (left + image.width) / WIDTH,
            top / HEIGHT,
        )

    def forget(self) -> None:
        self._left = 0
        self._top = self._bottom = self._below_sprites
