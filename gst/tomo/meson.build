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
  'gstclflatfield.c',
  'gstclgeometry.c',
  'gstclhostmemory.c',
  'gstclringfilter.c',
  'gstclscanmeta.c',
  'gstclscanset.c',
  'gstclscanstore.c',
  'gstclscanutil.c',
  'gstclsinogram.c',
  'gstclview.c',
  'tomo.c',
)
if have_vkfft
  opencl_sources += files('gstclrampfilter.c')
endif
opencl_sources += configure_file(output: 'tomo-config.h',
  configuration: {'HAVE_VKFFT': have_vkfft})
opencl_sources += gnome.compile_resources('tomo-kernels', 'kernels.xml',
  source_dir: kernels_dir, c_name: 'gst_cl_tomo', extra_args: '--internal')
