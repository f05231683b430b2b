foreach name : ['mask', 'noise', 'sepia', 'sobel']
  device_suites += {name: declare_dependency(sources: files(name + '.c'))}
endforeach

benchmarks += {'video': declare_dependency(sources: files('bench.c'))}
