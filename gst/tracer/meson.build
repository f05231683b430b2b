opencl_sources += files('gstcltimingtable.c', 'gstcltimeline.c', 'gstcltimingtracer.c')
