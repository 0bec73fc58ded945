target_sources(motes_core PRIVATE
  grid.c joints.c link_plan.c link_step.c links.c runner.c search.c tethers.c)
target_sources(motes_core PRIVATE solver.c)
target_sources(motes_core PRIVATE crowd.c walls.c)
