# SPDX-License-Identifier: LGPL-2.1-or-later
"""The parts of GStreamer's C API that are called for each frame.

PyGObject would copy a frame twice, and take longer than a small one's kernels.
"""

import ctypes
from ctypes import POINTER, c_char_p, c_int, c_size_t, c_uint, c_uint64, c_void_p
from typing import Any

MAP_READ, MAP_WRITE = 1, 2
MEMORY_READONLY = 2
FLOW_OK = 0


class Buffer(ctypes.Structure):
    _fields_ = [
        ("type", c_size_t),
        ("counts_and_flags", c_int * 3),
        ("functions", c_void_p * 3),
        ("private_count", c_uint),
        ("private", c_void_p),
        ("pool", c_void_p),
        ("pts", c_uint64),
        ("dts", c_uint64),
        ("duration", c_uint64),
    ]


class MapInfo(ctypes.Structure):
    _fields_ = [
        ("memory", c_void_p),
        ("flags", c_int),
        ("data", c_void_p),
        ("size", c_size_t),
        ("rest", c_void_p * 9),
    ]


class VideoMeta(ctypes.Structure):
    _fields_ = [
        ("meta_and_buffer", c_void_p * 3),
        ("description", c_int * 6),
        ("offset", c_size_t * 4),
        ("stride", c_int * 4),
    ]


def _declare(
    library: str, name: str, result: Any, *arguments: Any, waits: bool = False
) -> Any:
    """Only a function that waits gives up the GIL, which is slow to get back."""
    prototype = ctypes.CFUNCTYPE if waits else ctypes.PYFUNCTYPE
    return prototype(result, *arguments)((name, ctypes.CDLL(f"{library}-1.0.so.0")))


def address(instance: object) -> int:
    """PyGObject hashes an object by its address."""
    return hash(instance)


_CORE, _APP, _VIDEO = "libgstreamer", "libgstapp", "libgstvideo"
_P = c_void_p

unref = _declare(_CORE, "gst_mini_object_unref", None, _P, waits=True)
buffer_allocate = _declare(_CORE, "gst_buffer_new_allocate", _P, _P, c_size_t, _P)
buffer_wrap = _declare(
    _CORE, "gst_buffer_new_wrapped_full", _P, c_int, _P, *[c_size_t] * 3, _P, _P
)
buffer_map = _declare(
    _CORE, "gst_buffer_map", c_int, _P, POINTER(MapInfo), c_int, waits=True
)
buffer_unmap = _declare(_CORE, "gst_buffer_unmap", None, _P, POINTER(MapInfo))
sample_get_buffer = _declare(_CORE, "gst_sample_get_buffer", _P, _P)
sample_get_caps = _declare(_CORE, "gst_sample_get_caps", _P, _P)
caps_get_structure = _declare(_CORE, "gst_caps_get_structure", _P, _P, c_uint)
structure_get_string = _declare(
    _CORE, "gst_structure_get_string", c_char_p, _P, c_char_p
)
structure_get_int = _declare(
    _CORE, "gst_structure_get_int", c_int, _P, c_char_p, POINTER(c_int)
)
push_buffer = _declare(_APP, "gst_app_src_push_buffer", c_int, _P, _P, waits=True)
try_pull_sample = _declare(
    _APP, "gst_app_sink_try_pull_sample", _P, _P, c_uint64, waits=True
)
format_from_string = _declare(_VIDEO, "gst_video_format_from_string", c_int, c_char_p)
add_video_meta = _declare(
    _VIDEO,
    "gst_buffer_add_video_meta",
    POINTER(VideoMeta),
    _P,
    c_int,
    c_int,
    c_uint,
    c_uint,
)
get_video_meta = _declare(_VIDEO, "gst_buffer_get_video_meta", POINTER(VideoMeta), _P)
