scan_suites = ['flatfield', 'sinogram']
if have_vkfft
  scan_suites += ['rampfilter', 'ringfilter', 'find-axis', 'reconstruction']
  benchmarks += {'scan': declare_dependency(sources: files('bench.c'))}
endif

scan_support = static_library('scan-support', 'scan-support.c',
  dependencies: support_dep.partial_dependency(compile_args: true, includes: true))
foreach name : scan_suites
  device_suites += {name: declare_dependency(sources: files(name + '.c'),
    link_with: scan_support)}
endforeach
