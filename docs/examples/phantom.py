#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Writes a simulated scan to standard output, as raw GRAY16_LE frames.

Darks and flats come first. The detector has noise, uneven gains that drift
after the flats, and a dead column, and the axis is off its middle.
"""

import math
import random
import struct
import sys

COLUMNS, ROWS, ANGLES = 256, 16, 240
DARKS = FLATS = 4
AXIS = 133.4
DEAD_COLUMN = 171
DARK_COUNTS, BEAM_COUNTS = 100, 40000

# Attenuation per pixel, the three half axes, and the centre (x, y, row).
ELLIPSOIDS = [
    (0.020, 84, 108, 60, 0, 0, 8),
    (-0.014, 78, 101, 57, 0, 2, 8),
    (-0.004, 14, 38, 14, 27, 0, 8),
    (-0.004, 19, 48, 14, -27, 0, 8),
    (0.003, 26, 29, 11, 0, -48, 5),
    (0.006, 6, 6, 9, 0, 14, 8),
    (0.010, 3, 3, 7, -10, 72, 9),
    (0.010, 4, 4, 7, 8, 72, 7),
]


def attenuation(angle: float, row: int) -> list[float]:
    """The line integrals for one detector row."""
    sums = [0.0] * COLUMNS
    cos, sin = math.cos(angle), math.sin(angle)
    for value, half_x, half_y, half_z, x, y, z in ELLIPSOIDS:
        section = 1 - ((row + 0.5 - z) / half_z) ** 2
        reach = math.hypot(half_x * cos, half_y * sin)
        center = AXIS + x * cos - y * sin
        for column in range(int(center - reach), int(center + reach) + 1):
            inside = section - ((column + 0.5 - center) / reach) ** 2
            if inside > 0:
                sums[column] += 2 * value * half_x * half_y / reach * math.sqrt(inside)
    return sums


def write_row(photons: list[float]) -> None:
    photons[DEAD_COLUMN] = 0
    counts = (round(random.gauss(DARK_COUNTS + n, math.sqrt(n + 9))) for n in photons)
    sys.stdout.buffer.write(struct.pack(f"<{COLUMNS}H", *counts))


def main() -> None:
    random.seed(1)
    beam = [
        [random.gauss(BEAM_COUNTS, 2000) for _ in range(COLUMNS)] for _ in range(ROWS)
    ]
    for frame in range(DARKS + FLATS):
        for flat in beam:
            write_row([n * (frame >= DARKS) for n in flat])

    beam = [[n * random.gauss(1, 0.005) for n in flat] for flat in beam]
    for frame in range(ANGLES):
        for row, flat in enumerate(beam):
            path = attenuation(math.pi * frame / ANGLES, row)
            write_row([n * math.exp(-a) for n, a in zip(flat, path)])


if __name__ == "__main__":
    main()
