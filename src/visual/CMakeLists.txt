shoal_module(visual assets.cpp batch.cpp batcher.cpp camera.cpp culling.cpp depth_sort.cpp forms.cpp geometry.cpp
             kernels.cpp matrix_store.cpp playback.cpp plugin.cpp pose.cpp slot_list.cpp view.cpp)
target_link_libraries(shoal_visual PRIVATE shoal::kernels)
