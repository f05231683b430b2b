opencl_sources += files('tomo.c')
