#pragma once

#include <shoal/debugger/extensions.hpp>
#include <shoal/debugger/plugin.hpp>
#include <shoal/debugger/widgets.hpp>
#include <shoal/render.hpp>
