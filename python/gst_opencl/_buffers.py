# SPDX-License-Identifier: LGPL-2.1-or-later
"""Buffers from arrays, and arrays from samples."""

import ctypes
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native as gst
from ._frames import FORMATS, Stack, default_stride

Layout = tuple[tuple[int, int, int], np.dtype[Any]]


def _map(buffer: int, info: gst.MapInfo, flags: int, layout: Layout) -> NDArray[Any]:
    """The frame in `buffer`, once the device has made it."""
    if not gst.buffer_map(buffer, info, flags):
        raise OSError("A frame could not be read back from the device.")
    shape, dtype = layout
    pixel = shape[2] * dtype.itemsize
    if meta := gst.get_video_meta(buffer):
        offset, stride = meta[0].offset[0], meta[0].stride[0]
    else:
        offset, stride = 0, default_stride(shape[1] * pixel)
    data = (ctypes.c_char * info.size).from_address(info.data)
    return np.ndarray(shape, dtype, data, offset, (stride, pixel, dtype.itemsize))


def wrap_frames(stack: Stack) -> Iterator[int]:
    """Read-only buffers of the array's own bytes, which must outlive them."""
    frames = stack.frames
    count, height, width, _ = frames.shape
    first, size = frames.ctypes.data, frames[0].nbytes
    stride = size // height
    video_format = gst.format_from_string(stack.format.encode())

    for index in range(count):
        data = first + index * frames.strides[0]
        buffer = gst.buffer_wrap(gst.MEMORY_READONLY, data, size, 0, size, None, None)
        if stride != default_stride(stride):
            meta = gst.add_video_meta(buffer, 0, video_format, width, height)
            meta[0].stride[0] = stride
        yield buffer


def convert_frames(stack: Stack) -> Iterator[int]:
    """A copy of each frame in turn, so that the whole array is never held twice."""
    _, height, width, channels = stack.frames.shape
    layout = (height, width, channels), stack.dtype
    size = height * default_stride(width * channels * stack.dtype.itemsize)
    info = gst.MapInfo()

    for frame in stack.frames:
        buffer = gst.buffer_allocate(None, size, None)
        _map(buffer, info, gst.MAP_WRITE, layout)[...] = frame
        gst.buffer_unmap(buffer, info)
        yield buffer


class Sample:
    """Owns a GstSample."""

    def __init__(self, address: int) -> None:
        self._address = address
        self.caps: int = gst.sample_get_caps(address)

    def __del__(self) -> None:
        gst.unref(self._address)

    def get_layout(self) -> Layout:
        fields = gst.caps_get_structure(self.caps, 0)
        dtype, channels = FORMATS[gst.structure_get_string(fields, b"format").decode()]
        height, width = ctypes.c_int(), ctypes.c_int()
        gst.structure_get_int(fields, b"height", height)
        gst.structure_get_int(fields, b"width", width)
        return (height.value, width.value, channels), np.dtype(dtype)

    def copy_to(self, frame: NDArray[Any]) -> None:
        buffer, info = gst.sample_get_buffer(self._address), gst.MapInfo()
        height, width, channels = frame.shape
        layout = (height, width, channels), frame.dtype
        frame[...] = _map(buffer, info, gst.MAP_READ, layout)
        gst.buffer_unmap(buffer, info)
