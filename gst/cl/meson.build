gstcl_sources = files(
  'gstclbatchfilter.c',
  'gstclbufferpool.c',
  'gstclcontext.c',
  'gstclcontextlookup.c',
  'gstcldeviceinfo.c',
  'gstclerror.c',
  'gstclfilter.c',
  'gstclfilterallocation.c',
  'gstclfiltercaps.c',
  'gstclfilterdataflow.c',
  'gstclfiltersettings.c',
  'gstclflight.c',
  'gstclformat.c',
  'gstclframe.c',
  'gstclimport.c',
  'gstcljob.c',
  'gstclmemory.c',
  'gstclparams.c',
  'gstclpixelfilter.c',
  'gstclpixelpass.c',
  'gstclpixelsource.c',
  'gstclprogram.c',
  'gstclsettings.c',
  'gstclstorage.c',
  'gstcltiming.c',
  'gstcltimingmeta.c',
)

gstcl_headers = files(
  'cl-prelude.h',
  'cl.h',
  'gstclbatchfilter.h',
  'gstclbufferpool.h',
  'gstclcontext.h',
  'gstclcontextlookup.h',
  'gstcldeviceinfo.h',
  'gstclfilter.h',
  'gstclformat.h',
  'gstclframe.h',
  'gstcljob.h',
  'gstclmemory.h',
  'gstclpixelfilter.h',
  'gstclpixelpass.h',
  'gstclprogram.h',
  'gstclsettings.h',
  'gstcltiming.h',
  'gstcltimingmeta.h',
)

gstcl_public_deps = [gst_dep, gst_base_dep, gst_video_dep, opencl_dep]

# Optional parts add their sources, dependencies and definitions to these.
gstcl_optional_sources = []
gstcl_optional_deps = []
gstcl_optional_args = []
subdir('gl')
subdir('fft')

gstcl = library('gstcl-' + api_version,
  gstcl_sources,
  gstcl_optional_sources,
  gnome.compile_resources('kernels', 'kernels.xml', source_dir: kernels_dir,
    c_name: 'gst_cl_pixel_layer', extra_args: '--internal'),
  c_args: gstcl_optional_args,
  dependencies: [gstcl_public_deps, gstcl_optional_deps, glib_dep, gio_dep, math_dep],
  include_directories: root_include,
  gnu_symbol_visibility: 'hidden',
  version: '0.1.0',
  install: true,
)

gstcl_dep = declare_dependency(
  link_with: gstcl,
  include_directories: root_include,
  dependencies: gstcl_public_deps,
)
