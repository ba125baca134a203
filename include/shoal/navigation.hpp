#pragma once

#include <shoal/navigation/agent.hpp>
#include <shoal/navigation/bake.hpp>
#include <shoal/navigation/flow_field.hpp>
#include <shoal/navigation/link.hpp>
#include <shoal/navigation/mesh.hpp>
#include <shoal/navigation/obstacle.hpp>
#include <shoal/navigation/plugin.hpp>
#include <shoal/navigation/space.hpp>
#include <shoal/transform/components.hpp>
