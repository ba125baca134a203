add_library(boids_scene STATIC boids.cpp fish_look.cpp)
target_include_directories(boids_scene PUBLIC ..)
target_link_libraries(boids_scene PUBLIC shoal::flock shoal::visual)
shoal_embed_text(boids_scene boids.toml)

if(SHOAL_GRAPHICS)
    add_library(boids_view STATIC view.cpp)
    target_link_libraries(boids_view PUBLIC boids_scene shoal::render)
endif()
