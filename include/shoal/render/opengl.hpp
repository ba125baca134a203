#pragma once

// The OpenGL API, for a RenderPass. Which loader supplies it may differ by platform and release.

#include <epoxy/gl.h>
