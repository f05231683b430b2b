# SPDX-License-Identifier: LGPL-2.1-or-later
"""Runs gst-opencl's elements on NumPy arrays."""

from collections.abc import Sequence
from typing import Any, Optional

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._frames import Stack
from ._pipeline import Error, Pipeline

__all__ = ["Error", "apply", "reconstruct"]


def apply(chain: str, images: ArrayLike, *, caps: str = "") -> NDArray[Any]:
    """Runs `chain`, such as "clsobel ! clsepia", on one image or a stack of them.

    An image is (height, width) or (height, width, channels), with 1, 3 or 4
    channels, of uint8, uint16 or floats. A stack has one more axis in front.
    `caps` has further fields for the input, such as "colorimetry=bt2100-pq".
    """
    array = np.asarray(images)
    has_channels = array.ndim == 4 or array.ndim == 3 and array.shape[2] in (1, 3, 4)
    is_stack = array.ndim == 3 + has_channels
    if array.ndim not in (2, 3, 4) or array.size == 0:
        raise ValueError(f"An array of shape {array.shape} is no image or stack.")

    stack = array if is_stack else array[None]
    dtype = np.dtype(np.float32) if array.dtype.kind == "f" else array.dtype
    result = Pipeline(chain).run(
        [Stack(stack if has_channels else stack[..., None], dtype)], caps
    )
    if result.shape[3] == 1 and not (has_channels and array.shape[-1] == 1):
        result = result[..., 0]
    return result if is_stack or len(result) != 1 else result[0]


def reconstruct(
    projections: ArrayLike,
    angles: ArrayLike,
    *,
    darks: Optional[ArrayLike] = None,
    flats: Optional[ArrayLike] = None,
    projection_filters: Sequence[str] = (),
    sinogram_filters: Sequence[str] = (),
    **settings: object,
) -> NDArray[np.float32]:
    """Gives a slice for each row of `projections`, which is (angles, rows, columns).

    `angles` are in degrees. With `flats` the projections are counts, and otherwise
    attenuation. The filters are further elements, such as "clringfilter".
    `settings` are properties of clbackproject, such as axis_pos=1020.5. Without an
    axis_pos or find_axis=True, the axis is in the middle of the detector.
    """
    scan = np.asarray(projections)
    degrees = np.asarray(angles, float)
    if scan.ndim != 3 or scan.size == 0 or degrees.shape != scan.shape[:1]:
        raise ValueError(
            f"Projections of shape {scan.shape} and angles of shape {degrees.shape} "
            "are not (angles, rows, columns) and (angles,)."
        )
    if len(degrees) > 2 and np.ptp(degrees) < 6.3:
        raise ValueError(
            "The angles look like radians. Give degrees: np.degrees(angles)."
        )
    if darks is not None and flats is None:
        raise ValueError("Darks need flats.")

    parts = [_references(each, scan.shape[1:]) for each in (darks, flats)] + [scan]
    listed = ",".join(f"(double){angle!r}" for angle in degrees.tolist())
    properties = {"angles": f"<{listed}>", **settings}
    chain = [
        *[f"clflatfield darks={len(parts[0])} flats={len(parts[1])}"]
        * (flats is not None),
        *_elements(projection_filters),
        f"clsinogram projections={len(scan)}",
        *_elements(sinogram_filters),
        "clrampfilter",
        " ".join(["clbackproject", *map(_property, properties.items())]),
    ]
    stacks = [_gray_stack(part) for part in parts if len(part)]
    return Pipeline(" ! ".join(chain)).run(stacks, expected=scan.shape[1])[..., 0]


def _gray_stack(frames: NDArray[Any]) -> Stack:
    dtype = frames.dtype
    if dtype.kind not in "biuf":
        raise ValueError(f"A scan has real numbers, not {dtype.name}.")
    has_format = dtype.kind == "u" and dtype.itemsize <= 2
    return Stack(frames[..., None], dtype if has_format else np.float32)


def _elements(filters: Sequence[str]) -> Sequence[str]:
    return [filters] if isinstance(filters, str) else filters


def _property(item: tuple[str, object]) -> str:
    """In gst-launch's syntax, whose parser refuses unknown names and bad values."""
    name, value = item
    escaped = str(value).replace("\\", "\\\\").replace('"', '\\"')
    return f'{name.replace("_", "-")}="{escaped}"'


def _references(frames: Optional[ArrayLike], shape: tuple[int, ...]) -> NDArray[Any]:
    array = np.empty((0, *shape)) if frames is None else np.asarray(frames)
    if array.shape[-2:] != shape or array.ndim > 3:
        raise ValueError(
            f"References of shape {array.shape} do not fit projections of {shape}."
        )
    return array.reshape(-1, *shape)
