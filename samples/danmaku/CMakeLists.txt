add_library(danmaku_scene STATIC armory.cpp autopilot.cpp boss.cpp contacts.cpp danmaku.cpp flight.cpp rewards.cpp
                                 screens.cpp script.cpp ship.cpp stress.cpp waves.cpp)
target_include_directories(danmaku_scene PUBLIC ..)
target_link_libraries(danmaku_scene PUBLIC shoal::physics shoal::pool shoal::scene PRIVATE shoal::kernels)
shoal_embed_text(danmaku_scene danmaku.toml)

if(SHOAL_GRAPHICS)
    add_library(danmaku_view STATIC art.cpp hud.cpp menus.cpp picture.cpp sounds.cpp view.cpp)
    target_link_libraries(danmaku_view PUBLIC danmaku_scene shoal::menus)
    foreach(text nebula.glsl neon.glsl)
        shoal_embed_text(danmaku_view ${text})
    endforeach()
endif()
