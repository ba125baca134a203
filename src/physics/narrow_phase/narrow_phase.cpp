#include "physics/narrow_phase/narrow_phase.hpp"

#include "physics/narrow_phase/time_of_impact.hpp"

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
void carry_over_impulses(Contact& contact, const Contact& old) {
    if (glm::dot(contact.normal, old.normal) < 0.9F) return;
    contact.drag = old.drag;
    contact.twist = old.twist;
    const vec3 slid = contact.count > 1 ? middle_of(contact) - middle_of(old) : vec3(0);
    for (const ContactPoint& point : old.used()) {
        const auto distance = [&](const ContactPoint& other) { return length_squared(other.arm - slid - point.arm); };
        std::ranges::min_element(std::span(contact.points.data(), contact.count), {}, distance)->impulse +=
            point.impulse;
    }
}

}  // namespace

/// Collides one batch of pairs. It walks the last tick's contacts in step with the pairs, as both are sorted by key.
class NarrowPhase::BatchCollider {
public:
    BatchCollider(const BroadPhase& broad, const SolverBodies& bodies, const JointConstraints& joints,
                  std::span<const Contact> old, BatchOutput& output)
        : broad_(broad), bodies_(bodies), joints_(joints), old_(old), output_(output) {}

    void process(std::span<const IdPair> pairs) {
        const auto keys_of = [&](IdPair pair) {
            return std::pair(proxy(first_of(pair)).key, proxy(second_of(pair)).key);
        };
        old_ = {std::ranges::lower_bound(old_, keys_of(pairs.front()), {}, &Contact::keys), old_.end()};
        for (std::size_t i = 0; i < pairs.size(); ++i) {
            prefetch(second_of(pairs[std::min(i + 4, pairs.size() - 1)]));
            const auto keys = keys_of(pairs[i]);
            while (!old_.empty() && old_.front().keys() < keys) old_ = old_.subspan(1);
            std::size_t count = 0;
            while (count < old_.size() && old_[count].keys() == keys) ++count;
            process(pairs[i], old_.first(count));
        }
    }

private:
    const Proxy& proxy(std::size_t id) const { return broad_.proxies()[id]; }

    /// Inlined by force, since GCC drops the calls of a function that does nothing but prefetch.
    [[gnu::always_inline]] void prefetch(std::size_t id) const {
        __builtin_prefetch(&proxy(id).shape);
        __builtin_prefetch(&proxy(id).key);
        __builtin_prefetch(&bodies_[broad_.slot_of(id)].travel);
    }

    /// Makes the contacts, or the touch, of one pair. `before` has the pair's contacts of the last tick.
    void process(IdPair pair, std::span<const Contact> before) {
        const Proxy& a = proxy(first_of(pair));
        const Proxy& b = proxy(second_of(pair));
        if ((a.root == b.root && bodies_.slot_of(a.root) != 0) || joints_.disables_collision(a.entity, b.entity))
            return;
        ContactLink link{pair, broad_.slot_of(first_of(pair)), broad_.slot_of(second_of(pair))};
        const SolverBody& body_a = bodies_[link.a];
        const SolverBody& body_b = bodies_[link.b];
        if (a.collider->trigger || b.collider->trigger || !(body_a.dynamic() || body_b.dynamic())) {
            if (const std::optional<Touch> touch = touch_between(a, b)) output_.touches.push_back(*touch);
            return;
        }

        const std::array generations{a.entity.generation, b.entity.generation};
        if (!before.empty() && before.front().generations != generations) before = {};
        std::vector<Contact>& found = output_.contacts;
        const std::size_t start = found.size();
        if (!body_a.active && !body_b.active) {
            found.insert(found.end(), before.begin(), before.end());
        } else {
            collide(a.shape, body_a, b.shape, body_b);
            const std::span<Contact> fresh = std::span(found).subspan(start);
            if (fresh.size() > 1) std::ranges::sort(fresh, {}, &Contact::part);
            for (Contact& contact : fresh) {
                contact.key_a = a.key;
                contact.key_b = b.key;
                contact.generations = generations;
                while (!before.empty() && before.front().part < contact.part) before = before.subspan(1);
                if (!before.empty() && before.front().part == contact.part)
                    carry_over_impulses(contact, before.front());
            }
        }
        link.friction = std::sqrt(a.collider->friction * b.collider->friction);
        link.restitution = std::max(a.collider->restitution, b.collider->restitution);
        link.events = a.collider->events || b.collider->events;
        for (const Contact& contact : std::span(found).subspan(start)) {
            link.count = static_cast<std::uint8_t>(contact.count);
            output_.links.push_back(link);
            output_.events |= link.events;
            output_.deepest = std::max(output_.deepest, -contact.deepest().distance);
        }
    }

