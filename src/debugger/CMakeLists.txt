shoal_module(debugger blocks_view.cpp entities_view.cpp entity_list.cpp field_editor.cpp gui.cpp input_queue.cpp
             inspector.cpp memory_view.cpp net_view.cpp physics_view.cpp plugin.cpp profile.cpp profile_view.cpp
             systems_view.cpp transport.cpp widgets.cpp)
