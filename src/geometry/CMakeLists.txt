target_sources(motes_core PRIVATE mesh.c)
