opencl_sources += files(
  'gstclconvert.c',
  'gstclconverter.c',
  'gstclformatchoice.c',
  'gstclhdrsource.c',
  'gstclmask.c',
  'gstclnoise.c',
  'gstclsepia.c',
  'gstclsobel.c',
  'gstcltonemap.c',
  'gstcltonemapper.c',
  'video.c',
  '../gstprimariesmatrix.c',
)
opencl_sources += gnome.compile_resources('video-kernels', 'kernels.xml',
  source_dir: kernels_dir, c_name: 'gst_cl_video', extra_args: '--internal')
