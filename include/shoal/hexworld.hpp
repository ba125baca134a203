#pragma once

// A wrapping voxel world of hexagonal blocks, streamed round its observers and kept in a file. Link shoal::hexworld.
#include <shoal/hexworld/agents.hpp>
#include <shoal/hexworld/environment.hpp>
#include <shoal/hexworld/eye.hpp>
#include <shoal/hexworld/fairies.hpp>
#include <shoal/hexworld/file.hpp>
#include <shoal/hexworld/meshes.hpp>
#include <shoal/hexworld/plugin.hpp>
#include <shoal/hexworld/probes.hpp>
#include <shoal/hexworld/world.hpp>
