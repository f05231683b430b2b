# SPDX-License-Identifier: LGPL-2.1-or-later
"""One run of a chain of elements between arrays."""

import functools
import os
import re
import threading
import warnings
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, Optional

import gi
import numpy as np
from numpy.typing import NDArray

from . import _native
from ._buffers import Sample, convert_frames, wrap_frames
from ._frames import FORMATS, Stack

gi.require_versions({"Gst": "1.0", "GstCl": "1.0"})
from gi.repository import GLib, Gst, GstCl  # noqa: E402

# Copying into fresh pages on one thread is slower than any GPU.
COPY_THREADS = min(os.cpu_count() or 1, 8)
# A smaller frame is copied sooner than it is handed to a thread.
LEAST_THREADED_BYTES = 512 << 10
# How far each end may run ahead of the other, in bytes of frames that are copies.
QUEUED_BYTES = 16 << 20
FRAME_RATE = 25

_warnings_lock = threading.Lock()


class Error(RuntimeError):
    """An element refused its input or its settings, or the device failed."""


@functools.lru_cache(maxsize=None)
def shared_context() -> Gst.Context:
    """One for the process, so that opening and compiling are paid for once."""
    return GstCl.Context.new(None).share()


def _parse(text: str) -> Gst.Bin:
    """GObject only warns of a number that is out of range, and keeps the default."""
    with _warnings_lock, warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        parsed = Gst.parse_launch_full(text, None, Gst.ParseFlags.FATAL_ERRORS)
    for each in caught:
        if found := re.search("out of range for property '(.*?)'", str(each.message)):
            raise Error(f"{found[1]} is out of the range that gst-inspect-1.0 shows.")
        warnings.warn_explicit(each.message, each.category, each.filename, each.lineno)
    return parsed


def _describe(stack: Stack, fields: str) -> Gst.Caps:
    if re.search(r"(^|,)\s*(format|width|height)\s*=", fields):
        raise ValueError("The array gives the format and the size.")
    _, height, width, _ = stack.frames.shape
    caps = Gst.Caps.from_string(
        f"video/x-raw,format={stack.format},width={width},height={height},"
        f"framerate={FRAME_RATE}/1" + (f",{fields}" if fields else "")
    )
    if not caps or not caps.is_fixed():
        raise Error(f"These are no fields of caps, with one value each: {fields}")
    return caps


class Pipeline:
    def __init__(self, chain: str) -> None:
        Gst.init([])
        try:
            context = shared_context()
            self._bin = _parse(
                f"appsrc name=array-source format=time block=true ! {chain} ! appsink "
                "name=array-sink sync=false max-buffers=2 enable-last-sample=false"
            )
        except GLib.Error as error:
            raise Error(error.message) from None
        self._bin.set_context(context)
        self._source = self._bin.get_by_name("array-source")
        self._sink = self._bin.get_by_name("array-sink")

    def run(
        self, stacks: Sequence[Stack], fields: str = "", expected: Optional[int] = None
    ) -> NDArray[Any]:
        """Sends all frames of `stacks`, and returns those that come out."""
        parts = [(stack, _describe(stack, fields)) for stack in stacks]
        self._source.props.caps = parts[0][1]
        self._sink.props.caps = Gst.Caps.from_string(
            f"video/x-raw,format={stacks[-1].format};"
            f"video/x-raw,format={{{','.join(FORMATS)}}}"
        )
        with ThreadPoolExecutor(1 + COPY_THREADS) as threads:
            try:
                change = self._bin.set_state(Gst.State.PLAYING)
                if change == Gst.StateChangeReturn.FAILURE:
                    self._check_bus()
                    raise Error("The chain could not start.")
                sending = threads.submit(self._send, parts)
                result = self._collect(expected or len(stacks[-1].frames), threads)
            finally:
                # This stops the sender, and frees the buffers before their arrays go.
                self._bin.set_state(Gst.State.NULL)
        sending.result()
        return result

    def _send(self, parts: Sequence[tuple[Stack, Gst.Caps]]) -> None:
        source = _native.address(self._source)
        pts, duration = 0, Gst.SECOND // FRAME_RATE
        try:
            for stack, caps in parts:
                in_place = stack.is_readable_in_place
                self._source.props.caps = caps
                self._source.props.max_bytes = 0 if in_place else QUEUED_BYTES
                for buffer in (wrap_frames if in_place else convert_frames)(stack):
                    times = _native.Buffer.from_address(buffer)
                    times.pts, times.duration = pts, duration
                    pts += duration
                    if _native.push_buffer(source, buffer) != _native.FLOW_OK:
                        return
        finally:
            self._source.emit("end-of-stream")

    def _check_bus(self) -> None:
        kinds = Gst.MessageType.ERROR | Gst.MessageType.WARNING
        while message := self._bin.get_bus().pop_filtered(kinds):
            if message.type == Gst.MessageType.ERROR:
                error, details = message.parse_error()
                if "not-negotiated" in (details or ""):
                    raise Error(
                        "The chain refuses the array's format or size, or ends in "
                        f"none of these in system memory: {', '.join(FORMATS)}."
                    )
                raise Error(f"{message.src.get_name()}: {error.message}")
            warnings.warn(message.parse_warning()[0].message, stacklevel=6)

    def _samples(self) -> Iterator[Sample]:
        sink, patience = _native.address(self._sink), 50 * Gst.MSECOND
        while True:
            while sample := _native.try_pull_sample(sink, patience):
                yield Sample(sample)
            has_ended = self._sink.props.eos
            self._check_bus()
            if has_ended:
                return

    def _collect(self, expected: int, threads: ThreadPoolExecutor) -> NDArray[Any]:
        result = None
        count = caps = 0
        copies: deque[Future[None]] = deque()
        for sample in self._samples():
            if sample.caps != caps:
                caps = sample.caps
                shape, dtype = sample.get_layout()
                if result is None:
                    result = np.empty((expected, *shape), dtype)
                    self._sink.props.max_buffers = 2 + QUEUED_BYTES // result[0].nbytes
                if (shape, dtype) != (result.shape[1:], result.dtype):
                    raise Error("The chain's frames change their size or format.")
            assert result is not None
            while len(copies) >= (COPY_THREADS if count < len(result) else 1):
                copies.popleft().result()
            if count == len(result):
                result = np.concatenate([result, np.empty_like(result)])
            frame = result[count]
            if frame.nbytes < LEAST_THREADED_BYTES:
                sample.copy_to(frame)
            else:
                copies.append(threads.submit(sample.copy_to, frame))
            count += 1
        for copy in copies:
            copy.result()
        if result is None:
            raise Error("The chain gave no frames.")
        return result[:count]
