#pragma once

#include <shoal/math/affine.hpp>
#include <shoal/math/random.hpp>
#include <shoal/math/ray.hpp>
#include <shoal/math/rotation.hpp>
#include <shoal/math/trig.hpp>
#include <shoal/math/vector.hpp>
