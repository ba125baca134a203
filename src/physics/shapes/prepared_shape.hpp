#pragma once

#include <memory>

#include "physics/support/geometry.hpp"

namespace shoal::detail {

/// The geometry of a shape that takes more than a few numbers, prepared for queries: a Hull or a ConcaveShape. It
/// never changes, and all colliders with that geometry share it.
class PreparedShape {
public:
    PreparedShape() = default;
    PreparedShape(const PreparedShape&) = delete;
    PreparedShape& operator=(const PreparedShape&) = delete;
    virtual ~PreparedShape() = default;

    /// The bounds of the shape, in its entity's space.
    const Bounds& bounds() const { return bounds_; }
    /// A hash of the geometry, by which sleeping bodies notice another.
    std::uint64_t digest() const { return digest_; }

    /// Records the shared component that this was prepared from.
    void set_source(const std::shared_ptr<const void>& source) {
        source_ = source;
        source_address_ = source.get();
    }
    /// Whether this was prepared from that very component, and not from an earlier one at its address.
    bool is_made_from(const void* source) const { return source == source_address_ && !source_.expired(); }

protected:
    Bounds bounds_ = empty_bounds;
    std::uint64_t digest_ = 0;

private:
    std::weak_ptr<const void> source_;
    const void* source_address_ = nullptr;
};

}  // namespace shoal::detail
