#pragma once

#include <shoal/flock/flock.hpp>
#include <shoal/flock/influences.hpp>
#include <shoal/transform.hpp>
