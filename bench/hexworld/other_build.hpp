#pragma once

#include <shoal/core/result.hpp>

#include <cstddef>
#include <string>

/// Runs the part `agents` of another build's `bench_hexworld`, such as that of Shoal 1.0, as far as its row for this
/// many worlds. Returns the agent steps a second that it has measured there for 2 by 2 chunks.
shoal::Result<double> steps_a_second_of(const std::string& program, std::size_t worlds);
