#pragma once

/// Returns whether both meshers gave the same faces.
bool time_meshing();
void time_flights();
