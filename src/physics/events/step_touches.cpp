#include "physics/events/step_touches.hpp"

namespace shoal::detail {
namespace {

/// Surfaces this near count as touching for events. A resting contact hovers about a distance of zero, and must not
/// enter and exit all the time.
constexpr float touching_distance = 0.002F;

}  // namespace

void StepTouches::update_overlaps(BroadPhase& broad, const NarrowPhase& narrow, const SolverBodies& bodies,
                                  const ColliderIndex& index, const IndexSet& disturbed, JobSystem& jobs) {
    const auto is_stale = [&](Entity entity) {
        return disturbed.contains(entity.index) || bodies.role_of(*index.find(entity)) == Role::awake;
    };
    std::erase_if(overlaps_,
                  [&](const Touch& touch) { return is_stale(touch.collision.a) || is_stale(touch.collision.b); });
    const std::span<const Touch> found = broad.find_touches(jobs);
    overlaps_.insert(overlaps_.end(), found.begin(), found.end());
    idle_count_ = overlaps_.size();
    overlaps_.insert(overlaps_.end(), narrow.trigger_touches().begin(), narrow.trigger_touches().end());
}

std::span<Touch> StepTouches::all(const Contacts& contacts, std::span<const ContactLink> links,
                                  const SleepingContacts& sleeping, const ColliderIndex& index) {
    touches_.clear();
    if (!index.has_listeners()) return {};
    for (std::size_t i = 0; i < links.size(); ++i) {
        if (links[i].events) add(contacts.all[i], links[i].total_impulse, index);
    }
    resting_.clear();
    for (const std::uint32_t contact : sleeping.listeners()) resting_.push_back(&contacts.sleeping[contact]);
    std::ranges::sort(resting_, {}, [](const Contact* contact) { return std::pair(contact->order(), contact); });
    for (const Contact* contact : resting_) add(*contact, 0, index);
    touches_.insert(touches_.end(), overlaps_.begin(), overlaps_.end());
    return touches_;
}

void StepTouches::add(const Contact& contact, float impulse, const ColliderIndex& index) {
    const ContactPoint& deepest = contact.deepest();
    if (impulse == 0 && deepest.distance > touching_distance) return;
    const auto [a, b] = contact.entities();
    const Proxy* const first = index.find(a);
    const Proxy* const second = index.find(b);
    if (!first || !second) return;
    Touch touch{first->key,
                second->key,
                {.a = a,
                 .b = b,
                 .point = contact.origin + deepest.arm,
                 .normal = contact.normal,
                 .depth = std::max(0.0F, -deepest.distance),
                 .impulse = impulse}};
    if (touch.key_b < touch.key_a) touch = {touch.key_b, touch.key_a, touch.collision.from(b)};
    if (touches_.empty() || touches_.back().keys() != touch.keys()) {
        touches_.push_back(touch);
        return;
    }
    Collision& merged = touches_.back().collision;
    const float total = merged.impulse + impulse;
    if (touch.collision.depth > merged.depth) merged = touch.collision;
    merged.impulse = total;
}

}  // namespace shoal::detail
