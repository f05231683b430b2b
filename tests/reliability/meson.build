device_suites += {
  'streams': declare_dependency(sources: files('streams.c')),
  # The shim's functions take the place of the OpenCL loader's.
  'faults': declare_dependency(
    sources: files('faults.c', 'shim.c'),
    dependencies: cc.find_library('dl', required: false),
    link_args: '-rdynamic',
  ),
}

if find_program('oclgrind', required: false).found()
  test('oclgrind', find_program('simulate'), env: test_env,
    depends: plugins, timeout: 1800)
endif
