#pragma once

#include <shoal/app.hpp>
#include <shoal/math.hpp>
#include <shoal/runner/game.hpp>
#include <shoal/scene.hpp>
#include <shoal/transform.hpp>
#include <shoal/visual.hpp>
