#include "physics/narrow_phase.hpp"

namespace shoal::detail {
namespace {

constexpr std::size_t pair_batch = 256;
/// Surfaces this near count as touching for events. A resting contact hovers about a distance of zero, and must not
/// enter and exit all the time.
constexpr float touching_distance = 0.002F;

vec3 middle_of(const Contact& contact) {
    vec3 sum(0);
    for (const ContactPoint& point : contact.used()) sum += point.arm;
    return sum / static_cast<float>(contact.count);
}

/// Copies the last tick's impulses to a new contact, for the warm start. Each old point gives its impulse to the
/// nearest new one, measured from the manifolds' middles, since the contact may have slid.
void inherit(Contact& heir, const Contact& old) {
    if (glm::dot(heir.normal, old.normal) < 0.9F) return;
    heir.drag = old.drag;
    heir.twist = old.twist;
    const vec3 slid = heir.count > 1 ? middle_of(heir) - middle_of(old) : vec3(0);
    for (const ContactPoint& point : old.used()) {
        const auto distance = [&](const ContactPoint& other) { return length_squared(other.arm - slid - point.arm); };
        std::ranges::min_element(std::span(heir.points.data(), heir.count), {}, distance)->impulse += point.impulse;
    }
}

}  // namespace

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

/// Collides one batch of pairs. It walks the last tick's contacts in step with the pairs, as both are sorted by key.
class NarrowPhase::Examiner {
public:
    Examiner(const BroadPhase& broad, const Bodies& bodies, const Joints& joints, std::span<const Contact> old,
             Yield& yield)
        : broad_(broad), bodies_(bodies), joints_(joints), old_(old), yield_(yield) {}

    void examine(std::span<const BoxPair> pairs) {
        const auto keys_of = [&](BoxPair pair) {
            return std::pair(proxy(first_of(pair)).key, proxy(second_of(pair)).key);
        };
        old_ = {std::ranges::lower_bound(old_, keys_of(pairs.front()), {}, &Contact::keys), old_.end()};
        for (std::size_t i = 0; i < pairs.size(); ++i) {
            prefetch(second_of(pairs[std::min(i + 4, pairs.size() - 1)]));
            const auto keys = keys_of(pairs[i]);
            while (!old_.empty() && old_.front().keys() < keys) old_ = old_.subspan(1);
            std::size_t count = 0;
            while (count < old_.size() && old_[count].keys() == keys) ++count;
            examine(pairs[i], old_.first(count));
        }
    }

private:
    const Proxy& proxy(std::size_t number) const { return broad_.proxies()[number]; }

    /// Inlined by force, since GCC drops the calls of a function that does nothing but prefetch.
    [[gnu::always_inline]] void prefetch(std::size_t number) const {
        __builtin_prefetch(&proxy(number).solid);
        __builtin_prefetch(&proxy(number).key);
        __builtin_prefetch(&bodies_[broad_.slot_of(number)].travel);
    }

    /// Makes the contacts, or the touch, of one pair. `before` has the pair's contacts of the last tick.
    void examine(BoxPair pair, std::span<const Contact> before) {
        const Proxy& a = proxy(first_of(pair));
        const Proxy& b = proxy(second_of(pair));
        if ((a.root == b.root && bodies_.slot_of(a.root) != 0) || joints_.keeps_apart(a.entity, b.entity)) return;
        ContactLink link{pair, broad_.slot_of(first_of(pair)), broad_.slot_of(second_of(pair))};
        const Mover& mover_a = bodies_[link.a];
        const Mover& mover_b = bodies_[link.b];
        if (a.collider->trigger || b.collider->trigger || !(mover_a.dynamic() || mover_b.dynamic())) {
            if (const std::optional<Touch> touch = touch_between(a, b)) yield_.touches.push_back(*touch);
            return;
        }

        const std::array generations{a.entity.generation, b.entity.generation};
        if (!before.empty() && before.front().generations != generations) before = {};
        std::vector<Contact>& found = yield_.contacts;
        const std::size_t start = found.size();
        if (!mover_a.active && !mover_b.active) {
            found.insert(found.end(), before.begin(), before.end());
        } else {
            collide(a.solid, mover_a, b.solid, mover_b);
            const std::span<Contact> fresh = std::span(found).subspan(start);
            if (fresh.size() > 1) std::ranges::sort(fresh, {}, &Contact::part);
            for (Contact& contact : fresh) {
                contact.key_a = a.key;
                contact.key_b = b.key;
                contact.generations = generations;
                while (!before.empty() && before.front().part < contact.part) before = before.subspan(1);
                if (!before.empty() && before.front().part == contact.part) inherit(contact, before.front());
            }
        }
        link.friction = std::sqrt(a.collider->friction * b.collider->friction);
        link.restitution = std::max(a.collider->restitution, b.collider->restitution);
        link.events = a.collider->events || b.collider->events;
        for (const Contact& contact : std::span(found).subspan(start)) {
            link.count = static_cast<std::uint8_t>(contact.count);
            yield_.links.push_back(link);
            yield_.events |= link.events;
            yield_.deepest = std::max(yield_.deepest, -contact.deepest().distance);
        }
    }

