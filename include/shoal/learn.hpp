#pragma once

// Vectorised environments for reinforcement learning, whose spaces follow from reflection. Link shoal::learn.
#include <shoal/learn/environment_type.hpp>
#include <shoal/learn/nearest.hpp>
#include <shoal/learn/spaces.hpp>
#include <shoal/learn/vector_environment.hpp>
