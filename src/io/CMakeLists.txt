set(libraries LibYAML::LibYAML PNG::PNG ZLIB::ZLIB json-c::json-c -pthread m)

# An object library, so that the command and the tests can reach its hidden functions.
add_library(motes_io_objects OBJECT
  arena.c bench_results.c bgeo.c bgeo_reader.c checkpoint.c convert.c crate.c fga_reader.c
  fingerprint.c format.c height_map.c input.c keys.c mesh_file.c names.c node.c
  npy.c npy_reader.c number.c obj_reader.c output.c override.c pattern.c ply.c ply_header.c
  ply_reader.c png_frame.c point_columns.c relay.c scene.c scene_agents.c scene_collider_keys.c
  scene_emitter_keys.c scene_force_keys.c scene_geometry.c scene_keys.c scene_link_keys.c
  scene_objects.c scene_references.c scene_rigging.c scene_thin.c scene_world.c sequence.c
  shard_file.c shard_note.c shards.c shot.c stream.c table.c temporary.c tracks.c triangulate.c
  usd.c usd_index.c values.c vtu.c writer.c xyz_columns.c yaml_source.c yaml_tree.c
  csv_cells.c csv_layout.c csv_reader.c mesh_screen.c point_colors.c point_names.c vector_grid.c
  claim.c json.c manifest.c provenance.c text.c
  render/camera.c render/develop.c render/display.c render/glow.c render/lamps.c
  render/props.c render/raster.c render/shade.c render/smoke.c render/survey.c)
motes_compile_options(motes_io_objects)
target_include_directories(motes_io_objects PUBLIC ${PROJECT_SOURCE_DIR}/src
  PRIVATE ${PROJECT_SOURCE_DIR}) # for the header-only vector helpers in kernels/
target_link_libraries(motes_io_objects PUBLIC motes::motes ${libraries} PRIVATE motes_simde)

add_library(motes_io $<TARGET_OBJECTS:motes_io_objects>)
add_library(motes::io ALIAS motes_io)
set_target_properties(motes_io PROPERTIES
  EXPORT_NAME io VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
target_link_libraries(motes_io PUBLIC motes::motes PRIVATE ${libraries})
