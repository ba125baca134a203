#pragma once

#include <shoal/render/camera.hpp>
#include <shoal/render/canvas.hpp>
#include <shoal/render/mesh.hpp>
#include <shoal/render/plugin.hpp>
#include <shoal/render/window.hpp>
#include <shoal/transform.hpp>
