#!/usr/bin/python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Times the gst_opencl module beside gst-launch-1.0 with the same elements.

gst-launch-1.0 reads raw frames from the page cache. It writes its result there too, as
the module keeps its own, or else drops it. Each cell is the call's time over the
command's, then both in ms.
"""

import argparse
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import gst_opencl  # type: ignore
import numpy as np  # type: ignore

ROUNDS = 5
REFERENCES = 10
random = np.random.default_rng(0)


@dataclass
class Job:
    call: Callable[[], object]
    frames: Any
    video_format: str
    chain: str


def noise(shape: tuple[int, ...], dtype: str, low: int = 0, high: int = 256) -> Any:
    return random.integers(low, high, shape, np.uint16).astype(dtype, copy=False)


def filtering(chain: str, video_format: str, dtype: str, *shape: int) -> Job:
    stack = noise(shape, dtype)
    return Job(partial(gst_opencl.apply, chain, stack), stack, video_format, chain)


def reconstruction(flat_dtype: str, method: str, *shape: int) -> Job:
    frames = noise((REFERENCES + shape[0], *shape[1:]), "u2", 9000, 9400)
    frames[:REFERENCES] += 9000
    call = partial(
        gst_opencl.reconstruct,
        frames[REFERENCES:],
        np.linspace(0, 180, shape[0], endpoint=False),
        flats=frames[:REFERENCES].astype(flat_dtype),
        method=method,
    )
    chain = (
        f"clflatfield flats={REFERENCES} ! clsinogram projections={shape[0]} ! "
        f"clrampfilter ! clbackproject angle-range=180 method={method}"
    )
    return Job(call, frames, "GRAY16_LE", chain)


CASES: dict[str, Callable[[], Job]] = {
    "apply-sobel-4k": partial(filtering, "clsobel", "GRAY8", "u1", 100, 2160, 3840),
    "apply-sepia-1080p": partial(
        filtering, "clsepia", "RGBA", "u1", 100, 1080, 1920, 4
    ),
    "apply-blur-odd": partial(filtering, "clblur", "RGB", "u1", 150, 1001, 1333, 3),
    "apply-floats": partial(filtering, "clsobel", "GRAY_F32LE", "f4", 50, 2048, 2048),
    "apply-doubles": partial(filtering, "clsobel", "GRAY_F32LE", "f8", 50, 2048, 2048),
    "apply-one-image": partial(filtering, "clsobel", "GRAY8", "u1", 1, 20000, 20000),
    "apply-thumbnails": partial(filtering, "clsobel", "GRAY8", "u1", 20000, 128, 128),
    "reconstruct-direct": partial(reconstruction, "u2", "direct", 720, 64, 1024),
    "reconstruct-fourier": partial(reconstruction, "u2", "fourier", 720, 128, 1024),
    "reconstruct-float-flats": partial(reconstruction, "f8", "fourier", 720, 128, 1024),
    "reconstruct-narrow": partial(reconstruction, "u2", "direct", 360, 2048, 192),
}


def write_frames(frames: Any, path: Path) -> int:
    """Returns a frame's size. GStreamer's rows are a multiple of four bytes."""
    stored = frames.astype("f4", copy=False) if frames.dtype.kind == "f" else frames
    rows = stored.reshape(*frames.shape[:2], -1).view(np.uint8)
    rows = np.pad(rows, [(0, 0), (0, 0), (0, -rows.shape[2] % 4)])
    rows.tofile(path)
    return int(rows[0].size)


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    result = work()
    elapsed = time.perf_counter() - start
    del result  # Freeing it is not timed, and nor is removing the command's file.
    return elapsed


def time_case(job: Job, folder: Path) -> list[str]:
    size = write_frames(job.frames, folder / "in")
    height, width = job.frames.shape[1:3]
    command = (
        f"gst-launch-1.0 -q filesrc location=in blocksize={size} ! video/x-raw,"
        f"format={job.video_format},width={width},height={height},framerate=25/1 ! "
        f"{job.chain} ! video/x-raw ! "
    )
    launches = [
        partial(subprocess.run, (command + sink).split(), cwd=folder, check=True)
        for sink in ("filesink location=out", "fakesink")
    ]
    rounds = []
    # In turns, so that a busy moment slows all alike.
    for _ in range(ROUNDS):
        rounds.append([seconds(work) for work in (job.call, *launches)])
        (folder / "out").unlink()
    ours, *peers = np.min(rounds, axis=0) * 1e3
    return [f"{ours / peer:.2f} ({ours:.0f} / {peer:.0f})" for peer in peers]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="part of a case's name")
    args = parser.parse_args()

    print(" " * 24, f"{'filesink':>20}", f"{'fakesink':>20}")
    for case in [name for name in CASES if args.only in name]:
        with tempfile.TemporaryDirectory() as folder:
            cells = time_case(CASES[case](), Path(folder))
        print(f"{case:24}", *(f"{cell:>20}" for cell in cells), flush=True)


if __name__ == "__main__":
    main()
