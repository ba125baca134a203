shoal_module(physics
             debug_draw.cpp plugin.cpp step_context.cpp validation.cpp
             shapes/collider_proxies.cpp shapes/entity_pose.cpp shapes/triangle_mesh.cpp shapes/world_shape.cpp
             broad_phase/broad_phase.cpp broad_phase/bvh.cpp broad_phase/bvh_kernels.cpp broad_phase/hilbert_order.cpp
             narrow_phase/contact.cpp narrow_phase/distance.cpp narrow_phase/manifold.cpp narrow_phase/narrow_phase.cpp
             narrow_phase/time_of_impact.cpp
             solver/constraint_solver.cpp solver/contact_solver.cpp solver/graph_colouring.cpp solver/islands.cpp
             solver/joint_constraints.cpp solver/joint_solver.cpp solver/solver_bodies.cpp
             events/collider_sets.cpp events/collision_events.cpp
             queries/shape_queries.cpp queries/space.cpp)
target_link_libraries(shoal_physics PRIVATE shoal::kernels)
