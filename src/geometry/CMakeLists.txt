target_sources(motes_core PRIVATE
  bvh.c clearance.c hull.c mesh.c orient.c probe.c section.c sweep.c walls.c)
