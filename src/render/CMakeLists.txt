shoal_module(render block_drawer.cpp camera_rig.cpp canvas.cpp devices.cpp face_store.cpp fonts.cpp gl.cpp gl_card.cpp
             hud.cpp image.cpp plugin.cpp renderer.cpp screen.cpp surface_programs.cpp surfaces.cpp targets.cpp
             uploads.cpp window.cpp)
foreach(shader blocks common hooks hud line sky surface)
    shoal_embed_text(shoal_render shaders/${shader}.glsl)
endforeach()
