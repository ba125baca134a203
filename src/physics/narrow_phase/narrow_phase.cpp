#include "physics/narrow_phase/narrow_phase.hpp"

#include <shoal/core/hash.hpp>

#include "physics/narrow_phase/contact_recycling.hpp"
#include "physics/shapes/concave_shape.hpp"

namespace shoal::detail {
namespace {

constexpr std::size_t mover_batch = 64;

vec3 middle_of(const Contact& contact) {
    vec3 sum(0);
    for (const ContactPoint& point : contact.used()) sum += point.arm;
    return sum / static_cast<float>(contact.count);
}

/// Copies the last tick's impulses to a new contact, for the warm start. Each old point gives its impulse to the
/// nearest new one, measured from the manifolds' middles, since the contact may have slid.
void carry_over_impulses(Contact& contact, const Contact& old) {
    if (glm::dot(contact.normal, old.normal) < 0.9F) return;
    contact.drag = old.drag;
    contact.twist = old.twist;
    contact.roll = old.roll;
    if (contact.count == 1) {
        for (const ContactPoint& point : old.used()) contact.points[0].impulse += point.impulse;
        return;
    }
    const vec3 slid = middle_of(contact) - middle_of(old);
    for (const ContactPoint& point : old.used()) {
        const vec3 arm = point.arm + slid;
        std::uint32_t nearest = 0;
        float least = large_float;
        for (std::uint32_t i = 0; i < contact.count; ++i) {
            const float distance = length_squared(contact.points[i].arm - arm);
            nearest = distance < least ? i : nearest;
            least = std::min(least, distance);
        }
        contact.points[nearest].impulse += point.impulse;
    }
}

/// A tiny offset that follows from a body's key. Bodies in the very same place count as moved by theirs, so that they
/// part in all directions and not in one column.
vec3 jitter_of(const Proxy& proxy) {
    const std::uint64_t bits = mix_bits(rank_of(proxy.key) + 1);
    const vec3 unit =
        vec3(ivec3(bits & 0xffff, bits >> 16 & 0xffff, proxy.shape.planar ? 0x8000 : bits >> 32 & 0xffff)) / 32768.0F -
        1.0F;
    return unit * (1e-3F * proxy.shape.inner_radius() + 1e-5F * max_component(abs_of(proxy.shape.center)));
}

}  // namespace

/// Collides one batch of movers. It walks the pairs and the last tick's contacts in step, as all are sorted by key.
class NarrowPhase::BatchCollider {
public:
    BatchCollider(const BroadPhase& broad, const SolverBodies& bodies, std::span<const Contact> old, Batch& batch)
        : broad_(broad), bodies_(bodies), old_(old), batch_(batch) {}

    void process(std::size_t begin, std::size_t end, float* scenery_depths) {
        const std::span<const BroadPhase::Mover> movers = broad_.movers();
        std::span<const IdPair> pairs{std::ranges::lower_bound(broad_.pairs(), begin, {}, first_of),
                                      broad_.pairs().end()};
        old_ = {std::ranges::lower_bound(old_, movers[begin].key, {}, &Contact::key_a), old_.end()};
        std::vector<Partner>& partners = batch_.partners;
        for (std::size_t i = begin; i < end; ++i) {
            const Proxy& own = *movers[i].proxy;
            partners.clear();
            for (; !pairs.empty() && first_of(pairs.front()) == i; pairs = pairs.subspan(1)) {
                __builtin_prefetch(&movers[second_of(pairs[std::min<std::size_t>(24, pairs.size() - 1)])]);
                prefetch(movers[second_of(pairs[std::min<std::size_t>(12, pairs.size() - 1)])]);
                const BroadPhase::Mover& other = movers[second_of(pairs.front())];
                offer(own, *other.proxy, other.slot);
            }
            for (const Proxy* other : broad_.bystanders_of(own)) {
                const std::uint32_t slot = bodies_.active_slot_of(*other);
                if (bodies_[slot].role != Role::awake) offer(own, *other, slot);
            }
            std::ranges::sort(partners, {}, &Partner::key);
            scenery_depths[i] = collide(movers[i]);
        }
    }

private:
    /// Inlined by force, since GCC drops the calls of a function that does nothing but prefetch.
    [[gnu::always_inline]] void prefetch(const BroadPhase::Mover& mover) const {
        __builtin_prefetch(&mover.proxy->shape);
        __builtin_prefetch(&mover.proxy->key);
        __builtin_prefetch(&bodies_[mover.slot].travel);
        __builtin_prefetch(&bodies_[mover.slot].bounding_radius);
    }

