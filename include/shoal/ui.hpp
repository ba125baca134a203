#pragma once

#include <shoal/render.hpp>
#include <shoal/ui/style.hpp>
#include <shoal/ui/ui.hpp>
