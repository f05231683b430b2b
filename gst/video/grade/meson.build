cube_parser = files('gstclcube.c', 'gstclcubetext.c')
opencl_sources += cube_parser
opencl_sources += files(
  'grade.c',
  'gstclatlas.c',
  'gstcllocation.c',
  'gstcllogo.c',
  'gstcllut.c',
  'gstclluttables.c',
  'gstcloverlay.c',
  'gstclpicture.c',
  'gstclpictureheader.c',
  'gstclrectangles.c',
  'gstclsprite.c',
)
opencl_sources += gnome.compile_resources('grade-kernels', 'kernels.xml',
  source_dir: kernels_dir / 'video', c_name: 'gst_cl_grade', extra_args: '--internal')