    /// Adds a collider to a mover's partners. With a trigger it adds their touch instead.
    void offer(const Proxy& own, const Proxy& other, std::uint32_t slot) {
        ++batch_.pair_count;
        if (!broad_.may_meet(own, other)) return;
        if (own.trigger || other.trigger) {
            if (const std::optional<Touch> touch = broad_.touch_of(own, other)) batch_.touches.push_back(*touch);
            return;
        }
        // A sleeper that the mover could touch has been woken.
        if (slot == 0 && bodies_.role_of(other) == Role::asleep) return;
        Partner& partner = batch_.partners.emplace_back();
        partner.key = other.key;
        partner.proxy = &other;
        partner.slot = slot;
    }

    /// Adds a mover's contacts with its partners, and returns its scenery depth.
    float collide(const BroadPhase::Mover& mover) {
        while (!old_.empty() && old_.front().key_a < mover.key) old_ = old_.subspan(1);
        const SolverBody& body = bodies_[mover.slot];
        const std::uint32_t surroundings = body.is_steady ? surroundings_of(*mover.proxy) : 0;
        const float drift = surroundings == 0 ? large_float : scenery_drift(mover, surroundings);
        const bool recycles = drift <= max_drift(mover.proxy->shape.inner_radius());
        batch_.scenery.clear();
        float scenery_depth = recycles ? 0 : collide_with_scenery(mover);

        std::span<const SceneryContact> scenery = batch_.scenery;
        for (std::uint32_t i = 0; i < batch_.partners.size(); ++i) {
            const Partner& partner = batch_.partners[i];
            const std::span<const Contact> before = take_old_contacts(mover, partner);
            if (bodies_[partner.slot].role == Role::awake) {
                collide_bodies(mover, partner, before);
            } else if (recycles) {
                for (const Contact& old : before)
                    scenery_depth = std::max(scenery_depth, recycle(mover, partner, old, drift));
            }
            for (; !scenery.empty() && scenery.front().partner == i; scenery = scenery.subspan(1)) {
                const SceneryContact& found = scenery.front();
                add_contact(mover, partner, found.approach, found.manifold, before, found.part, surroundings);
            }
        }
        return scenery_depth;
    }

    /// The last tick's contacts of a pair. The pairs must be asked for in order.
    std::span<const Contact> take_old_contacts(const BroadPhase::Mover& mover, const Partner& partner) {
        const std::pair keys(mover.key, partner.key);
        while (!old_.empty() && old_.front().keys() < keys) old_ = old_.subspan(1);
        const std::array generations{mover.proxy->entity.generation, partner.proxy->entity.generation};
        std::size_t count = 0;
        while (count < old_.size() && old_[count].keys() == keys && old_[count].generations == generations) ++count;
        return std::exchange(old_, old_.subspan(count)).first(count);
    }

    void collide_bodies(const BroadPhase::Mover& mover, const Partner& partner, std::span<const Contact> before) {
        const WorldShape& a = mover.proxy->shape;
        const WorldShape& b = partner.proxy->shape;
        const SolverBody& body_a = bodies_[mover.slot];
        const SolverBody& body_b = bodies_[partner.slot];
        if (!before.empty() && body_a.is_steady && body_b.is_steady && before.front().surroundings == 0) {
            const float drift = drift_of(before.front(), body_a, body_b);
            if (drift <= max_drift(std::min(a.inner_radius(), b.inner_radius())))
                return void(recycle(mover, partner, before.front(), drift));
        }
        const auto add = [&](const Approach& approach) {
            add_contact(mover, partner, approach,
                        build_manifold(a.moved(approach.lead), b, approach.gap, approach.margin), before, 0, 0);
        };
        if (a.center == b.center) [[unlikely]] {
            const vec3 offset = jitter_of(*mover.proxy) - jitter_of(*partner.proxy);
            const DistanceResult gap = shape_separation(a.moved(offset), b);
            return add({gap.distance, offset, gap, contact_margin});
        }
        const float reach = body_a.bounding_radius + body_b.bounding_radius + contact_slack(body_a, body_b) +
                            body_a.travel_length + body_b.travel_length;
        if (length_squared(b.center - a.center) > reach * reach) return;
        if (const std::optional<Approach> approach = Approach::of(a, body_a, b, body_b)) add(*approach);
    }

