add_compile_options(${SHOAL_COLD_FLAG})

shoal_module(debugger entities_view.cpp entity_list.cpp extensions.cpp field_editor.cpp gui.cpp input_queue.cpp
             inspector.cpp memory_view.cpp picking.cpp plugin.cpp profile.cpp profile_view.cpp systems_view.cpp
             time_controls.cpp widgets.cpp)
