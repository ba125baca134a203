# Horde is part of the shoal command, and also a project of its own that needs only an installed Shoal.
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
    cmake_minimum_required(VERSION 3.25)
    project(horde LANGUAGES CXX)
    if(NOT CMAKE_BUILD_TYPE)
        set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
    endif()
    find_package(shoal 1.0 REQUIRED COMPONENTS animation audio navigation net runner OPTIONAL_COMPONENTS menus)

    add_executable(horde game.cpp main.cpp)
    target_compile_definitions(horde PRIVATE SHOAL_GRAPHICS=$<TARGET_EXISTS:shoal::render>)
    target_link_libraries(horde PRIVATE horde_scene $<TARGET_NAME_IF_EXISTS:horde_view> shoal::runner)
endif()

add_library(horde_scene STATIC boons.cpp corpses.cpp effects.cpp enemies.cpp enemy_index.cpp figures.cpp horde.cpp intents.cpp
                               items.cpp keep.cpp keep_plan.cpp level_writer.cpp looks.cpp machines.cpp masonry.cpp
                               players.cpp state.cpp supplies.cpp warlord.cpp waves.cpp weapons.cpp)
target_include_directories(horde_scene INTERFACE ..)
target_link_libraries(horde_scene PUBLIC shoal::animation shoal::navigation shoal::net shoal::spatial)
shoal_embed_bytes(horde_scene character.glb)
shoal_embed_bytes(horde_scene keep.glb)
shoal_embed_bytes(horde_scene keep.navmesh)
foreach(shader crate enemy glow ground noise player stone wood)
    shoal_embed_text(horde_scene shaders/${shader}.glsl)
endforeach()

if(TARGET shoal::render)
    add_library(horde_view STATIC cameras.cpp controls.cpp hud.cpp japanese.cpp menus.cpp music.cpp particles.cpp radar.cpp
                                  seat_hud.cpp sounds.cpp view.cpp)
    target_link_libraries(horde_view PUBLIC horde_scene shoal::menus)
endif()
