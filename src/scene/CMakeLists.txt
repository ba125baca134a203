shoal_module(scene describe.cpp authoring/angles.cpp authoring/value_parser.cpp authoring/baker_registry.cpp
             authoring/expanded_scene.cpp authoring/scene_instantiator.cpp authoring/names.cpp
             authoring/parsed_scene.cpp authoring/scene_baker.cpp authoring/scene_baker_spawners.cpp
             authoring/random_range.cpp authoring/scene.cpp authoring/toml_reader.cpp authoring/hot_reload.cpp
             saves/save.cpp saves/save_contents.cpp saves/save_reader.cpp saves/save_writer.cpp saves/external_state.cpp
             saves/world_validation.cpp replays/per_type_hasher.cpp replays/recorder.cpp replays/replay_contents.cpp
             replays/replay.cpp replays/unhashed_writes.cpp encoding/enum_remap.cpp encoding/stored_types.cpp
             encoding/value_reader.cpp)
# This file compiles the TOML parser with options of its own.
set_source_files_properties(authoring/toml_reader.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
