#pragma once

#include <shoal/core/detail/text.hpp>
#include <shoal/core/result.hpp>

#include "physics/support/geometry.hpp"

namespace shoal::detail {

/// Checks named numbers against their ranges, and remembers the first that is outside.
class RangeCheck {
public:
    RangeCheck& operator()(const char* name, float value, float least = -physics_limit, float most = physics_limit) {
        if (!(value >= least && value <= most) && !name_) [[unlikely]] {
            name_ = name;
            numbers_ = {least, most, value};
        }
        return *this;
    }

    RangeCheck& operator()(const char* name, vec3 value, float least = -physics_limit, float most = physics_limit) {
        return (*this)(name, value.x, least, most)(name, value.y, least, most)(name, value.z, least, most);
    }

    Status status() const {
        if (!name_) return {};
        return Error{concat({name_, " must be from ", numbers_.x, " to ", numbers_.y, ", not ", numbers_.z})};
    }

private:
    const char* name_ = nullptr;
    vec3 numbers_{0};
};

}  // namespace shoal::detail
