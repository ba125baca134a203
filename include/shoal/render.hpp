#pragma once

#include <shoal/assets.hpp>
#include <shoal/render/camera.hpp>
#include <shoal/render/canvas.hpp>
#include <shoal/render/plugin.hpp>
#include <shoal/render/window.hpp>
#include <shoal/transform.hpp>
