shoal_find_libraries(missing json)

add_library(crowd_scene STATIC character.cpp crowd.cpp glb.cpp hero.cpp park.cpp wander.cpp)
target_include_directories(crowd_scene PUBLIC ..)
target_link_libraries(crowd_scene PUBLIC shoal::spatial shoal::visual PRIVATE ${shoal_json_target})
foreach(text crowd.toml clothes.glsl meadow.glsl)
    shoal_embed_text(crowd_scene ${text})
endforeach()

if(SHOAL_GRAPHICS)
    add_library(crowd_view STATIC view.cpp)
    target_link_libraries(crowd_view PUBLIC crowd_scene shoal::render)
endif()
