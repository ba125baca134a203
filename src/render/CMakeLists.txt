add_compile_options(${SHOAL_COLD_FLAG})

shoal_module(render camera_rig.cpp camera_targets.cpp canvas.cpp pass.cpp plugin.cpp renderer.cpp scene_renderer.cpp
             effects/particle_renderer.cpp effects/tone_mapper.cpp
             gl/data_texture.cpp gl/device.cpp gl/objects.cpp gl/render_target.cpp gl/shader_features.cpp gl/state.cpp
             hud/font_files.cpp hud/fonts.cpp hud/hud.cpp hud/text_shaper.cpp
             lighting/light_clusters.cpp lighting/prefiltering.cpp lighting/punctual_lights.cpp lighting/shadow_maps.cpp
             lighting/sky_lighting.cpp
             meshes/custom_uniforms.cpp meshes/gpu_asset_cache.cpp meshes/mesh_renderer.cpp meshes/shader_variants.cpp
             window/display.cpp window/input_events.cpp window/platform_window.cpp window/screenshot.cpp window/window.cpp)
foreach(shader bloom common hooks hud lighting line particles sky surface_fragment surface_vertex)
    shoal_embed_text(shoal_render shaders/${shader}.glsl)
endforeach()
