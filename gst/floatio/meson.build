openexr_dep = dependency('OpenEXR', version: '>= 3.1', include_type: 'system',
  required: get_option('openexr'))

floatio_formats = {
  'openexr': [openexr_dep, files('gstexrfile.c', 'gstexrsrc.c', 'gstprimaries.c')],
}

floatio_sources = []
floatio_args = []
floatio_deps = []
foreach name, format : floatio_formats
  if format[0].found()
    floatio_deps += format[0]
    floatio_sources += format[1]
    floatio_args += '-DHAVE_' + name.to_upper()
  endif
endforeach

if floatio_deps.length() == 0
  subdir_done()
endif

plugins += shared_module('gstfloatio',
  'gstfilelist.c',
  'gstfloatio.c',
  'gstfloatioutil.c',
  'gstframe.c',
  'gstframesrc.c',
  floatio_sources,
  c_args: floatio_args,
  include_directories: root_include,
  dependencies: [gst_base_dep, gst_video_dep, math_dep, floatio_deps],
  gnu_symbol_visibility: 'hidden',
  install: true,
  install_dir: plugins_install_dir,
)
