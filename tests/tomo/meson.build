foreach name : ['backproject', 'backproject-late', 'backproject-stream']
  device_suites += {name: declare_dependency(
    sources: files(name + '.c', 'backproject-support.c'))}
endforeach

batch_plan_suite = executable('test-batch-plan',
  'batch-plan.c', '../../gst/tomo/gstclbatchplan.c', dependencies: support_dep)
test('batch-plan', batch_plan_suite, env: test_env)

benchmarks += {'backproject': declare_dependency(
  sources: files('../bench/backproject.c'))}
