project('application', 'c')

executable('application', 'application.c',
  dependencies: dependency('gstreamer-cl-1.0', fallback: 'gst-opencl'))
