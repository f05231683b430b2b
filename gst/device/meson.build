opencl_sources += files('device.c', 'gstcldevice.c', 'gstcltransfer.c')
