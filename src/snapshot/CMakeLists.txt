target_sources(motes_core PRIVATE
  bytes.c contacts.c format.c links.c load_object.c load_particles.c load_world.c restore.c save.c)
