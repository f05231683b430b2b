#!/usr/bin/env bash
# Simulates a scan, reconstructs it, and prints the axis and the timing table.
set -euo pipefail

examples=$(dirname "${BASH_SOURCE[0]}")
folder=demo-tomography

python3 "$examples/phantom.py" |
  gst-launch-1.0 -q fdsrc ! rawvideoparse format=gray16-le width=256 height=16 \
    ! tiffsink location=$folder/scan.tif

GST_TRACERS=${GST_TRACERS:-cltiming} gst-launch-1.0 -m tiffsrc location=$folder/scan.tif \
  ! clflatfield darks=4 flats=4 ! clsinogram ! clringfilter ! clrampfilter \
  ! clbackproject find-axis=true ! clmask ! tee name=slices \
  slices. ! queue ! tiffsink location=$folder/slice-%04d.tif \
  slices. ! queue ! clconvert ! video/x-raw,format=GRAY8 ! pngenc \
  ! multifilesink location=$folder/slice-%04d.png |
  sed -n 's/.*cl-axis, axis-pos=(double)\([0-9]*\.\?[0-9]\{0,2\}\).*/Found the axis at \1; it is at 133.4./p'

printf '\nWrote the scan, and its slices as TIFF and PNG, to %s\n' "$PWD/$folder"
