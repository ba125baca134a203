add_compile_options(${SHOAL_COLD_FLAG})

# authoring turns TOML scenes into entities, and uses none of the other folders. encoding is the binary form of types and
# values, which saves and replays share. replays also uses saves, since a recording can hold one. comparison reads both
# worlds and saves in that encoding, and sync_test uses it to name what it finds.
shoal_module(scene describe.cpp
             authoring/angles.cpp authoring/baked_scene.cpp authoring/baker_registry.cpp authoring/expanded_scene.cpp
             authoring/hot_reload.cpp authoring/name_matching.cpp authoring/names.cpp authoring/parsed_scene.cpp
             authoring/random_range.cpp authoring/scene.cpp authoring/scene_baker.cpp authoring/scene_baker_pairs.cpp authoring/scene_baker_spawners.cpp
             authoring/scene_instantiator.cpp authoring/scene_sections.cpp authoring/toml_reader.cpp
             authoring/value_parser.cpp
             authoring/file_declaration.cpp authoring/input_file.cpp authoring/loose_value.cpp
             authoring/node_properties.cpp authoring/prefab_file.cpp authoring/prefab_files.cpp
             authoring/prefab_patch.cpp authoring/prefab_watcher.cpp authoring/scene_file.cpp
             encoding/enum_remap.cpp encoding/stored_types.cpp encoding/value_encoding.cpp encoding/value_reader.cpp
             saves/entity_reader.cpp saves/external_state.cpp saves/save.cpp saves/save_contents.cpp saves/save_reader.cpp saves/save_writer.cpp
             saves/saveability.cpp saves/world_validation.cpp
             comparison/compare.cpp comparison/listing_differences.cpp comparison/state_listing.cpp
             comparison/value_difference.cpp
             replays/per_type_hasher.cpp replays/recorder.cpp replays/recording.cpp replays/replay.cpp
             replays/replay_contents.cpp replays/unhashed_writes.cpp
             sync_test/side_effects.cpp sync_test/sync_test.cpp)
# This file compiles the TOML parser with options of its own.
set_source_files_properties(authoring/toml_reader.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
