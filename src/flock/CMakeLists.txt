shoal_module(flock influence_kernels.cpp influences.cpp kernels.cpp plugin.cpp school.cpp settings.cpp
             steering_kernels.cpp)
target_link_libraries(shoal_flock PRIVATE shoal::kernels)
