#!/usr/bin/python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Times tiffsrc and hdf5src beside tifffile and h5py, on files in the page cache.

Our time is that of gst-launch-1.0, opening the files included, less that of an
empty pipeline that loads the plugin. A peer's is the faster of reading all at
once and frame by frame.
"""

import argparse
import subprocess
import tempfile
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import h5py  # type: ignore
import numpy as np  # type: ignore
import tifffile  # type: ignore

TIFF_CASES: dict[str, dict[str, Any]] = {
    "tiff-folder": {},
    "tiff-stack": {},
    "tiff-imagej": {"imagej": True, "byteorder": ">"},
    "tiff-deflate": {"compression": "zlib", "compressionargs": {"level": 1}},
    "tiff-tiles": {"tile": (128, 128)},
}
GZIP = {"compression": "gzip", "compression_opts": 1, "shuffle": True}
HDF5_CASES: dict[str, Callable[[int, int], dict[str, Any]]] = {
    "hdf5-contiguous": lambda frames, side: {},
    "hdf5-frame-chunks": lambda frames, side: {"chunks": (1, side, side)},
    "hdf5-auto-chunks": lambda frames, side: {"chunks": True},
    "hdf5-gzip-frames": lambda frames, side: {"chunks": (1, side, side), **GZIP},
    "hdf5-gzip-auto": lambda frames, side: GZIP,
    "hdf5-gzip-sinograms": lambda frames, side: {"chunks": (frames, 1, side), **GZIP},
}


def best(work: Callable[[], object]) -> float:
    return min(timeit.repeat(work, number=1, repeat=3))


def launch(*source: str, sink: str = "fakesink enable-last-sample=0") -> float:
    command = ["gst-launch-1.0", "-q", *source, "!", *sink.split()]
    return best(partial(subprocess.run, command, check=True))


def time_tiff(case: str, scan: Any, folder: Path) -> float:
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

    return min(best(by_frame), best(partial(tifffile.imread, files)))


def time_hdf5(case: str, scan: Any, path: Path) -> float:
    with h5py.File(path, "w") as file:
        file.create_dataset("data", data=scan, **HDF5_CASES[case](*scan.shape[:2]))
    with h5py.File(path) as file:
        data = file["data"]
        step = data.chunks[0] if data.chunks else 1
        out = np.ones_like(scan[:step])

        def by_frame() -> None:
            for i in range(0, len(scan), step):
                data.read_direct(out, np.s_[i : i + step], np.s_[: len(scan) - i])

        return min(best(by_frame), best(lambda: data[:]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--frames", type=int, default=64)
    parser.add_argument("--side", type=int, default=1024)
    parser.add_argument("--only", default="", help="part of a case's name")
    args = parser.parse_args()
    shape = (args.frames, args.side, args.side)
    scan = np.random.default_rng(0).integers(9000, 9400, shape, dtype=np.uint16)
    with tempfile.TemporaryDirectory() as folder:
        start_up = launch(
            "fakesrc", "num-buffers=0", sink=f"tiffsink location={folder}/a"
        )

    print(f"{'case':22}{'ours, ms':>10}{'peer, ms':>10}{'speed-up':>10}")
    for case in [name for name in [*TIFF_CASES, *HDF5_CASES] if args.only in name]:
        with tempfile.TemporaryDirectory() as folder:
            if case in TIFF_CASES:
                peer = time_tiff(case, scan, Path(folder))
                ours = launch("tiffsrc", f"location={folder}") - start_up
            else:
                path = Path(folder, "scan.h5")
                peer = time_hdf5(case, scan, path)
                ours = launch("hdf5src", f"location={path}") - start_up
        print(f"{case:22}{ours * 1e3:10.1f}{peer * 1e3:10.1f}{peer / ours:10.2f}")


if __name__ == "__main__":
    main()
