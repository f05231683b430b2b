if not gst_cuda_dep.found()
  subdir_done()
endif

common = files('common.c', 'routes.c', '../support/frames.c')

# Skipped without an NVIDIA GPU.
hardware = executable('test-cuda', common, 'hardware.c', dependencies: [support_dep, cuda_dep])
test('cuda', hardware, env: device_test_env, depends: plugins, timeout: 1800, suite: 'cuda')
test('cuda-samples', hardware, env: test_variables + sample_case + {'CK_FORK': 'no'},
  depends: plugins, timeout: 1800, suite: 'cuda')

# Linked first, it takes the place of the driver and of some OpenCL functions.
simulator = shared_library('cuda', 'simulator.c', 'simulator-opencl.c',
  soversion: '1',
  dependencies: [glib_dep, dl_dep,
    opencl_dep.partial_dependency(compile_args: true),
    cuda_dep.partial_dependency(includes: true)],
  c_args: '-Wno-missing-prototypes')
simulated = executable('test-cuda-simulated', common, 'simulated.c',
  link_with: simulator, dependencies: [support_dep, cuda_dep], build_rpath: '$ORIGIN')
test('cuda-simulated', simulated, env: device_test_env,
  depends: plugins, timeout: 1800, suite: 'device')
test('cuda-simulated-emulated-gpu', simulated, env: emulated_gpu_test_env,
  depends: plugins, timeout: 1800, suite: 'emulated-gpu')

benchmarks += {'cuda': declare_dependency(sources: files('bench.c'))}
