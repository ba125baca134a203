#pragma once

#include <shoal/app.hpp>
#include <shoal/pool/plugin.hpp>
#include <shoal/pool/pool.hpp>
