# Its functions take the place of the OpenCL loader's.
small_gpu_dep = declare_dependency(
  sources: files('small-gpu.c'),
  dependencies: [support_dep, dl_dep],
  link_args: '-rdynamic',
)

foreach name : ['launch', 'elements']
  test('small-gpu-' + name,
    executable('test-small-gpu-' + name, name + '.c', dependencies: small_gpu_dep),
    env: emulated_gpu_test_env, workdir: meson.current_source_dir(),
    depends: plugins, timeout: 1800, suite: 'emulated-gpu')
endforeach

test('compile-for-gpus', find_program('compile'), env: test_env,
  workdir: meson.current_build_dir(), depends: plugins, timeout: 1800)
