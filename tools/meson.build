print_reference = [
  executable('print-reference', 'reference.c', dependencies: gstcl_dep, build_by_default: false),
  plugins,
]
alias_target('reference',
  custom_target(command: print_reference, output: 'reference.md', capture: true))
