shoal_module(animation animator.cpp attachments.cpp blend_kernels.cpp inverse_kinematics.cpp layers.cpp plugin.cpp
             pose.cpp ragdoll.cpp ragdoll_plan.cpp root_motion.cpp)
target_link_libraries(shoal_animation PRIVATE shoal::kernels)
