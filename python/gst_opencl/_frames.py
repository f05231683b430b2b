# SPDX-License-Identifier: LGPL-2.1-or-later
"""Arrays of (frames, height, width, channels) as GStreamer's video formats."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

FORMATS: dict[str, tuple[str, int]] = {
    "GRAY8": ("u1", 1),
    "GRAY16_LE": ("<u2", 1),
    "GRAY_F32LE": ("<f4", 1),
    "RGB": ("u1", 3),
    "RGBA": ("u1", 4),
    "RGBA64_LE": ("<u2", 4),
    "RGBA_F32LE": ("<f4", 4),
}


class Stack:
    """Frames with any strides, and the type in which GStreamer is to get them."""

    def __init__(self, frames: NDArray[Any], dtype: DTypeLike) -> None:
        self.frames = frames
        self.dtype = np.dtype(dtype).newbyteorder("<")
        self.format = _find_format(self.dtype, frames.shape[3])
        self.is_readable_in_place = (
            frames.dtype == self.dtype
            and frames.flags.aligned
            and frames[0].flags.c_contiguous
        )


def _find_format(dtype: np.dtype[Any], channels: int) -> str:
    for name, description in FORMATS.items():
        if (dtype, channels) == description:
            return name
    raise ValueError(
        f"No format has {channels} channels of {dtype.name}. Use uint8 with 1, 3 or "
        "4 channels, or uint16 or floats with 1 or 4."
    )


def default_stride(row_bytes: int) -> int:
    return -(-row_bytes // 4) * 4
