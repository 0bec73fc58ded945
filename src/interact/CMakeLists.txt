target_sources(motes_core PRIVATE
  bounce.c bundles.c crowd.c districts.c grid.c islands.c joints.c link_plan.c link_step.c links.c
  pairs.c runner.c search.c seating.c shove.c sleep.c slow_motion.c solver.c solver_room.c
  tethers.c walls.c)
