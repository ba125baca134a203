add_library(microworld_scene STATIC life.cpp microworld.cpp player.cpp scenarios.cpp)
target_include_directories(microworld_scene PUBLIC ..)
target_link_libraries(microworld_scene PUBLIC shoal::hexworld)
shoal_embed_text(microworld_scene microworld.toml)

if(SHOAL_GRAPHICS)
    add_library(microworld_view STATIC hud.cpp instruments.cpp view.cpp)
    target_link_libraries(microworld_view PUBLIC microworld_scene shoal::render)
endif()
