target_sources(motes_core PRIVATE
  cpu_quota.c error.c float_mode.c memory.c openmp_runtime.c sized.c threads.c timer.c version.c)
