project('gst-stretch', 'c', version: '1.0')

shared_module('gststretch', 'gststretch.c',
  c_args: '-DGST_USE_UNSTABLE_API',
  dependencies: dependency('gstreamer-cl-1.0'),
  install: true,
  install_dir: get_option('libdir') / 'gstreamer-1.0',
)
