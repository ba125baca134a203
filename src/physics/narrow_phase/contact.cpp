#include "physics/narrow_phase/contact.hpp"

#include <algorithm>
#include <cmath>

namespace shoal::detail {

Status Contacts::shoal_validate() const {
    for (const Contact& contact : all) {
        vec3 sum = contact.origin + contact.apart + contact.normal + contact.drag + contact.twist;
        for (const ContactPoint& point : contact.points) sum += point.arm + point.distance + point.impulse;
        if (contact.count == 0 || contact.count > Manifold::max_points || !std::isfinite(sum.x + sum.y + sum.z)) {
            return Error{"a contact must have 1 to 4 points, and finite numbers"};
        }
    }
    if (!std::ranges::is_sorted(all, {}, &Contact::keys)) return Error{"the contacts are out of order"};
    return {};
}

}  // namespace shoal::detail
