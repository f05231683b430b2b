scan_support = static_library('scan-support', 'scan-support.c',
  dependencies: support_dep.partial_dependency(compile_args: true, includes: true))

foreach name : ['flatfield', 'sinogram', 'ringfilter', 'rampfilter', 'find-axis', 'reconstruction']
  device_suites += {name: declare_dependency(sources: files(name + '.c'),
    link_with: scan_support)}
endforeach

benchmarks += {'scan': declare_dependency(sources: files('bench.c'))}
