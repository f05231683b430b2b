python = import('python').find_installation('python3',
  required: get_option('python').require(gstcl_gir.length() > 0,
    error_message: 'it needs introspection'))

if python.found()
  python.install_sources(
    'gst_opencl/__init__.py',
    'gst_opencl/_buffers.py',
    'gst_opencl/_frames.py',
    'gst_opencl/_native.py',
    'gst_opencl/_pipeline.py',
    'gst_opencl/py.typed',
    subdir: 'gst_opencl',
  )
  meson.add_devenv({'PYTHONPATH': meson.current_source_dir()}, method: 'prepend')
endif
