bench_deps = [gstcl_dep, gst_app_dep, gio_dep, math_dep]

bench_dep = declare_dependency(
  link_with: static_library('bench', 'copy.c', 'ffmpeg.c', 'launch.c', 'main.c',
    'pipeline.c', dependencies: bench_deps),
  dependencies: bench_deps,
)
