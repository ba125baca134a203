#pragma once

#include <shoal/assets.hpp>
#include <shoal/transform.hpp>
#include <shoal/visual/assets.hpp>
#include <shoal/visual/camera.hpp>
#include <shoal/visual/camera_lens.hpp>
#include <shoal/visual/camera_walls.hpp>
#include <shoal/visual/draw_list.hpp>
#include <shoal/visual/environment.hpp>
#include <shoal/visual/level.hpp>
#include <shoal/visual/lights.hpp>
#include <shoal/visual/local_objects.hpp>
#include <shoal/visual/look.hpp>
#include <shoal/visual/playback.hpp>
#include <shoal/visual/plugin.hpp>
#include <shoal/visual/smoothing.hpp>
