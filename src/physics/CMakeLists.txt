shoal_module(physics bodies.cpp box_tree.cpp broad_phase.cpp cast.cpp contact_kernels.cpp curve_order.cpp drawing.cpp
             gap.cpp joint_solver.cpp joints.cpp manifold.cpp narrow_phase.cpp plugin.cpp proxies.cpp sets.cpp sleep.cpp
             solid.cpp solver.cpp space.cpp touches.cpp tree_kernels.cpp triangle_mesh.cpp validation.cpp)
target_link_libraries(shoal_physics PRIVATE shoal::kernels)
