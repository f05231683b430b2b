<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/freedesktop/gstreamer/opencl">
    <file>convert.cl</file>
    <file>elementary.h</file>
    <file>light.h</file>
    <file>mask.cl</file>
    <file>noise.cl</file>
    <file>range.cl</file>
    <file>sepia.cl</file>
    <file>sobel.cl</file>
    <file>tonecurve.cl</file>
    <file>tonecurve.h</file>
    <file>tonemap.cl</file>
    <file>tonemeasure.cl</file>
    <file>transfer.h</file>
  </gresource>
</gresources>
