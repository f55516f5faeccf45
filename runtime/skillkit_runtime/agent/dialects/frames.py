"""What a model's coordinates are measured in."""

import math
import re
from dataclasses import dataclass
from io import BytesIO

from skillkit_runtime.agent.moves import COORDINATE_SCALE
from skillkit_runtime.agent.pictures import as_jpeg

_PATCH = 28
# Outside these areas a server may resize the picture again, and the model would answer in that one's pixels.
_FEWEST_PATCHES, _MOST_PATCHES = 256, 1280
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")


@dataclass(frozen=True)
class Frame:
    """The coordinates of the picture's bottom right corner."""

    width: int
    height: int

    def point(self, written: object) -> list[int]:
        """A move's `xy`, from a point or a box in any brackets. Else ValueError."""
        numbers = [float(number) for number in _NUMBER.findall(str(written))]
        if len(numbers) not in (2, 4):
            raise ValueError("a position needs two numbers, x and y")
        axes = ((numbers[0::2], self.width), (numbers[1::2], self.height))
        # Models that count to 999 also write 1000 for the edge.
        if not all(0 <= number <= side + 1 for along, side in axes for number in along):
            raise ValueError(f"x runs from 0 to {self.width}, and y from 0 to {self.height}")
        shares = (sum(along) / len(along) / side for along, side in axes)
        return [min(round(share * COORDINATE_SCALE), COORDINATE_SCALE - 1) for share in shares]


def in_whole_patches(picture: bytes) -> tuple[bytes, Frame]:
    """The picture at a size that Qwen2.5-VL's preprocessor leaves alone, so that its pixels are known."""
    from PIL import Image

    image = Image.open(BytesIO(picture))
    patches = image.width * image.height / _PATCH**2
    scale = math.sqrt(min(max(patches, _FEWEST_PATCHES), _MOST_PATCHES) / patches)
    whole = math.ceil if patches < _FEWEST_PATCHES * 2 else math.floor
    width, height = (whole(side * scale / _PATCH) * _PATCH for side in image.size)
    return as_jpeg(image.resize((width, height))), Frame(width, height)
