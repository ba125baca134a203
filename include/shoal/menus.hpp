#pragma once

#include <shoal/audio.hpp>
#include <shoal/menus/bindings.hpp>
#include <shoal/menus/menu_options.hpp>
#include <shoal/menus/menus.hpp>
#include <shoal/ui.hpp>
