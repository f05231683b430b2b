opencl_sources += format_choice
opencl_sources += files(
  'elements.c',
  'gstclconvert.c',
  'gstclconverter.c',
  'gstclmemoryring.c',
  'gstclnoise.c',
  'gstclsepia.c',
  'gstclsobel.c',
  'video.c',
)
opencl_sources += gnome.compile_resources('video-kernels', 'kernels.xml',
  source_dir: kernels_dir / 'video', c_name: 'gst_cl_video', extra_args: '--internal')

subdir('scale')
