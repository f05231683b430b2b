#!/usr/bin/python3
"""Filters NumPy images and prints the time that each kernel took."""

import gi
import numpy as np
from numpy.typing import NDArray

gi.require_versions({"Gst": "1.0", "GstCl": "1.0"})
from gi.repository import Gst, GstCl  # noqa: E402

WIDTH, HEIGHT = 640, 360


def filter_image(pipeline: Gst.Pipeline, image: NDArray[np.uint8]) -> NDArray[np.uint8]:
    source, sink = pipeline.get_by_name("source"), pipeline.get_by_name("sink")
    source.emit("push-buffer", Gst.Buffer.new_wrapped(image.tobytes()))
    sample = sink.emit("try-pull-sample", 60 * Gst.SECOND)
    if sample is None:
        message = pipeline.get_bus().pop_filtered(Gst.MessageType.ERROR)
        raise RuntimeError(message.parse_error()[0] if message else "no frame came")

    buffer = sample.get_buffer()
    for index in range(GstCl.buffer_get_n_timings(buffer)):
        _, timing = GstCl.buffer_get_timing(buffer, index)
        print(f"{timing.name} took {(timing.end - timing.start) / 1e3:.1f} us")
    pixels = buffer.extract_dup(0, buffer.get_size())
    return np.frombuffer(pixels, np.uint8).reshape(image.shape)


def main() -> None:
    Gst.init([])
    # GStreamer pads rows to 4 bytes, so RGBA fits an array of any width.
    pipeline = Gst.parse_launch(
        "appsrc name=source ! "
        f"video/x-raw,format=RGBA,width={WIDTH},height={HEIGHT},framerate=0/1 ! "
        "clsepia ! appsink name=sink"
    )
    pipeline.set_context(GstCl.Context.new("auto").share())
    pipeline.set_state(Gst.State.PLAYING)
    for gray in (64, 128):
        result = filter_image(pipeline, np.full((HEIGHT, WIDTH, 4), gray, np.uint8))
        print(f"grey {gray} became {result[0, 0, :3].tolist()}")
    pipeline.set_state(Gst.State.NULL)


if __name__ == "__main__":
    main()
