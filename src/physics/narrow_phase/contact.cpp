#include "physics/narrow_phase/contact.hpp"

#include <algorithm>
#include <cmath>

namespace shoal::detail {
namespace {

bool is_well_formed(const Contact& contact) {
    vec3 sum =
        contact.origin + contact.apart + contact.normal + contact.drag + contact.twist + contact.drift + contact.roll;
    for (const ContactPoint& point : contact.points) sum += point.arm + point.distance + point.impulse;
    return contact.count > 0 && contact.count <= Manifold::max_points && std::isfinite(sum.x + sum.y + sum.z);
}

}  // namespace

void Contact::reverse() {
    std::swap(key_a, key_b);
    std::swap(generations[0], generations[1]);
    for (ContactPoint& point : std::span(points.data(), count)) point.arm -= apart;
    origin += apart;
    apart = -apart;
    normal = -normal;
    drag = -drag;
    roll = -roll;
}

Status Contacts::shoal_validate() const {
    if (!sleeping.is_valid()) return Error{"a page of sleeping contacts has the wrong size"};
    const auto is_sound = [](const CowPage<Contact>& page) {
        return std::ranges::all_of(page.items(), is_well_formed);
    };
    if (!std::ranges::all_of(all, is_well_formed) || !std::ranges::all_of(sleeping.pages(), is_sound))
        return Error{"a contact must have 1 to 4 points, and finite numbers"};
    if (!std::ranges::is_sorted(all, {}, &Contact::keys)) return Error{"the contacts are out of order"};
    return {};
}

}  // namespace shoal::detail