    /// Adds the contacts of two shapes: one at most, or for a mesh, one for each triangle in reach.
    void collide(const Solid& a, const Mover& mover_a, const Solid& b, const Mover& mover_b) {
        if (a.kind == Solid::Kind::mesh) {
            const std::size_t start = yield_.contacts.size();
            collide(b, mover_b, a, mover_a);
            for (Contact& contact : std::span(yield_.contacts).subspan(start)) {
                for (ContactPoint& point : std::span(contact.points.data(), contact.count)) point.arm -= contact.apart;
                contact.origin += contact.apart;
                contact.apart = -contact.apart;
                contact.normal = -contact.normal;
            }
            return;
        }
        const float slack = contact_margin + mover_a.sway + mover_b.sway;
        const Aabb near = b.mesh ? a.bounds().swept(mover_a.travel - mover_b.travel).padded(slack) : Aabb();
        each_piece(b, near, [&](const Solid& piece, std::uint32_t part) {
            meet(a, mover_a.travel, piece, mover_b.travel, slack, b, part);
        });
    }

    /// Adds the contact of `a` with `piece`, which is `b` or one of its triangles, if they may touch in this tick.
    ///
    /// Contacts are *speculative*: one is made before the surfaces touch, and lets them close just that gap. This is
    /// the continuous collision detection (CCD) that keeps fast bodies from tunnelling.
    void meet(const Solid& a, vec3 travel_a, const Solid& piece, vec3 travel_b, float slack, const Solid& b,
              std::uint32_t part) {
        Gap gap = gap_between(a, piece, slack + glm::length(travel_a) + glm::length(travel_b));
        // Either body may be stopped by a third, so the retreat of one does not shrink the margin.
        const float margin =
            slack + std::max(glm::dot(travel_a, gap.normal), 0.0F) + std::max(-glm::dot(travel_b, gap.normal), 0.0F);
        if (!(gap.distance <= margin)) return;

        // A contact plane between the shapes as they are now would also stop a body that is only passing by (a ghost
        // collision). So for a body that also moves sideways, the contact is made at the time of impact.
        const vec3 travel = travel_a - travel_b;
        const float closing = glm::dot(travel, gap.normal);
        const bool passing = length_squared(travel) - closing * closing > contact_margin * contact_margin;
        vec3 lead(0);
        if (gap.distance > slack && closing > gap.distance && passing) {
            const std::optional<Impact> impact = first_impact(a, travel, 1, piece);
            if (!impact) return;
            lead = travel * impact->time;
            gap = impact->gap;
        }
        const Solid there = a.moved(lead);
        const Manifold manifold = manifold_of(there, piece, gap, margin);
        if (manifold.count == 0) return;

        Contact& contact = yield_.contacts.emplace_back();
        contact.part = part;
        contact.count = static_cast<std::uint32_t>(manifold.count);
        contact.origin = there.centre;
        contact.apart = b.centre - there.centre;
        contact.normal = manifold.normal;
        for (std::size_t i = 0; i < manifold.count; ++i) {
            const Manifold::Point& point = manifold.points[i];
            contact.points[i] = {point.position - there.centre, point.distance + glm::dot(lead, manifold.normal)};
        }
    }

    const BroadPhase& broad_;
    const Bodies& bodies_;
    const Joints& joints_;
    std::span<const Contact> old_;
    Yield& yield_;
};

void NarrowPhase::update(const BroadPhase& broad, const Bodies& bodies, const Joints& joints, Contacts& contacts,
                         JobSystem& jobs) {
    const std::span<const BoxPair> pairs = broad.pairs();
    batches_ = (pairs.size() + pair_batch - 1) / pair_batch;
    if (yields_.size() < batches_) yields_.resize(batches_);
    jobs.parallel_for(pairs.size(), pair_batch, [&](std::size_t begin, std::size_t end) {
        Yield& yield = yields_[begin / pair_batch];
        yield.contacts.clear();
        yield.links.clear();
        yield.touches.clear();
        yield.deepest = 0;
        yield.events = false;
        Examiner(broad, bodies, joints, contacts.all, yield).examine(pairs.subspan(begin, end - begin));
    });

    std::size_t count = 0;
    deepest_ = 0;
    for (Yield& yield : std::span(yields_).first(batches_)) {
        yield.first = std::exchange(count, count + yield.contacts.size());
        deepest_ = std::max(deepest_, yield.deepest);
    }
    contacts.all.resize(count);
    sized(links_, count);
    jobs.parallel_for(batches_, 4, [&](std::size_t begin, std::size_t end) {
        for (const Yield& yield : std::span(yields_).subspan(begin, end - begin)) {
            std::ranges::copy(yield.contacts, contacts.all.data() + yield.first);
            std::ranges::copy(yield.links, links_.data() + yield.first);
        }
    });
}

std::span<Touch> NarrowPhase::touches(const BroadPhase& broad, const Contacts& contacts) {
    touches_.clear();
    for (const Yield& yield : std::span(yields_).first(batches_)) {
        touches_.insert(touches_.end(), yield.touches.begin(), yield.touches.end());
        for (std::size_t i = yield.first; yield.events && i < yield.first + yield.contacts.size(); ++i) {
            const ContactLink& link = links_[i];
            const Contact& contact = contacts.all[i];
            const ContactPoint& deepest = contact.deepest();
            if (!link.events || (link.pushed == 0 && deepest.distance > touching_distance)) continue;
            Collision collision{.a = broad.proxies()[first_of(link.proxies)].entity,
                                .b = broad.proxies()[second_of(link.proxies)].entity,
                                .point = contact.origin + deepest.arm,
                                .normal = contact.normal,
                                .depth = std::max(0.0F, -deepest.distance),
                                .impulse = link.pushed};
            if (touches_.empty() || touches_.back().keys() != contact.keys()) {
                touches_.push_back({contact.key_a, contact.key_b, collision});
                continue;
            }
            // The triangles of one mesh make one event.
            Collision& merged = touches_.back().collision;
            const float impulse = merged.impulse + collision.impulse;
            if (collision.depth > merged.depth) merged = collision;
            merged.impulse = impulse;
        }
    }
    return touches_;
}

}  // namespace shoal::detail
