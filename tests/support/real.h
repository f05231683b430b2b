/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* For tests that take a library function's place. It needs _GNU_SOURCE. */
#pragma once

#include <dlfcn.h>

/* The library's own function of that name. */
#define REAL(name) ((__typeof__ (&name)) dlsym (RTLD_NEXT, #name))
