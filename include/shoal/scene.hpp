#pragma once

#include <shoal/scene/bakers.hpp>
#include <shoal/scene/compare.hpp>
#include <shoal/scene/describe.hpp>
#include <shoal/scene/names.hpp>
#include <shoal/scene/prefab_file.hpp>
#include <shoal/scene/replay.hpp>
#include <shoal/scene/save.hpp>
#include <shoal/scene/scene.hpp>
#include <shoal/scene/sync_test.hpp>
#include <shoal/transform.hpp>
