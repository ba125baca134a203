shoal_glue(audio render camera_listeners.cpp)
