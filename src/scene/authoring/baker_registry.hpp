#pragma once

#include <shoal/app/app.hpp>
#include <shoal/core/type_info.hpp>
#include <shoal/scene/bakers.hpp>

namespace shoal::detail {

/// The baker that `add_baker` has registered in an app for a type of authoring component, or null.
Baker* find_baker(App& app, const TypeInfo& authoring);

/// The position of a type's baker in the order of registration, in which an entity's bakers run. For a type without a
/// baker, it is the number of bakers.
std::size_t baker_index(App& app, const TypeInfo& authoring);

enum class BakeOrder : std::uint8_t { first, usual };

BakeOrder bake_order(App& app, const TypeInfo& authoring);

}  // namespace shoal::detail
