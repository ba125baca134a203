#pragma once

#include <shoal/app/input.hpp>
#include <shoal/render/canvas.hpp>
#include <shoal/render/overlay.hpp>
#include <shoal/render/pass.hpp>
#include <shoal/render/plugin.hpp>
#include <shoal/render/window.hpp>
#include <shoal/visual.hpp>
