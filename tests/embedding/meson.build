foreach name : ['clkernel', 'interop']
  device_suites += {name: declare_dependency(sources: files(name + '.c'))}
endforeach

benchmarks += {'clkernel': declare_dependency(sources: files('bench.c'))}
