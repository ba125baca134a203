#pragma once

// Any Game as an environment for reinforcement learning, and as a module for Python. Link shoal::gym.
#include <shoal/gym/archive.hpp>
#include <shoal/gym/catalog.hpp>
#include <shoal/gym/game_task.hpp>
#include <shoal/gym/simulation.hpp>
#include <shoal/learn.hpp>
#include <shoal/runner.hpp>
