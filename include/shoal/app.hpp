#pragma once

#include <shoal/app/app.hpp>
#include <shoal/app/input.hpp>
#include <shoal/app/online_menu.hpp>
#include <shoal/app/players.hpp>
#include <shoal/app/rewinder.hpp>
#include <shoal/app/run_hooks.hpp>
#include <shoal/app/settings.hpp>
#include <shoal/app/time.hpp>
#include <shoal/ecs.hpp>
