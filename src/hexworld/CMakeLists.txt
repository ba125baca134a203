shoal_module(hexworld archive.cpp bodies.cpp census.cpp changes.cpp chunk_table.cpp codec.cpp database.cpp demand.cpp
             file_lock.cpp grid.cpp kinds.cpp landscape.cpp lens.cpp mask_kernels.cpp mesher.cpp meshes.cpp new_chunk.cpp
             plugin.cpp rays.cpp revisions.cpp run_hooks.cpp saved_blocks.cpp saver.cpp section.cpp streamer.cpp
             walking.cpp world.cpp world_file.cpp
             agents/agent.cpp agents/agent_plugin.cpp agents/environment.cpp agents/find_water.cpp agents/minds.cpp
             fairies/bodies_of_water.cpp fairies/fairy_plugin.cpp fairies/levelling.cpp
             fairies/nature.cpp fairies/nature_kernels.cpp fairies/range.cpp fairies/site.cpp fairies/troop.cpp
             fairies/visitor.cpp)
target_link_libraries(shoal_hexworld PRIVATE shoal::kernels)
