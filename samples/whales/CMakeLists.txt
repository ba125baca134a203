add_library(whales_scene STATIC bots.cpp bubbles.cpp feeding.cpp hints.cpp rounds.cpp schools.cpp seabed.cpp state.cpp
                                swimming.cpp tally.cpp whales.cpp)
target_include_directories(whales_scene PUBLIC ..)
target_link_libraries(whales_scene PUBLIC shoal::flock shoal::net shoal::physics shoal::visual)
shoal_embed_text(whales_scene whales.toml)

add_library(whales_online STATIC client.cpp protocol.cpp server.cpp)
target_link_libraries(whales_online PUBLIC whales_scene)

if(SHOAL_GRAPHICS)
    add_library(whales_view STATIC camera.cpp creatures.cpp hud.cpp menus.cpp notices.cpp outfits.cpp patch.cpp
                                   scenery.cpp sounds.cpp view.cpp)
    target_link_libraries(whales_view PUBLIC whales_online shoal::menus)
    foreach(shader bed bubbles herring motes splash surface water whale)
        shoal_embed_text(whales_view shaders/${shader}.glsl)
    endforeach()
endif()

# scripts/run starts with this, which spares a newcomer the build of the other samples and of the modules that they use.
add_executable(whales EXCLUDE_FROM_ALL game.cpp main.cpp)
target_compile_definitions(whales PRIVATE SHOAL_GRAPHICS=$<BOOL:${SHOAL_GRAPHICS}>)
target_link_libraries(whales PRIVATE whales_online $<TARGET_NAME_IF_EXISTS:whales_view> shoal::runner)
