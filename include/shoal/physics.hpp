#pragma once

#include <shoal/physics/body.hpp>
#include <shoal/physics/character.hpp>
#include <shoal/physics/collider.hpp>
#include <shoal/physics/collision.hpp>
#include <shoal/physics/collision_model.hpp>
#include <shoal/physics/convex_hull.hpp>
#include <shoal/physics/detach.hpp>
#include <shoal/physics/joint.hpp>
#include <shoal/physics/plugin.hpp>
#include <shoal/physics/space.hpp>
#include <shoal/physics/terrain.hpp>
#include <shoal/physics/tessellation.hpp>
#include <shoal/physics/vehicle.hpp>
#include <shoal/transform/components.hpp>
