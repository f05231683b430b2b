#!/usr/bin/python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Times tiffsrc and hdf5src beside tifffile and h5py, on files in the page cache.

Each cell is our time over the peer's, then both in ms. They include opening and
closing the files. The peer's is the faster of reading all at once and frame by frame.
"""

import argparse
import tempfile
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import gi  # type: ignore
import h5py  # type: ignore
import numpy as np  # type: ignore
import tifffile  # type: ignore

gi.require_version("Gst", "1.0")
from gi.repository import Gst  # type: ignore  # noqa: E402

Work = Callable[[], object]

ROUNDS = 3
TIFF_CASES: dict[str, dict[str, Any]] = {
    "tiff-folder": {},
    "tiff-stack": {},
    "tiff-imagej": {"imagej": True, "byteorder": ">"},
    "tiff-deflate": {"compression": "zlib", "compressionargs": {"level": 1}},
    "tiff-tiles": {"tile": (128, 128)},
}
GZIP = {"compression": "gzip", "compression_opts": 1, "shuffle": True}
HDF5_CASES: dict[str, Callable[[int, int, int], dict[str, Any]]] = {
    "hdf5-contiguous": lambda n, h, w: {},
    "hdf5-sinogram-order": lambda n, h, w: {},
    "hdf5-frame-chunks": lambda n, h, w: {"chunks": (1, h, w)},
    "hdf5-auto-chunks": lambda n, h, w: {"chunks": True},
    "hdf5-gzip-frames": lambda n, h, w: {"chunks": (1, h, w), **GZIP},
    "hdf5-gzip-auto": lambda n, h, w: GZIP,
    "hdf5-gzip-sinograms": lambda n, h, w: {"chunks": (n, 1, w), **GZIP},
}


def play(source: str, location: Path) -> None:
    pipeline = Gst.parse_launch(f"{source} name=in ! fakesink enable-last-sample=0")
    pipeline.get_by_name("in").props.location = str(location)
    pipeline.set_state(Gst.State.PLAYING)
    message = pipeline.get_bus().timed_pop_filtered(
        Gst.CLOCK_TIME_NONE, Gst.MessageType.EOS | Gst.MessageType.ERROR
    )
    pipeline.set_state(Gst.State.NULL)
    if message.type == Gst.MessageType.ERROR:
        raise message.parse_error().gerror


def tiff_readers(case: str, scan: Any, folder: Path) -> list[Work]:
    files = [folder / f"{i}.tif" for i in range(len(scan))]
    if case == "tiff-folder":
        for file, frame in zip(files, scan, strict=True):
            tifffile.imwrite(file, frame)
    else:
        del files[1:]
        tifffile.imwrite(files[0], scan, **TIFF_CASES[case])
    out = np.ones_like(scan[0])

    def by_frame() -> None:
        for file in files:
            with tifffile.TiffFile(file) as tiff:
                for page in tiff.pages:
                    page.asarray(out=out)

    return [partial(play, "tiffsrc", folder), by_frame, partial(tifffile.imread, files)]


def hdf5_readers(case: str, scan: Any, folder: Path) -> list[Work]:
    path = folder / "scan.h5"
    by_row = case == "hdf5-sinogram-order"
    if by_row:
        scan = scan.swapaxes(0, 1)
    with h5py.File(path, "w") as file:
        data = file.create_dataset("data", data=scan, **HDF5_CASES[case](*scan.shape))
        data.attrs["axes"] = "y:theta:x" if by_row else "theta:y:x"
        step = data.chunks[0] if data.chunks else 1
    out = np.ones_like(scan[:step])

    def by_frame() -> None:
        with h5py.File(path) as file:
            data = file["data"]
            for i in range(0, len(scan), step):
                data.read_direct(out, np.s_[i : i + step], np.s_[: len(scan) - i])

    def at_once() -> None:
        with h5py.File(path) as file:
            file["data"][:]

    return [partial(play, "hdf5src", path), by_frame, at_once]


def time_case(case: str, scan: Any) -> str:
    with tempfile.TemporaryDirectory() as folder:
        make_readers = tiff_readers if case in TIFF_CASES else hdf5_readers
        readers = make_readers(case, scan, Path(folder))
        # In turns, so that a busy moment slows all alike.
        rounds = [[timeit.timeit(r, number=1) for r in readers] for _ in range(ROUNDS)]
    ours, *peers = np.min(rounds, axis=0) * 1e3
    return f"{ours / min(peers):.2f} ({ours:.1f} / {min(peers):.1f})"


def parse_shape(text: str) -> tuple[int, int, int]:
    frames, rows, columns = map(int, text.split("x"))
    return frames, rows, columns


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "shapes",
        metavar="FRAMESxROWSxCOLUMNS",
        type=parse_shape,
        nargs="*",
        default=[(64, 1024, 1024), (1024, 256, 256), (4096, 64, 64)],
    )
    parser.add_argument("--only", default="", help="part of a case's name")
    args = parser.parse_args()
    Gst.init(None)
    random = np.random.default_rng(0)
    scans = [random.integers(9000, 9400, shape, np.uint16) for shape in args.shapes]

    print(" " * 20, *(f"{'x'.join(map(str, shape)):>24}" for shape in args.shapes))
    for case in [name for name in [*TIFF_CASES, *HDF5_CASES] if args.only in name]:
        print(f"{case:20}", *(f"{time_case(case, scan):>24}" for scan in scans))


if __name__ == "__main__":
    main()
