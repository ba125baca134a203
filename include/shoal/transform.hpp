#pragma once

#include <shoal/app.hpp>
#include <shoal/math.hpp>
#include <shoal/simd.hpp>
#include <shoal/transform/components.hpp>
#include <shoal/transform/debug_draw.hpp>
#include <shoal/transform/local_to_world.hpp>
#include <shoal/transform/plugin.hpp>
