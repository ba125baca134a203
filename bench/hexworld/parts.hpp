#pragma once

#include <string>

/// Returns whether both meshers gave the same faces.
bool time_meshing();
void time_flights();
/// Returns whether the fairies and their reference gave the same blocks.
bool time_fairies();
void time_agents();
/// Takes turns at the agents' benchmark with another build's `bench_hexworld`. Returns whether that could be run.
bool time_agents_against(const std::string& program);
