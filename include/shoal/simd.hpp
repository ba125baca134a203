#pragma once

#include <shoal/simd/target.hpp>
