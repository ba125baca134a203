#pragma once

#include <shoal/app.hpp>
#include <shoal/core/program_files.hpp>
#include <shoal/math.hpp>
#include <shoal/runner/command_line.hpp>
#include <shoal/runner/game.hpp>
#include <shoal/runner/game_loop.hpp>
#include <shoal/runner/instance.hpp>
#include <shoal/runner/paths.hpp>
#include <shoal/runner/program.hpp>
#include <shoal/runner/run.hpp>
#include <shoal/runner/task.hpp>
#include <shoal/scene.hpp>
#include <shoal/transform.hpp>
#include <shoal/visual.hpp>
