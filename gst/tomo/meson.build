opencl_sources += files(
  'gstclangles.c',
  'gstclanglesquery.c',
  'gstclaxis.c',
  'gstclaxisfinder.c',
  'gstclbackproject.c',
  'gstclbackprojectcaps.c',
  'gstclbackprojector.c',
  'gstclbackprojectsettings.c',
  'gstclbatchplan.c',
  'gstclcatchup.c',
  'gstclgeometry.c',
  'gstclscanmeta.c',
  'tomo.c',
)
opencl_sources += gnome.compile_resources('tomo-kernels', 'kernels.xml',
  source_dir: kernels_dir, c_name: 'gst_cl_tomo', extra_args: '--internal')

subdir('scan')
