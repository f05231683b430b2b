test_variables = {
  # gst-check fails a test on a critical, unless GLib is to trap: PoCL's LLVM ignores traps.
  'G_DEBUG': '',
  # The slice allocator's caches would hide leaks, or pass for one.
  'G_SLICE': 'always-malloc',
  # So would malloc's, of which each of a CPU driver's threads has one.
  'GLIBC_TUNABLES': 'glibc.malloc.tcache_count=0',
  'CK_DEFAULT_TIMEOUT': '600',
  'GST_PLUGIN_PATH_1_0': meson.project_build_root() / 'gst',
  'GST_REGISTRY_1_0': meson.current_build_dir() / 'registry.bin',
}
test_env = environment(test_variables)

# Opening a device takes longer than most tests, so a suite is one process.
device_test_env = environment(test_variables + {'CK_FORK': 'no'})
emulated_gpu_test_env = environment(
  test_variables + {'CK_FORK': 'no', 'GST_CL_EMULATE_GPU': '1'})

integrated_gpu_test_env = environment(
  test_variables + {'CK_FORK': 'no', 'GST_CL_EMULATE_GPU': 'integrated'})
# The suites about memory also run as on a GPU that shares the host's.
memory_suites = ['dataflow', 'faults', 'interop', 'memory', 'negotiation', 'streams']

# These have a case that needs GST_CL_SAMPLES: see support/skip.h.
sample_suites = ['exrsrc', 'find-axis', 'flatfield', 'hdf5src', 'reconstruction', 'ringfilter',
  'tiffsrc', 'tonemap', 'tonemap-stream']
sample_case = {'CK_RUN_CASE': 'samples'}

subdir('support')
subdir('bench')

# Each folder adds to these. An entry is 'name': declare_dependency(sources: ...).
# A device suite runs twice, the second time on the code for a discrete GPU.
device_suites = {}
benchmarks = {'matrix': declare_dependency(sources: files('bench/matrix.c'))}
subdir('core')
subdir('video')
subdir('tonemap')
subdir('grade')
subdir('region')
subdir('tomo')
subdir('scan')
subdir('projection')
subdir('gl')
subdir('cuda')
subdir('floatio')
subdir('embedding')
subdir('reliability')
subdir('drivers')
subdir('python')
subdir('install')

foreach name, parts : device_suites
  suite = executable('test-' + name, link_whole: strict_unmap, dependencies: [support_dep, parts])
  test(name, suite, env: device_test_env, depends: plugins, timeout: 1800, suite: 'device')
  test(name + '-emulated-gpu', suite, env: emulated_gpu_test_env,
    depends: plugins, timeout: 1800, suite: 'emulated-gpu')
  if name in sample_suites
    variables = test_variables + sample_case + {'CK_FORK': 'no'}
    test(name + '-samples', suite, env: variables,
      depends: plugins, timeout: 1800, suite: 'device')
    test(name + '-samples-emulated-gpu', suite, env: variables + {'GST_CL_EMULATE_GPU': '1'},
      depends: plugins, timeout: 1800, suite: 'emulated-gpu')
  endif
  if name in memory_suites
    test(name + '-integrated-gpu', suite, env: integrated_gpu_test_env,
      depends: plugins, timeout: 1800, suite: 'emulated-gpu')
  endif
endforeach

foreach name, parts : benchmarks
  executable('bench-' + name, dependencies: [bench_dep, parts])
endforeach
