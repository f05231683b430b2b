opencl_sources += files(
  'gstclaxis.c',
  'gstclaxisfinder.c',
  'gstclbackproject.c',
  'gstclbackprojector.c',
  'gstclbackprojectsettings.c',
  'gstclgeometry.c',
  'gstclscanmeta.c',
  'tomo.c',
)
opencl_sources += gnome.compile_resources('tomo-kernels', 'kernels.xml',
  source_dir: kernels_dir, c_name: 'gst_cl_tomo', extra_args: '--internal')

# For find-axis and the ramp filter's response.
gstcl_dep = declare_dependency(dependencies: [gstcl_dep,
  dependency('gstreamer-fft-1.0', version: gst_requirement)])

subdir('scan')
