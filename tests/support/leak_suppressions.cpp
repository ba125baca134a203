// Lets LeakSanitizer check a program that draws, by leaving out what the graphics and video drivers never free.

// NOLINTBEGIN(*-reserved-identifier, readability-identifier-naming): the names are those of the runtime.
extern "C" const char* __lsan_default_suppressions() {
    return "leak:_dri.so\nleak:libEGL_mesa.so\nleak:libGLX_mesa.so\nleak:libgallium\nleak:libLLVM\n"
           "leak:libdbus-1.so\n";  // SDL's X11 driver opens D-Bus, and leaves it open on purpose.
}

extern "C" const char* __lsan_default_options() { return "print_suppressions=0"; }
// NOLINTEND(*-reserved-identifier, readability-identifier-naming)

/// Keeps every library loaded. The driver would otherwise be gone before the check, and a report could not name it.
extern "C" int dlclose(void* /*library*/) { return 0; }
