#!/usr/bin/env bash
# Filters a generated clip, or a video or picture, and prints the timing table.
set -euo pipefail

stem=demo-out
filters=(cldevice ! cltonemap ! clsepia ! clnoise sigma=6 ! clmask shape=ellipse width=0.85 height=0.85 feather=60)
source=(videotestsrc num-buffers=150 horizontal-speed=4 ! 'video/x-raw,format=I420,width=1280,height=720')
output=$stem.mp4
# H.264 in 4:2:0 plays everywhere, and needs an even size.
encoder=(videoconvert ! videoscale ! 'video/x-raw,format=I420,width=[2,32768,2],height=[2,32768,2]'
  ! x264enc speed-preset=veryfast pass=qual quantizer=23 ! mp4mux name=mux)

if (($#)); then
  if [[ ! -f $1 || ! -r $1 ]]; then
    echo "Cannot read the file \"$1\"." >&2
    exit 1
  fi
  # Through a descriptor, no character of the name can be taken for syntax.
  exec 3<"$1"
  source=(filesrc location=/dev/fd/3 ! decodebin ! videoconvert ! videoflip video-direction=auto)
  streams=$(gst-discoverer-1.0 /dev/fd/3 2>&1 || true)
  if [[ $streams == *'video(image) #'* ]]; then
    output=$stem.png
    encoder=(videoconvert ! pngenc snapshot=true)
  elif [[ $streams != *'video #'* ]]; then
    printf 'Found no video or picture to decode in "%s":\n%s\n' "$1" "$streams" >&2
    exit 1
  elif [[ $streams == *'audio #'* ]]; then
    source=(filesrc location=/dev/fd/3 ! decodebin name=input
      input. ! audioconvert ! audioresample ! avenc_aac
      ! queue max-size-time=0 max-size-buffers=0 ! mux. input. "${source[@]:4}")
  fi
fi

# The input may be the last run's output.
trap 'rm -f "$output.part"' EXIT
GST_TRACERS=${GST_TRACERS:-cltiming} gst-launch-1.0 -q "${source[@]}" ! "${filters[@]}" \
  ! "${encoder[@]}" ! filesink location="$output.part"
mv "$output.part" "$output"
printf '\nWrote %s\n' "$PWD/$output"
