#include "physics/sleep/waker.hpp"

#include "physics/narrow_phase/speculative_contact.hpp"
#include "physics/shapes/concave_shape.hpp"

namespace shoal::detail {
namespace {

constexpr std::size_t sleeper_batch = 256;

}  // namespace

void Waker::find_sleepers_near(const BvhEntry& place, IndexSet& concerned) const {
    if (place.layers == 0) return;
    // Twice the margin of the sleep hash makes up for rounding.
    hasher_.index.proxies().each_settled({place.box.padded(2 * contact_margin), place.layers, place.mask},
                                         [&](const Proxy& proxy) {
                                             if (bodies_.role_of(proxy) == Role::asleep)
                                                 concerned.insert(proxy.owner.index);
                                         });
}

void Waker::run(std::span<const std::uint32_t> concerned, std::span<const std::uint32_t> altered, Contacts& contacts,
                const BodyPreparer& preparer, JobSystem& jobs) {
    const auto review = [&](std::uint32_t contact) {
        if (sleeping_.review(contacts, contact)) return;
        sleeping_.wake(contact);
        for (const Entity end : sleeping_.graph().ends(contact)) {
            if (end) roused_.push_back(hasher_.index.body_of(end.index));
        }
    };
    for (const std::uint32_t contact : sleeping_.newcomers()) review(contact);
    for (const std::uint32_t index : altered)
        sleeping_.graph().each_edge(index, [&](std::uint32_t contact, Entity) { review(contact); });

    check_hashes(concerned, preparer, jobs);
    movers_.clear();
    for (std::uint32_t slot = 1; slot < bodies_.size(); ++slot) {
        if (is_active(bodies_[slot].role)) movers_.push_back(slot);
    }
    do {
        broad_.find_bystanders(movers_, jobs);
        if (bodies_.count(Role::asleep) > 0) find_reached(jobs);
        wake_islands(preparer);
    } while (!movers_.empty());
    sleeping_.finish_waking(contacts);
}

void Waker::check_hashes(std::span<const std::uint32_t> concerned, const BodyPreparer& preparer, JobSystem& jobs) {
    suspects_.clear();
    for (const std::uint32_t index : concerned) {
        if (bodies_.role_of(index) == Role::asleep) suspects_.push_back(bodies_.admit(index, preparer));
    }
    const std::span<const std::uint32_t> failed = found_.gather([&] {
        jobs.parallel_for(suspects_.size(), sleeper_batch, [&](std::size_t begin, std::size_t end) {
            ParallelCollector<std::uint32_t>::LocalBuffer buffer(found_);
            for (const std::uint32_t slot : std::span(suspects_).subspan(begin, end - begin)) {
                const std::uint32_t index = bodies_[slot].entity.index;
                std::uint32_t contacts = 0;
                each_contact_end(index, [&](std::uint32_t part) { contacts += sleeping_.graph().degree(part); });
                bool wakes = hasher_.hash_of(slot, contacts) != bodies_[slot].memory.slumber;
                hasher_.joints.each_joint(
                    index, [&](Entity joint, Entity) { wakes |= is_driven(hasher_.world.get<Joint>(joint)); });
                if (wakes) buffer.add(index);
            }
        });
    });
    roused_.insert(roused_.end(), failed.begin(), failed.end());
}

bool Waker::reaches(const Proxy& own, std::uint32_t slot, const Proxy& sleeper) const {
    if (own.trigger || sleeper.trigger || !broad_.may_meet(own, sleeper)) return false;
    std::optional<SolverBody> room;
    const SolverBody& motion = broad_.motion_near(own, slot, sleeper, room);
    bool is_reached = false;
    const Bounds near = sleeper.bounds().swept(-motion.travel).padded(contact_slack(motion, bodies_[0]));
    each_piece(own.shape, near, [&](const WorldShape& piece, std::uint32_t /*part*/) {
        is_reached = is_reached || Approach::of(sleeper.shape, bodies_[0], piece, motion);
    });
    return is_reached;
}

void Waker::find_reached(JobSystem& jobs) {
    const auto search = [&](std::uint32_t slot, ParallelCollector<std::uint32_t>::LocalBuffer& buffer) {
        const SolverBody& body = bodies_[slot];
        hasher_.joints.each_joint(body.entity.index, [&](Entity /*joint*/, Entity other) {
            if (other && bodies_.role_of(other.index) == Role::asleep) buffer.add(other.index);
        });
        hasher_.index.each_collider_of(body.entity.index, [&](const Proxy& own) {
            for (const Proxy* sleeper : broad_.bystanders_of(own)) {
                if (bodies_.role_of(*sleeper) == Role::asleep && reaches(own, slot, *sleeper))
                    buffer.add(sleeper->owner.index);
            }
        });
    };
    const std::span<const std::uint32_t> reached = found_.gather([&] {
        jobs.parallel_for(movers_.size(), sleeper_batch, [&](std::size_t begin, std::size_t end) {
            ParallelCollector<std::uint32_t>::LocalBuffer buffer(found_);
            for (std::size_t i = begin; i < end; ++i) search(movers_[i], buffer);
        });
    });
    roused_.insert(roused_.end(), reached.begin(), reached.end());
}

void Waker::wake_islands(const BodyPreparer& preparer) {
    movers_.clear();
    while (!roused_.empty()) {
        const std::uint32_t index = roused_.back();
        roused_.pop_back();
        if (bodies_.role_of(index) != Role::asleep) continue;
        bodies_.wake(movers_.emplace_back(bodies_.admit(index, preparer)));
        each_contact_end(index, [&](std::uint32_t end) {
            sleeping_.graph().each_edge(end, [&](std::uint32_t contact, Entity other) {
                sleeping_.wake(contact);
                if (other) roused_.push_back(hasher_.index.body_of(other.index));
            });
        });
        hasher_.joints.each_joint(index, [&](Entity /*joint*/, Entity other) {
            if (other) roused_.push_back(other.index);
        });
    }
}

}  // namespace shoal::detail
