#pragma once

/// Returns whether both meshers gave the same faces.
bool time_meshing();
void time_flights();
/// Returns whether the fairies and their reference gave the same blocks.
bool time_fairies();
void time_agents();
