shoal_module(navigation
             debug_draw.cpp plugin.cpp validation.cpp
             mesh/asset.cpp mesh/mesh.cpp mesh/outline.cpp
             baking/bake.cpp baking/grid_cut.cpp baking/scenery.cpp
             search/flow_solver.cpp search/funnel.cpp search/passages.cpp search/path_search.cpp search/space.cpp
             search/surface.cpp search/world_frames.cpp
             crowd/avoidance.cpp crowd/course.cpp crowd/crowd.cpp crowd/flow_fields.cpp crowd/links.cpp
             crowd/path_planning.cpp)
target_link_libraries(shoal_navigation PRIVATE shoal::kernels)
