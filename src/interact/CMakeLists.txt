target_sources(motes_core PRIVATE grid.c runner.c search.c)
target_sources(motes_core PRIVATE solver.c)
