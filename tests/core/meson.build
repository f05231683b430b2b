foreach name : ['dataflow', 'memory', 'negotiation']
  device_suites += {name: declare_dependency(sources: files(name + '.c'))}
endforeach

# These start other processes or need a fresh one for each test.
foreach name : ['context', 'errors', 'format', 'tracer']
  sources = [name + '.c', name == 'tracer' ? timing_table : []]
  test(name, executable('test-' + name, sources, dependencies: support_dep),
    env: test_env, depends: plugins, timeout: 1800)
endforeach

benchmarks += {'core': declare_dependency(sources: files('bench.c'))}
