shoal_glue(physics debugger collider_overlay.cpp)
