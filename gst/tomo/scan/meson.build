opencl_sources += files(
  'gstclflatfield.c',
  'gstclhostmemory.c',
  'gstclringfilter.c',
  'gstclscanstore.c',
  'gstclscanutil.c',
  'gstclsinogram.c',
  'scan.c',
)
if have_vkfft
  opencl_sources += files('gstclrampfilter.c')
endif
opencl_sources += configure_file(output: 'scan-config.h',
  configuration: {'HAVE_VKFFT': have_vkfft})
opencl_sources += gnome.compile_resources('scan-kernels', 'kernels.xml',
  source_dir: kernels_dir, c_name: 'gst_cl_scan', extra_args: '--internal')
