#pragma once

#include <shoal/debugger/plugin.hpp>
#include <shoal/render.hpp>
