have_vkfft = cc.has_header('vkFFT.h', required: get_option('vkfft'))
if have_vkfft
  gstcl_optional_sources += files('gstclfft.c')
  gstcl_headers += files('gstclfft.h')
endif
