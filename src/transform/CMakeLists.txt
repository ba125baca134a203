shoal_module(transform debug_draw.cpp hierarchy.cpp kernels.cpp local_to_world.cpp moved_parents.cpp plugin.cpp)
target_link_libraries(shoal_transform PRIVATE shoal::kernels)
