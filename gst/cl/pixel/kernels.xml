<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/freedesktop/gstreamer/opencl">
    <file>access.h</file>
    <file>access-cpu.h</file>
    <file>access-gpu.h</file>
    <file>block.h</file>
    <file>channels.h</file>
    <file>color.h</file>
    <file>gather.h</file>
    <file>grid.h</file>
    <file>load.h</file>
    <file>pixel.h</file>
    <file>planes.h</file>
    <file>store.h</file>
    <file>v210.h</file>
    <file>vector.h</file>
  </gresource>
</gresources>