    /// A hash of the present mover's static and kinematic partners. It is 0 if it has none, or if one moves.
    std::uint32_t surroundings_of(const Proxy& own) const {
        std::uint64_t sum = 0;
        for (const Partner& partner : batch_.partners) {
            if (bodies_[partner.slot].role == Role::moving_kinematic) return 0;
            if (partner.slot == 0) sum += partner.proxy->digest_near(own);
        }
        return sum == 0 ? 0 : static_cast<std::uint32_t>(sum) | 1;
    }

    /// The drift of a mover's contacts with scenery, or `large_float` if they no longer fit it. They are recycled all
    /// together or not at all, since each may hide another at a seam.
    float scenery_drift(const BroadPhase::Mover& mover, std::uint32_t surroundings) const {
        float drift = -1;
        auto partner = batch_.partners.begin();
        for (auto old = old_.begin(); old != old_.end() && old->key_a == mover.key; ++old) {
            if (old->surroundings == 0) continue;
            while (partner != batch_.partners.end() && partner->key < old->key_b) ++partner;
            // The same scenery may be another entity by now.
            if (old->surroundings != surroundings || partner == batch_.partners.end() ||
                old->entities() != std::array{mover.proxy->entity, partner->proxy->entity})
                return large_float;
            drift = std::max(drift, drift_of(*old, bodies_[mover.slot], bodies_[0]));
        }
        return drift < 0 ? large_float : drift;
    }

    /// Fills `batch_.scenery` with a mover's approaches to its static and kinematic partners, in the order of contacts.
    float collide_with_scenery(const BroadPhase::Mover& mover) {
        const WorldShape& shape = mover.proxy->shape;
        const SolverBody& body = bodies_[mover.slot];
        std::vector<SceneryContact>& found = batch_.scenery;
        float depth = 0;
        float motion = 0;
        for (std::uint32_t i = 0; i < batch_.partners.size(); ++i) {
            const Partner& partner = batch_.partners[i];
            if (bodies_[partner.slot].role == Role::awake) continue;
            const SolverBody& other = broad_.motion_near(*partner.proxy, partner.slot, *mover.proxy, local_motion_);
            const WorldShape& whole = partner.proxy->shape;
            const std::size_t start = found.size();
            const Bounds near =
                whole.kind == WorldShape::Kind::concave
                    ? shape.bounds().swept(body.travel - other.travel).padded(contact_slack(body, other))
                    : empty_bounds;
            each_piece(whole, near, [&](const WorldShape& piece, std::uint32_t part) {
                const std::optional<Approach> approach = Approach::of(shape, body, piece, other);
                if (!approach) return;
                depth = std::max(depth, -approach->distance);
                const Manifold manifold =
                    build_manifold(shape.moved(approach->lead), piece, approach->gap, approach->margin);
                if (manifold.count > 0) found.push_back({piece, *approach, manifold, i, part});
            });
            std::ranges::sort(std::span(found).subspan(start), {}, &SceneryContact::part);
            if (other.role == Role::moving_kinematic)
                motion = std::max(motion, other.travel_length + other.spin_travel);
        }
        smooth_seams(shape, found, batch_.scenery_order);
        return depth + motion;
    }

