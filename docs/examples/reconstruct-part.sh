#!/usr/bin/env bash
# Reconstructs some detector rows of an HDF5 scan into FOLDER/slice-ROW.tif.
set -euo pipefail

if (($# != 5)); then
  echo "usage: $0 SCAN.h5 FOLDER AXIS-POS FIRST-ROW ROWS" >&2
  exit 2
fi

# Not -q, which would hide warnings such as that of an aborted scan.
exec gst-launch-1.0 --no-position hdf5src location="$1" first-row="$4" rows="$5" \
  ! clflatfield ! clsinogram ! clringfilter ! clrampfilter \
  ! clbackproject axis-pos="$3" ! clmask \
  ! tiffsink location="$2/slice-%05d.tif"
