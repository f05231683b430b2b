opencl_sources += files(
  'device.c',
  'gstcldevice.c',
  'gstcldeviceprovider.c',
  'gstcltransfer.c',
)
