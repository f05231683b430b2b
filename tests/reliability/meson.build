device_suites += {
  'streams': declare_dependency(sources: files('streams.c')),
  # The shim's functions take the place of the OpenCL loader's.
  'faults': declare_dependency(
    sources: files('faults.c', 'shim.c'),
    dependencies: dl_dep,
    link_args: '-rdynamic',
  ),
}

foreach name, form : {'oclgrind': '0', 'oclgrind-emulated-gpu': '1'}
  test(name, find_program('simulate'), args: ['--data-races', '--uniform-writes'],
    env: test_variables + {'GST_CL_EMULATE_GPU': form}, depends: plugins, timeout: 1800)
endforeach

test('process', executable('test-process', 'process.c', dependencies: support_dep,
    c_args: '-DHAVE_GL=@0@'.format(have_gl.to_int())),
  env: test_env, depends: plugins, timeout: 1800)
