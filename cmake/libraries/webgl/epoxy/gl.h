#pragma once

// Stands in for libepoxy in a browser, where there is one OpenGL and nothing to look up.

#include <GLES3/gl3.h>
// It needs the types of the header above.
#include <GLES2/gl2ext.h>
#include <emscripten/html5_webgl.h>

#define GL_DEPTH_CLAMP 0x864F
// WebGL cannot map a buffer, and under OpenGL ES Shoal asks for none.
#define glMapBufferRange(target, offset, length, access) nullptr
#define glUnmapBuffer(target) static_cast<void>(0)

inline bool epoxy_is_desktop_gl() { return false; }

inline int epoxy_gl_version() { return 30; }

/// WebGL names an extension without the "GL_".
inline bool epoxy_has_gl_extension(const char* name) {
    return emscripten_webgl_enable_extension(emscripten_webgl_get_current_context(), name + 3);
}
