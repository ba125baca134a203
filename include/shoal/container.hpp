#pragma once

#include <shoal/container/file.hpp>
