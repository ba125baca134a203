#pragma once

// The ECS for code that learns its types at run time: tools, serializers and language bindings.

#include <shoal/core/flat_fields.hpp>
#include <shoal/core/type_registry.hpp>
#include <shoal/core/value_array.hpp>
#include <shoal/ecs/untyped/events.hpp>
#include <shoal/ecs/untyped/query.hpp>
#include <shoal/ecs/untyped/values.hpp>
#include <shoal/ecs/untyped/views.hpp>
