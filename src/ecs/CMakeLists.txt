shoal_module(ecs access.cpp archetype.cpp archetypes.cpp schedule_progress.cpp capture.cpp command_points.cpp commands.cpp
             cursor.cpp editor.cpp editor_families.cpp editor_instances.cpp editor_parking.cpp editor_queries.cpp
             entity_table.cpp event_channel.cpp group.cpp hooks.cpp journal.cpp playback.cpp query_state.cpp
             references.cpp restore.cpp run_plan.cpp schedule.cpp schedule_order.cpp shared_values.cpp singletons.cpp
             snapshot.cpp speculation.cpp state_hash.cpp stopwatch.cpp storage.cpp world.cpp world_builder.cpp
             untyped/query.cpp untyped/values.cpp untyped/views.cpp)
