subdir('floatio')
