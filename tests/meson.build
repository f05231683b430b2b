test_env = environment({
  'G_DEBUG': 'fatal-criticals',
  'CK_DEFAULT_TIMEOUT': '600',
  'GST_PLUGIN_PATH_1_0': meson.project_build_root() / 'gst',
  'GST_REGISTRY_1_0': meson.current_build_dir() / 'registry.bin',
})

subdir('floatio')
