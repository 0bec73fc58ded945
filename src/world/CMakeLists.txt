target_sources(motes_core PRIVATE
  advance.c aim.c attributes.c batch.c capacity.c collide.c collider.c dynamics.c emission.c
  emitter.c fence.c flight.c force.c geometry.c hash.c journal.c objects.c pass.c pool.c
  preview.c properties.c read.c replay.c selection.c span_step.c spawn.c tasks.c throttle.c
  tile_step.c world.c write.c)

# Reading, writing and saving what a world holds.
target_sources(motes_core PRIVATE
  channels.c export.c outlet.c packed_geometry.c radix.c spin.c store.c values.c vertex.c)
target_sources(motes_core PRIVATE aim_search.c batch_forces.c swirls.c)
