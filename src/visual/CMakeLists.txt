shoal_module(visual assets.cpp camera.cpp camera_walls.cpp draw_list.cpp plugin.cpp render_view.cpp scene_bakers.cpp
             camera_lens.cpp light_list.cpp lights.cpp picture_settings.cpp
             particles/emission.cpp particles/particle_pool.cpp particles/particles.cpp
             levels/level_models.cpp levels/level_prefab.cpp
             animation/clip_time.cpp animation/keyframe_lookup.cpp animation/playback.cpp animation/skin_textures.cpp
             batching/batch.cpp batching/batcher.cpp batching/caster_lists.cpp batching/live_poses.cpp
             batching/depth_sort.cpp batching/matrix_buffers.cpp batching/visible_list.cpp culling/culling_kernels.cpp
             culling/frustum_culling.cpp local_objects/anchors.cpp local_objects/local_objects.cpp
             lod/lod_generation.cpp smoothing/smoothing.cpp smoothing/transform_history.cpp smoothing/visual_error.cpp)
target_link_libraries(shoal_visual PRIVATE shoal::kernels)
