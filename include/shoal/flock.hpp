#pragma once

#include <shoal/flock/flock.hpp>
#include <shoal/simd.hpp>
#include <shoal/transform.hpp>
