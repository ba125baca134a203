add_compile_options(${SHOAL_COLD_FLAG})

shoal_module(render camera_rig.cpp canvas.cpp pass.cpp plugin.cpp renderer.cpp gl/device.cpp gl/objects.cpp
             gl/render_targets.cpp gl/state.cpp hud/fonts.cpp hud/hud.cpp meshes/gpu_asset_cache.cpp
             meshes/mesh_renderer.cpp meshes/shader_variants.cpp window/input_events.cpp window/platform_window.cpp
             window/screenshot.cpp window/window.cpp)
foreach(shader common hooks hud line sky surface)
    shoal_embed_text(shoal_render shaders/${shader}.glsl)
endforeach()
