#pragma once

#include <shoal/core/value_array.hpp>

namespace shoal::detail {

/// What `between` says of one type: each number in which the ends differ is drawn evenly between them, both included.
struct Scatter {
    ValueArray low;
    ValueArray high;
    /// Each instance has its own stream of numbers from this, so more instances leave the first ones as they were.
    std::uint64_t seed = 0;
    /// For a Scale whose ends are single numbers.
    bool keeps_shape = false;

    /// Into the instance's component, which for Angles is its Rotation. The rest of it stays as it is.
    void draw(std::size_t instance, void* component) const;

    const TypeInfo& component_type() const;
};

}  // namespace shoal::detail
