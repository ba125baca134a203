shoal_module(physics
             debug_draw.cpp detach.cpp plugin.cpp step.cpp step_context.cpp validation.cpp
             tracking/change_tracker.cpp tracking/frame_cache.cpp
             shapes/concave_shape.cpp shapes/entity_pose.cpp shapes/height_grid.cpp shapes/hull.cpp
             shapes/mass_properties.cpp shapes/model_meshes.cpp shapes/proxy.cpp shapes/quickhull.cpp shapes/shape_cache.cpp
             shapes/terrain_shape.cpp shapes/triangle_mesh.cpp shapes/world_shape.cpp
             broad_phase/broad_phase.cpp broad_phase/bvh.cpp broad_phase/bvh_kernels.cpp broad_phase/collider_index.cpp
             broad_phase/hilbert_order.cpp broad_phase/proxy_store.cpp broad_phase/proxy_tree.cpp
             narrow_phase/contact.cpp narrow_phase/continuous.cpp narrow_phase/distance.cpp narrow_phase/manifold.cpp
             narrow_phase/narrow_phase.cpp narrow_phase/seams.cpp narrow_phase/speculative_contact.cpp
             narrow_phase/epa.cpp narrow_phase/gjk.cpp narrow_phase/minkowski.cpp narrow_phase/support_face.cpp
             narrow_phase/time_of_impact.cpp
             joints/joint_drawing.cpp joints/joint_validation.cpp
             sleep/sleep_hash.cpp sleep/sleeping_contacts.cpp sleep/waker.cpp
             solver/body_shape.cpp solver/bounce_budget.cpp solver/constraint_solver.cpp solver/contact_solver.cpp
             solver/graph_colouring.cpp
             solver/islands.cpp solver/joint_blocks.cpp solver/joint_results.cpp solver/joint_solver.cpp
             solver/joint_table.cpp solver/overlap_clusters.cpp solver/solver_bodies.cpp solver/solver_body.cpp
             character/character_motor.cpp character/character_step.cpp character/character_validation.cpp
             character/depenetration.cpp character/locomotion.cpp character/surroundings.cpp
             solver/wheel_blocks.cpp vehicles/drivetrain.cpp vehicles/vehicle.cpp vehicles/vehicle_table.cpp
             events/collider_chunks.cpp events/collider_sets.cpp events/collision_events.cpp events/step_touches.cpp
             queries/shape_queries.cpp queries/space.cpp queries/tessellation.cpp)
target_link_libraries(shoal_physics PRIVATE shoal::kernels)
