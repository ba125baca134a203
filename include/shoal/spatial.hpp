#pragma once

#include <shoal/spatial/neighbor_grid.hpp>
