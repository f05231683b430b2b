timing_table = files('gstcltimingtable.c')
opencl_sources += timing_table
opencl_sources += files('gstcltimeline.c', 'gstcltimingrecords.c', 'gstcltimingtracer.c')
