floatio_suites = {
  'exrsrc': [openexr_dep, []],
  'hdf5src': [hdf5_dep, []],
  'tiffsink': [tiff_dep, ['tifffixture.c']],
  'tiffsrc': [tiff_dep, ['tifffixture.c']],
}

foreach name, suite : floatio_suites
  if suite[0].found()
    test(name,
      executable(name, name + '.c', 'common.c', suite[1],
        include_directories: root_include,
        dependencies: [gst_check_dep, gst_video_dep, math_dep, suite[0]],
      ),
      depends: plugins,
      env: test_env,
      suite: 'floatio',
      timeout: 300,
    )
  endif
endforeach
