# SPDX-License-Identifier: LGPL-2.1-or-later
"""The gst_opencl module, against float64 references."""

import multiprocessing
import tracemalloc
import unittest

import gst_opencl
import numpy as np

rng = np.random.default_rng(1)
NEGATIVE = 'clkernel source="r = 1 - r; g = 1 - g; b = 1 - b;"'


def disc_scan(angles, axis, columns=61, rows=3):
    """A disc of radius 9 and attenuation 0.02 (row + 1), 12 pixels from the axis."""
    bins = np.arange(columns) + 0.5 - axis - 12 * np.cos(np.radians(angles))[:, None]
    chords = 2 * np.sqrt(np.maximum(81 - bins**2, 0))
    return 0.02 * chords[:, None, :] * np.arange(1, rows + 1)[:, None]


class Apply(unittest.TestCase):
    def test_every_shape_at_an_odd_width(self):
        for dtype, white, shape in [
            (np.uint8, 255, (5, 7)),
            (np.uint8, 255, (5, 7, 1)),
            (np.uint8, 255, (5, 7, 3)),
            (np.uint8, 255, (40, 5, 7)),
            (np.uint8, 255, (1, 5, 7, 3)),
            (">u2", 65535, (5, 7)),
            (np.float64, 1, (2, 5, 7)),
        ]:
            with self.subTest(dtype=dtype, shape=shape):
                image = (rng.random(shape) * white).astype(dtype)
                result = gst_opencl.apply(NEGATIVE, image)
                self.assertEqual(result.shape, shape)
                np.testing.assert_allclose(
                    result, white - image.astype(float), atol=1e-6 * white
                )

    def test_a_view_with_strides_is_read_and_left_alone(self):
        whole = rng.integers(0, 256, (10, 14), np.uint8)
        before = whole.copy()
        result = gst_opencl.apply(NEGATIVE, whole[::-2, 1::2])
        np.testing.assert_array_equal(result, 255 - before[::-2, 1::2])
        np.testing.assert_array_equal(whole, before)

    def test_the_chain_chooses_size_and_format(self):
        image = np.full((6, 14), 51, np.uint8)
        result = gst_opencl.apply(
            "clscale ! video/x-raw,format=GRAY_F32LE,width=7,height=3", image
        )
        np.testing.assert_allclose(result, np.full((3, 7), 0.2), atol=1e-5)

    def test_frames_that_pass_through_are_copied(self):
        image = rng.integers(0, 256, (3, 5, 7), np.uint8)
        result = gst_opencl.apply("identity", image)
        np.testing.assert_array_equal(result, image)
        self.assertFalse(np.shares_memory(result, image))

    def test_errors_name_their_cause(self):
        image = np.zeros((5, 7), np.uint8)
        for chain, cause in [
            ("clnothing", "clnothing"),
            ('clkernel source="oops"', "did not compile"),
            ("clblur sigma=1e9", "sigma is out of the range"),
            ("video/x-raw,width=9 ! clsobel", "refuses"),
        ]:
            with self.assertRaisesRegex(gst_opencl.Error, cause):
                gst_opencl.apply(chain, image)
        with self.assertRaisesRegex(ValueError, "int64"):
            gst_opencl.apply("clsobel", image.astype(np.int64))
        with self.assertRaisesRegex(gst_opencl.Error, "one value each"):
            gst_opencl.apply("clsobel", image, caps="framerate=[1/1,2/1]")

    def test_an_error_stops_a_stack_that_is_still_being_converted(self):
        stack = np.broadcast_to(0.5, (100_000, 512, 512))
        with self.assertRaisesRegex(gst_opencl.Error, "did not compile"):
            gst_opencl.apply('clkernel source="oops"', stack)

    def test_large_frames_keep_their_order(self):
        stack = rng.integers(0, 256, (12, 700, 801), np.uint8)
        for view in (stack, stack[::-1, 3:], stack[:, :, 2:]):
            np.testing.assert_array_equal(gst_opencl.apply(NEGATIVE, view), 255 - view)

    def test_the_chain_may_add_frames(self):
        stack = rng.integers(0, 256, (3, 700, 801), np.uint8)
        chain = "videorate ! video/x-raw,framerate=100/1"
        result = gst_opencl.apply(chain, stack)
        np.testing.assert_array_equal(result[[0, 4, -1]], stack)


class Reconstruct(unittest.TestCase):
    def assert_discs(self, slices):
        self.assertEqual(slices.shape, (3, 61, 61))
        y, x = np.mgrid[:61, :61] - 30
        distance = np.hypot(x - 12, y)
        for row, each in enumerate(slices, 1):
            self.assertAlmostEqual(
                each[distance < 6].mean(), 0.02 * row, delta=5e-4 * row
            )
            self.assertLess(
                abs(each[(distance > 12) & (np.hypot(x, y) < 24)]).mean(), 1e-3 * row
            )

    def test_attenuation_at_shuffled_angles(self):
        angles = rng.permutation(np.arange(90) * 2.0)
        self.assert_discs(
            gst_opencl.reconstruct(disc_scan(angles, 28), angles, axis_pos=28)
        )

    def test_counts_with_averaged_references(self):
        angles = np.arange(90) * 2.0
        flat = rng.uniform(2e4, 3e4, (3, 61))
        counts = (
            (100 + flat * np.exp(-disc_scan(angles, 30.5))).round().astype(np.uint16)
        )
        darks = np.full((2, 3, 61), 100, np.uint16)
        self.assert_discs(
            gst_opencl.reconstruct(counts, angles, darks=darks, flats=flat + 100)
        )

    def test_no_scan_is_held_twice(self):
        counts = np.full((400, 8, 512), 1000, np.uint16)
        angles = np.arange(400) * 0.45
        for scan in (counts, counts[:, :4], counts.astype(float)):
            flat = np.full(scan.shape[1:], 2000.5)
            tracemalloc.start()
            gst_opencl.reconstruct(scan, angles, flats=flat, roi_width=8, roi_height=8)
            peak = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
            self.assertLess(peak, scan.size)

    def test_a_setting_stays_text(self):
        angles = np.arange(4) * 45.0
        for settings in (
            {"precision": 'half" ! clmask name="a'},
            {"no_such": 1},
            {"axis_pos": 1e30},
        ):
            with self.assertRaisesRegex(
                gst_opencl.Error, "precision|no-such|axis-pos is out"
            ):
                gst_opencl.reconstruct(disc_scan(angles, 30), angles, **settings)
        with self.assertRaisesRegex(ValueError, "angles"):
            gst_opencl.reconstruct(disc_scan(angles, 30), angles[1:])
        with self.assertRaisesRegex(ValueError, "radians"):
            gst_opencl.reconstruct(disc_scan(angles, 30), np.radians(angles))


class Workers(unittest.TestCase):
    def test_a_forked_worker_is_told_so(self):
        image = np.zeros((5, 7), np.uint8)
        gst_opencl.apply(NEGATIVE, image)
        with multiprocessing.get_context("fork").Pool(1) as pool:
            with self.assertRaisesRegex(gst_opencl.Error, "fork"):
                pool.apply_async(gst_opencl.apply, (NEGATIVE, image)).get(60)


unittest.main()
