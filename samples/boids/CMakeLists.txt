add_library(boids_scene STATIC boids.cpp)
target_include_directories(boids_scene PUBLIC ..)
target_link_libraries(boids_scene PUBLIC shoal::flock)
