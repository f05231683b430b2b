<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/freedesktop/gstreamer/opencl">
    <file>move.h</file>
    <file>resample-cpu.h</file>
    <file>resample-gpu.h</file>
    <file>resample.h</file>
    <file>scale.cl</file>
    <file>turn-cpu.h</file>
  </gresource>
</gresources>
