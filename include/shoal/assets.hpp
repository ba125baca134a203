#pragma once

#include <shoal/assets/mesh.hpp>
#include <shoal/assets/model.hpp>
#include <shoal/assets/png.hpp>
