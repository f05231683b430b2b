gst_app_dep = dependency('gstreamer-app-1.0', version: gst_requirement)
dl_dep = cc.find_library('dl', required: false)
support_deps = [
  gstcl_dep,
  gst_check_dep,
  gst_app_dep,
  dependency('gstreamer-controller-1.0', version: gst_requirement),
  dependency('json-glib-1.0'),
  gio_dep,
  math_dep,
]

support_dep = declare_dependency(
  link_with: static_library('support', 'picture.c', 'support.c',
    dependencies: support_deps),
  dependencies: support_deps,
)

strict_unmap = static_library('unmap', 'unmap.c',
  dependencies: [gst_check_dep, dl_dep])
