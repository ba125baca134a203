#include "physics/broad_phase/broad_phase.hpp"

#include "physics/support/value_or_default.hpp"

namespace shoal::detail {
namespace {

constexpr std::size_t entry_batch = 1024;

/// The movers are a crowd, such as a heap in one place, if they have more pairs than this for each of them, and more
/// than `pairs_without_limit` besides. Each then meets only `partners_in_a_crowd` of those after it, which bounds
/// memory.
constexpr std::size_t pairs_a_mover = 32;
constexpr std::size_t pairs_without_limit = 4096;
constexpr std::size_t partners_in_a_crowd = 16;

}  // namespace

SweptProxy BroadPhase::swept(const Proxy& proxy) const {
    if (!proxy.swept) return {&proxy, vec3(0)};
    // A body's Velocity says where it is going, which after a bounce is not where it came from.
    if (const auto* const body = world_.try_get<Body>(proxy.owner)) return {&proxy, body->memory.moved};
    vec3 velocity = value_or_default(world_.try_get<Velocity>(proxy.entity)).value;
    if (proxy.shape.planar) velocity.z = 0;
    return {&proxy, velocity * dt_};
}

BvhEntry BroadPhase::entry_of(const Proxy& proxy) const {
    const Bounds box = proxy.swept ? swept(proxy).bounds() : proxy.bounds();
    const std::uint32_t slot = bodies_.active_slot_of(proxy);
    if (slot == 0) return proxy.entry(box);
    const SolverBody& body = bodies_[slot];
    const vec3 spin = bodies_.states()[slot].spin;
    if (!proxy.shape.is_convex() && spin != vec3(0)) {
        if (!proxy.shape.prepared) return proxy.entry(Bounds::around(vec3(0), vec3(large_float)));
        const float radius = glm::length(glm::max(abs_of(box.low - body.center), abs_of(box.high - body.center)));
        return proxy.entry(box.swept(body.travel).padded(radius * std::min(glm::length(spin) * dt_, 2.0F)));
    }
    return proxy.entry(
        box.swept(body.travel).padded(body.spin_travel + (body.role == Role::awake ? contact_margin : 0)));
}

void BroadPhase::index_bystanders(const StepContext& context) {
    dt_ = context.dt;
    lists_used_ = 0;
    listeners_.proxies.clear();
    others_.proxies.clear();
    for (const std::uint32_t index : disturbed_.items()) {
        const Proxy* const proxy = bodies_.role_of(index) == Role::awake ? nullptr : index_.proxies().find(index);
        if (proxy && is_bystander(*proxy)) (proxy->wants_events() ? listeners_ : others_).proxies.push_back(proxy);
    }
    for (Group* group : {&listeners_, &others_}) {
        const std::span<BvhEntry> entries = resize_uninitialized(group->entries, group->proxies.size());
        context.jobs.parallel_for(entries.size(), entry_batch, [&](std::size_t begin, std::size_t end) {
            for (std::size_t i = begin; i < end; ++i) entries[i] = entry_of(*group->proxies[i]);
        });
        group->tree.build(entries, context.jobs, context.simd);
    }
}

void BroadPhase::find_bystanders(std::span<const std::uint32_t> slots, JobSystem& jobs) {
    constexpr std::size_t batch = 256;
    const std::size_t first_list = std::exchange(lists_used_, lists_used_ + (slots.size() + batch - 1) / batch);
    lists_.resize(std::max(lists_.size(), lists_used_));
    bystanders_.resize(index_.index_limit());
    jobs.parallel_for(slots.size(), batch, [&](std::size_t begin, std::size_t end) {
        // The list is taken out while it grows, since its neighbours in the vector are other threads'.
        std::vector<const Proxy*> list = std::move(lists_[first_list + begin / batch]);
        list.clear();
        // The entity index of each collider, and where its bystanders end.
        Buffer<std::pair<std::uint32_t, std::size_t>, 4 * batch> ends;
        for (const std::uint32_t slot : slots.subspan(begin, end - begin)) {
            const bool is_awake = bodies_[slot].role == Role::awake;
            index_.each_collider_of(bodies_[slot].entity.index, [&](const Proxy& own) {
                // A kinematic body looks only for sleepers to wake, and brings the margin that their bounds lack.
                if (own.mask != 0 && (is_awake ? own.shape.is_convex() : bodies_.count(Role::asleep) > 0)) {
                    BvhEntry entry = entry_of(own);
                    if (!is_awake) entry.box = entry.box.padded(contact_margin);
                    each_bystander(entry, [&](const Proxy& other) { list.push_back(&other); });
                }
                ends.push_back({own.entity.index, list.size()});
            });
        }
        std::size_t start = 0;
        for (const auto& [index, stop] : ends)
            bystanders_[index] = {list.data() + std::exchange(start, stop), list.data() + stop};
        lists_[first_list + begin / batch] = std::move(list);
    });
}

void BroadPhase::pair_movers(const StepContext& context) {
    JobSystem& jobs = context.jobs;
    resize_uninitialized(movers_, 0);
    for (std::uint32_t slot = 1; slot < bodies_.size(); ++slot) {
        if (bodies_[slot].role != Role::awake) continue;
        bool leads = true;
        index_.each_collider_of(bodies_[slot].entity.index, [&](const Proxy& proxy) {
            if (proxy.mask != 0 && proxy.shape.is_convex())
                *movers_.extend(1) = {proxy.key, &proxy, slot, std::exchange(leads, false)};
        });
    }
    radix_sort(std::span(movers_.data(), movers_.size()), spare_movers_, jobs,
               [](const Mover& mover) { return mover.key; });
    const std::span<BvhEntry> entries = resize_uninitialized(mover_entries_, movers_.size());
    jobs.parallel_for(entries.size(), entry_batch, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) entries[i] = entry_of(*movers_[i].proxy);
    });
    const bool has_triggers = index_.has_listeners() &&
                              std::ranges::any_of(movers(), [](const Mover& mover) { return mover.proxy->trigger; });
    const std::span<BvhEntry> triggers = resize_uninitialized(trigger_entries_, has_triggers ? entries.size() : 0);
    for (std::size_t i = 0; i < triggers.size(); ++i) {
        triggers[i] = entries[i];
        (movers_[i].proxy->trigger ? entries : triggers)[i].layers = 0;
    }
    mover_tree_.build(entries, jobs, context.simd);
    trigger_tree_.build(triggers, jobs, context.simd);

    const std::size_t limit = pairs_without_limit + pairs_a_mover * movers_.size();
    pairs_ = mover_pairs_.gather([&] { mover_tree_.find_pairs(jobs, mover_pairs_); }, limit);
    if (const bool is_crowd = mover_pairs_.overflowed(); is_crowd || has_triggers) {
        pairs_ = mover_pairs_.gather([&] {
            is_crowd ? mover_tree_.find_some_pairs(partners_in_a_crowd, jobs, mover_pairs_)
                     : mover_tree_.find_pairs(jobs, mover_pairs_);
            pair_triggers(jobs);
        });
    }
    radix_sort(pairs_, spare_pairs_, jobs, [](IdPair pair) { return std::uint64_t{first_of(pair)}; });
}

