shoal_glue(hexworld render block_pass.cpp block_renderer.cpp face_buffer.cpp face_list.cpp)
shoal_embed_text(shoal_hexworld_render blocks.glsl)
