tone_reference = files('reference.c')

device_suites += {
  'convert': declare_dependency(sources: files('convert.c')),
  'tonemap': declare_dependency(sources: [files('tonemap.c'), tone_reference]),
  'tonemap-stream': declare_dependency(sources: [files('stream.c'), tone_reference]),
}

benchmarks += {'tonemap': declare_dependency(sources: files('bench.c'))}
