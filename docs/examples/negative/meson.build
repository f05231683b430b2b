project('gst-negative', 'c', version: '1.0')

shared_module('gstnegative', 'gstnegative.c',
  dependencies: dependency('gstreamer-cl-1.0'),
  install: true,
  install_dir: get_option('libdir') / 'gstreamer-1.0',
)
