#pragma once

#include <shoal/scene/compare.hpp>

#include <vector>

#include "scene/comparison/state_listing.hpp"

namespace shoal::detail {

/// When a component that no hash covers is a difference.
enum class Unhashed : std::uint8_t {
    /// Only where it explains why the entities lie in another order.
    if_order_differs,
    /// Whenever it gives an entity another archetype.
    always
};

/// The differences between two listings, most telling first.
std::vector<WorldDifference> differences(const StateListing& a, const StateListing& b,
                                         Unhashed unhashed = Unhashed::if_order_differs);

}  // namespace shoal::detail
