#pragma once

#include <shoal/ecs/buffer.hpp>
#include <shoal/ecs/commands.hpp>
#include <shoal/ecs/entity.hpp>
#include <shoal/ecs/events.hpp>
#include <shoal/ecs/groups.hpp>
#include <shoal/ecs/lookup.hpp>
#include <shoal/ecs/query.hpp>
#include <shoal/ecs/relations.hpp>
#include <shoal/ecs/schedule.hpp>
#include <shoal/ecs/snapshot.hpp>
#include <shoal/ecs/world.hpp>
#include <shoal/jobs.hpp>
