target_sources(motes_core PRIVATE
  advance.c aim.c aim_search.c anchor.c animation.c attributes.c batch.c batch_forces.c bodies.c
  capacity.c channels.c collide.c collider.c dynamics.c emission.c emitter.c emitter_check.c
  events.c export.c fence.c flight.c force.c geometry.c hash.c journal.c litter.c neighbors.c
  news.c objects.c offspring.c origin.c outlet.c packed_geometry.c pass.c pool.c preview.c
  prewarm.c properties.c radix.c read.c replay.c scatter.c selection.c shape.c span_step.c
  spawn.c spin.c store.c surface.c swirls.c tasks.c throttle.c tile_step.c track.c usage.c values.c
  vertex.c world.c write.c)
target_sources(motes_core PRIVATE cloth.c link_particles.c links.c)
target_sources(motes_core PRIVATE agents.c steer.c)
