shoal_module(scene authoring.cpp bakers.cpp cast.cpp deliver.cpp describe.cpp digests.cpp
             enum_map.cpp external_state.cpp names.cpp outline.cpp oven.cpp oven_spawners.cpp angles.cpp recorder.cpp
             recording.cpp replay.cpp save.cpp save_contents.cpp save_reader.cpp save_writer.cpp scatter.cpp scene.cpp
             stored_types.cpp toml_reader.cpp unhashed_writes.cpp validation.cpp value_reader.cpp watcher.cpp)
# It compiles the parser with options of its own.
set_source_files_properties(toml_reader.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
