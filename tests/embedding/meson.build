foreach name : ['clkernel', 'interop']
  device_suites += {name: declare_dependency(sources: files(name + '.c'))}
endforeach

benchmarks += {'clkernel': declare_dependency(sources: files('bench.c'))}

examples = meson.project_source_root() / 'docs' / 'examples'
expect_output = find_program('expect-output')

foreach name, check : {
  'own-context': ['149 119 63, sepia took'],
  'animate': ['width=1.23', 'fakesink'],
}
  example = executable(name, examples / name + '.c', dependencies: support_deps)
  test('example-' + name, expect_output, args: [check[0], example, check.get(1, [])],
    env: test_env, depends: plugins, timeout: 300)
endforeach

test('documented-commands', expect_output,
  args: ['Got EOS', files('documented-commands', '../../docs/embedding.md')],
  env: test_env, depends: plugins, timeout: 300)

# Built here as well, so that the compiler's warnings and the linter reach it.
foreach name : ['negative', 'stretch']
  static_library(name, examples / name / 'gst' + name + '.c', dependencies: gstcl_dep)
endforeach
test('example-out-of-tree', expect_output,
  args: ['00 ff ff ff', files('out-of-tree'), meson.project_build_root(), examples / 'negative'],
  env: test_env, depends: plugins, timeout: 300)

test('pixel-layer-manual', find_program('pixel-layer'),
  args: [meson.project_build_root(), meson.project_source_root() / 'docs'],
  env: test_env, depends: plugins, timeout: 600)

# The first Python that has the modules; Debian's may not be first in PATH.
foreach name : gstcl_gir.length() > 0 ? ['python3', '/usr/bin/python3'] : []
  python = find_program(name, required: false)
  if python.found() and run_command(python, '-c', 'import gi, numpy', check: false).returncode() == 0
    test('example-numpy', expect_output,
      args: ['128 became [149, 119, 63]', python.full_path(), files(examples / 'numpy_frames.py')],
      env: test_variables + {
        'GI_TYPELIB_PATH': meson.project_build_root() / 'gst' / 'cl',
        'LD_LIBRARY_PATH': meson.project_build_root() / 'gst' / 'cl',
      },
      depends: [plugins, gstcl_gir], timeout: 300)
    break
  endif
endforeach
