#pragma once

#include <shoal/flock/flock.hpp>
#include <shoal/transform.hpp>
