#pragma once

#include <shoal/core/type_info.hpp>
#include <shoal/core/value_array.hpp>

#include <cstdint>

namespace shoal::detail {

/// One `between.TYPE = [LOW, HIGH]` of a spawner. Each number in which `low` and `high` differ is sampled uniformly
/// between the two, both included.
struct RandomRange {
    ValueArray low;
    ValueArray high;
    /// Seeds a separate random stream for each instance, so that a higher count leaves the first instances unchanged.
    std::uint64_t seed = 0;
    /// Whether all three axes take one sample, as they do for a Scale whose ends are single numbers.
    bool uniform_scale = false;

    /// Writes the sample for the instance with this index into its `component`, which is of `component_type()`. Numbers
    /// in which the ends agree keep their values.
    void sample(std::size_t instance, void* component) const;

    /// The type that `sample` writes: the type of the ends, or Rotation if they are Angles.
    const TypeInfo& component_type() const;
};

}  // namespace shoal::detail
