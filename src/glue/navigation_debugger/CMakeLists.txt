shoal_glue(navigation debugger navigation_overlay.cpp)