    /// Adds a new contact. `before` has the pair's contacts of the last tick.
    void add_contact(const BroadPhase::Mover& mover, const Partner& partner, const Approach& approach,
                     const Manifold& manifold, std::span<const Contact> before, std::uint32_t part,
                     std::uint32_t surroundings) {
        if (manifold.count == 0) return;
        Contact& contact = batch_.contacts.emplace_back(blank_);
        contact.key_a = mover.key;
        contact.key_b = partner.key;
        contact.generations = {mover.proxy->entity.generation, partner.proxy->entity.generation};
        contact.part = part;
        contact.surroundings = surroundings;
        approach.fill(contact, manifold, bodies_[mover.slot].center,
                      partner.slot == 0 ? partner.proxy->shape.center : bodies_[partner.slot].center);
        if (surroundings == 0 && bodies_[partner.slot].role != Role::awake) contact.drift = large_float;
        const auto old = std::ranges::lower_bound(before, part, {}, &Contact::part);
        if (old != before.end() && old->part == part) carry_over_impulses(contact, *old);
        add_link(mover, partner, contact);
    }

    /// Adds the last tick's contact again, and returns its depth.
    float recycle(const BroadPhase::Mover& mover, const Partner& partner, const Contact& old, float drift) {
        Contact& contact = batch_.contacts.emplace_back(old);
        advance(contact, bodies_[mover.slot], bodies_[partner.slot], drift);
        add_link(mover, partner, contact);
        return batch_.links.back().depth;
    }

    void add_link(const BroadPhase::Mover& mover, const Partner& partner, const Contact& contact) {
        const Proxy& a = *mover.proxy;
        const Proxy& b = *partner.proxy;
        float depth = -large_float;
        for (const ContactPoint& point : contact.used()) depth = std::max(depth, -point.distance);
        ContactLink& link = batch_.links.emplace_back();
        link.a = mover.slot;
        link.b = partner.slot;
        link.friction = std::sqrt(a.friction * b.friction);
        link.restitution = std::max(a.restitution, b.restitution);
        link.rolling_lever = std::max(a.rolling_resistance, b.rolling_resistance);
        if (link.rolling_lever > 0) {
            const bool both_roll = bodies_[partner.slot].role == Role::awake;
            link.rolling_lever *= std::min(a.shape.inner_radius(), both_roll ? b.shape.inner_radius() : large_float);
        }
        link.depth = depth;
        link.push_out_speed = max_push_out_speed;
        link.count = static_cast<std::uint8_t>(contact.count);
        link.events = a.events || b.events;
        batch_.deepest = std::max(batch_.deepest, depth);
    }

    const BroadPhase& broad_;
    const SolverBodies& bodies_;
    std::span<const Contact> old_;
    Batch& batch_;
    /// Copying this is faster than clearing a contact, for which the compiler uses a string instruction.
    Contact blank_;
    std::optional<SolverBody> local_motion_;
};

void NarrowPhase::update(const BroadPhase& broad, const SolverBodies& bodies, std::vector<Contact>& contacts,
                         JobSystem& jobs) {
    const std::size_t movers = broad.movers().size();
    const std::size_t batch_count = (movers + mover_batch - 1) / mover_batch;
    if (batches_.size() < batch_count) batches_.resize(batch_count);
    resize_uninitialized(scenery_depths_, movers);
    jobs.parallel_for(movers, mover_batch, [&](std::size_t begin, std::size_t end) {
        Batch& batch = batches_[begin / mover_batch];
        batch.contacts.clear();
        batch.links.clear();
        batch.touches.clear();
        batch.pair_count = 0;
        batch.deepest = 0;
        BatchCollider(broad, bodies, contacts, batch).process(begin, end, scenery_depths_.data());
    });

    std::size_t count = 0;
    pair_count_ = 0;
    deepest_ = 0;
    touches_.clear();
    for (Batch& batch : std::span(batches_).first(batch_count)) {
        batch.first = std::exchange(count, count + batch.contacts.size());
        pair_count_ += batch.pair_count;
        deepest_ = std::max(deepest_, batch.deepest);
        touches_.insert(touches_.end(), batch.touches.begin(), batch.touches.end());
    }
    contacts.resize(count);
    resize_uninitialized(links_, count);
    jobs.parallel_for(batch_count, 4, [&](std::size_t begin, std::size_t end) {
        for (const Batch& batch : std::span(batches_).subspan(begin, end - begin)) {
            std::ranges::copy(batch.contacts, contacts.data() + batch.first);
            std::ranges::copy(batch.links, links_.data() + batch.first);
        }
    });
}

}  // namespace shoal::detail
