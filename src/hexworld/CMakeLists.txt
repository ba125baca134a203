shoal_module(hexworld plugin.cpp run_hooks.cpp world.cpp
             blocks/grid.cpp blocks/kinds.cpp blocks/section.cpp blocks/section_kernels.cpp blocks/section_patch.cpp
             terrain/landscape.cpp terrain/new_chunk.cpp
             storage/autosaver.cpp storage/chunk_codec.cpp storage/chunk_store.cpp storage/database.cpp
             storage/file_lock.cpp storage/world_file.cpp
             streaming/chunk_cache.cpp streaming/chunk_demand.cpp streaming/streamer.cpp
             meshing/block_meshes.cpp meshing/mesher.cpp meshing/view_filter.cpp
             snapshots/block_changes.cpp snapshots/revision_tree.cpp snapshots/saved_blocks.cpp
             queries/census.cpp queries/character_controller.cpp queries/collide_and_slide.cpp
             queries/color_image.cpp queries/depth_image.cpp queries/ray_cast.cpp queries/ray_packets.cpp
             fairies/bodies_of_water.cpp fairies/fairy_plugin.cpp fairies/nature.cpp fairies/nature_kernels.cpp
             fairies/scheduler.cpp fairies/simulated_region.cpp fairies/stencil.cpp fairies/user_rule_runner.cpp
             fairies/water_leveller.cpp
             agents/agent.cpp agents/agent_plugin.cpp agents/environment.cpp agents/thirst_tasks.cpp
             agents/agent_world.cpp agents/scripted_policies.cpp)
target_link_libraries(shoal_hexworld PRIVATE shoal::kernels)
shoal_platform_sources(hexworld POSIX storage/file_lock_posix.cpp WINDOWS storage/file_lock_windows.cpp)