    /// Adds the contacts of two shapes: one at most, or for a mesh, one for each triangle in reach.
    void collide(const WorldShape& a, const SolverBody& body_a, const WorldShape& b, const SolverBody& body_b) {
        if (a.kind == WorldShape::Kind::mesh) {
            const std::size_t start = output_.contacts.size();
            collide(b, body_b, a, body_a);
            for (Contact& contact : std::span(output_.contacts).subspan(start)) {
                for (ContactPoint& point : std::span(contact.points.data(), contact.count)) point.arm -= contact.apart;
                contact.origin += contact.apart;
                contact.apart = -contact.apart;
                contact.normal = -contact.normal;
            }
            return;
        }
        const float slack = contact_margin + body_a.spin_travel + body_b.spin_travel;
        const Bounds near = b.mesh ? a.bounds().swept(body_a.travel - body_b.travel).padded(slack) : empty_bounds;
        each_piece(b, near, [&](const WorldShape& piece, std::uint32_t part) {
            add_speculative_contact(a, body_a.travel, piece, body_b.travel, slack, b, part);
        });
    }

    /// Adds the contact of `a` with `piece`, which is `b` or one of its triangles, if they may touch in this tick.
    ///
    /// Contacts are *speculative*: one is made before the surfaces touch, and lets them close just that gap. This is
    /// the continuous collision detection (CCD) that keeps fast bodies from tunnelling.
    void add_speculative_contact(const WorldShape& a, vec3 travel_a, const WorldShape& piece, vec3 travel_b,
                                 float slack, const WorldShape& b, std::uint32_t part) {
        DistanceResult gap = shape_distance(a, piece, slack + glm::length(travel_a) + glm::length(travel_b));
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
            const std::optional<TimeOfImpact> impact = time_of_impact(a, travel, 1, piece);
            if (!impact) return;
            lead = travel * impact->time;
            gap = impact->gap;
        }
        const WorldShape there = a.moved(lead);
        const Manifold manifold = build_manifold(there, piece, gap, margin);
        if (manifold.count == 0) return;

        Contact& contact = output_.contacts.emplace_back();
        contact.part = part;
        contact.count = static_cast<std::uint32_t>(manifold.count);
        contact.origin = there.center;
        contact.apart = b.center - there.center;
        contact.normal = manifold.normal;
        for (std::size_t i = 0; i < manifold.count; ++i) {
            const Manifold::Point& point = manifold.points[i];
            contact.points[i] = {point.position - there.center, point.distance + glm::dot(lead, manifold.normal)};
        }
    }

    const BroadPhase& broad_;
    const SolverBodies& bodies_;
    const JointConstraints& joints_;
    std::span<const Contact> old_;
    BatchOutput& output_;
};

void NarrowPhase::update(const BroadPhase& broad, const SolverBodies& bodies, const JointConstraints& joints,
                         Contacts& contacts, JobSystem& jobs) {
    const std::span<const IdPair> pairs = broad.pairs();
    batches_ = (pairs.size() + pair_batch - 1) / pair_batch;
    if (outputs_.size() < batches_) outputs_.resize(batches_);
    jobs.parallel_for(pairs.size(), pair_batch, [&](std::size_t begin, std::size_t end) {
        BatchOutput& output = outputs_[begin / pair_batch];
        output.contacts.clear();
        output.links.clear();
        output.touches.clear();
        output.deepest = 0;
        output.events = false;
        BatchCollider(broad, bodies, joints, contacts.all, output).process(pairs.subspan(begin, end - begin));
    });

    std::size_t count = 0;
    deepest_ = 0;
    for (BatchOutput& output : std::span(outputs_).first(batches_)) {
        output.first = std::exchange(count, count + output.contacts.size());
        deepest_ = std::max(deepest_, output.deepest);
    }
    contacts.all.resize(count);
    resize_uninitialized(links_, count);
    jobs.parallel_for(batches_, 4, [&](std::size_t begin, std::size_t end) {
        for (const BatchOutput& output : std::span(outputs_).subspan(begin, end - begin)) {
            std::ranges::copy(output.contacts, contacts.all.data() + output.first);
            std::ranges::copy(output.links, links_.data() + output.first);
        }
    });
}

std::span<Touch> NarrowPhase::touches(const BroadPhase& broad, const Contacts& contacts) {
    touches_.clear();
    for (const BatchOutput& output : std::span(outputs_).first(batches_)) {
        touches_.insert(touches_.end(), output.touches.begin(), output.touches.end());
        for (std::size_t i = output.first; output.events && i < output.first + output.contacts.size(); ++i) {
            const ContactLink& link = links_[i];
            const Contact& contact = contacts.all[i];
            const ContactPoint& deepest = contact.deepest();
            if (!link.events || (link.total_impulse == 0 && deepest.distance > touching_distance)) continue;
            Collision collision{.a = broad.proxies()[first_of(link.proxies)].entity,
                                .b = broad.proxies()[second_of(link.proxies)].entity,
                                .point = contact.origin + deepest.arm,
                                .normal = contact.normal,
                                .depth = std::max(0.0F, -deepest.distance),
                                .impulse = link.total_impulse};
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
