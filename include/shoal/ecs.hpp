#pragma once

#include <shoal/ecs/entity.hpp>
#include <shoal/ecs/lookup.hpp>
#include <shoal/ecs/query.hpp>
#include <shoal/ecs/schedule.hpp>
#include <shoal/ecs/world.hpp>
#include <shoal/jobs.hpp>
