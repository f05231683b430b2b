foreach name : ['backproject', 'backproject-late', 'backproject-stream']
  device_suites += {name: declare_dependency(
    sources: files(name + '.c', 'backproject-support.c'))}
endforeach

benchmarks += {'backproject': declare_dependency(
  sources: files('../bench/backproject.c'))}
