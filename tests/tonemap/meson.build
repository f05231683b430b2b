device_suites += {'convert': declare_dependency(sources: files('convert.c'))}
