target_sources(motes_core PRIVATE error.c memory.c sized.c version.c)