void BroadPhase::pair_triggers(JobSystem& jobs) {
    trigger_tree_.find_pairs(jobs, mover_pairs_);
    jobs.parallel_for(trigger_entries_.size(), entry_batch, [&](std::size_t begin, std::size_t end) {
        ParallelCollector<IdPair>::LocalBuffer buffer(mover_pairs_);
        for (auto own = static_cast<std::uint32_t>(begin); own < end; ++own) {
            if (trigger_entries_[own].layers != 0)
                mover_tree_.each_overlap(trigger_entries_[own],
                                         [&](std::uint32_t other) { buffer.add(pair_of(own, other)); });
        }
    });
}

std::span<const Touch> BroadPhase::find_touches(JobSystem& jobs) {
    if (!index_.has_listeners()) return {};
    const std::span<const IdPair> pairs =
        listener_pairs_.gather([&] { listeners_.tree.find_pairs(jobs, listener_pairs_); });
    // Runs `find(i, offer)` for each i below a count, and tests the pairs that it offers.
    const auto search = [&](std::size_t count, const auto& find) {
        jobs.parallel_for(count, entry_batch, [&](std::size_t begin, std::size_t end) {
            ParallelCollector<Touch>::LocalBuffer buffer(touches_);
            const auto offer = [&](const Proxy& a, const Proxy& b) {
                if (!is_bystander(a) || !is_bystander(b) || !(a.wants_events() || b.wants_events())) return;
                const bool sleeps = bodies_.role_of(a) == Role::asleep || bodies_.role_of(b) == Role::asleep;
                if ((sleeps && !a.trigger && !b.trigger) || !may_meet(a, b)) return;
                if (const std::optional<Touch> touch = touch_of(a, b)) buffer.add(*touch);
            };
            for (std::size_t i = begin; i < end; ++i) find(i, offer);
        });
    };
    return touches_.gather([&] {
        search(pairs.size(), [&](std::size_t i, const auto& offer) {
            const IdPair soon = pairs[std::min(i + 8, pairs.size() - 1)];
            for (const Proxy* proxy : {listeners_.proxies[first_of(soon)], listeners_.proxies[second_of(soon)]}) {
                __builtin_prefetch(&proxy->shape);
                __builtin_prefetch(&proxy->key);
            }
            offer(*listeners_.proxies[first_of(pairs[i])], *listeners_.proxies[second_of(pairs[i])]);
        });
        for (const Group* group : {&listeners_, &others_}) {
            search(group->proxies.size(), [&](std::size_t i, const auto& offer) {
                const auto offer_with = [&](const Proxy& other) { offer(*group->proxies[i], other); };
                if (group == &listeners_) each_in(others_, group->entries[i], offer_with);
                each_undisturbed(group->entries[i], offer_with);
            });
        }
    });
}

}  // namespace shoal::detail
