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

# Built here as well, so that the compiler's warnings and the linter reach it.
static_library('negative', examples / 'negative' / 'gstnegative.c', dependencies: gstcl_dep)
test('example-out-of-tree', expect_output,
  args: ['00 ff ff ff', files('out-of-tree'), meson.project_build_root(), examples / 'negative'],
  env: test_env, depends: plugins, timeout: 300)
