target_sources(motes_core PRIVATE
  advance.c agents.c aim.c aim_search.c anchor.c animation.c attributes.c batch.c batch_forces.c
  beneath.c birthplace.c bodies.c capacity.c channels.c cloth.c collide.c collider.c contacts.c
  deaths.c demand.c dynamics.c emission.c emitter.c emitter_check.c events.c export.c fence.c
  flight.c force.c gather.c geometry.c hash.c journal.c link_particles.c links.c litter.c moves.c
  neighbors.c news.c objects.c offspring.c opening.c origin.c outlet.c owners.c packed_geometry.c
  pass.c path.c piece_sweep.c pieces.c pool.c presence.c preview.c prewarm.c profiler.c
  properties.c radix.c read.c response.c ride.c
  replay.c scatter.c selection.c shape.c shape_2d.c span_step.c spawn.c spin.c steer.c store.c
  surface.c sweep.c swirls.c tasks.c throttle.c tile_step.c track.c turn.c usage.c values.c
  vertex.c warp.c workload.c world.c write.c)
