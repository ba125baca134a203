shoal_module(ecs world.cpp
             commands/commands.cpp commands/parallel_log.cpp commands/playback.cpp
             events/event_channel.cpp events/event_journal.cpp
             hashing/state_hash.cpp hashing/value_hasher.cpp
             queries/query_cursor.cpp queries/query_state.cpp queries/query_view.cpp
             relations/pair_index.cpp relations/pair_list.cpp relations/relate.cpp
             scheduling/access_checks.cpp scheduling/execution_plan.cpp scheduling/schedule.cpp
             scheduling/schedule_order.cpp scheduling/stopwatch.cpp scheduling/sync_points.cpp
             snapshots/capture_snapshot.cpp snapshots/history.cpp snapshots/restore_snapshot.cpp
             snapshots/snapshot_block.cpp
             snapshots/schedule_progress.cpp snapshots/snapshot.cpp snapshots/speculation.cpp
             snapshots/world_builder.cpp
             storage/archetype.cpp storage/archetype_graph.cpp storage/caches.cpp storage/entity_table.cpp
             storage/shared_values.cpp storage/singletons.cpp storage/sparse_column.cpp storage/stale_chunks.cpp
             storage/storage.cpp
             structural/bulk_changes.cpp structural/entity_group.cpp structural/entity_references.cpp
             structural/hierarchy.cpp structural/hooks.cpp structural/instantiate.cpp structural/recycling.cpp
             structural/structural_changes.cpp
             untyped/events.cpp untyped/query.cpp untyped/values.cpp untyped/views.cpp)
