#include "physics/step.hpp"

#include "physics/narrow_phase/continuous.hpp"
#include "physics/shapes/terrain_shape.hpp"
#include "physics/validation.hpp"

namespace shoal::detail {

PhysicsStep::PhysicsStep(const World& world)
    : index_(world.cache<ColliderIndex>()),
      bodies_(world),
      joints_(world),
      vehicles_(world),
      broad_(world, index_, bodies_, joints_, disturbed_),
      hasher_{world, index_, bodies_, joints_, vehicles_, broad_},
      sleeping_(world, index_, bodies_),
      waker_(hasher_, bodies_, broad_, sleeping_) {}

std::span<Touch> PhysicsStep::run(World& world, const PhysicsSettings& settings, PhysicsStats& stats) {
    auto& contacts = world.singleton<Contacts>();
    const StepContext context(world);
    JobSystem& jobs = context.jobs;
    const BodyPreparer preparer(world, index_, settings, context);
    if (terrain_revision(world)) terrain_entity(world);
    SolverBodies::complete(world);
    vehicles_.cast_wheels(index_, context);
    take_in_changes(world, settings, preparer, context);
    index_.proxies().settle([&](std::uint32_t index, std::uint64_t /*age*/) { return !disturbed_.contains(index); },
                            context);
    broad_.index_bystanders(context);

    sleeping_.update(contacts, altered_.size() > 0, jobs, concerned_);
    find_sleepers_near_changes();
    vehicles_.disturb(bodies_, waker_, concerned_);
    waker_.run(concerned_.items(), altered_.items(), contacts, preparer, jobs);

    joints_.gather(world, bodies_, vehicles_.gather(world, bodies_, context), jobs);
    broad_.pair_movers(context);
    narrow_.update(broad_, bodies_, contacts.all, jobs);
    touches_.update_overlaps(broad_, narrow_, bodies_, index_, disturbed_, jobs);
    islands_.update(bodies_, narrow_.links(), joints_.constraints(), hasher_, settings, jobs);
    solver_.solve(world, bodies_, contacts.all, narrow_.links(), joints_.constraints(), settings, context);
    stop_at_scenery(broad_, bodies_, narrow_.scenery_depths(), jobs);
    joints_.break_overloaded(bodies_, context.dt);
    islands_.put_to_sleep(bodies_);

    count(world, contacts, stats);
    bodies_.write_back(world, index_, context);
    joints_.finish_step(jobs);
    vehicles_.write_back(world, bodies_, context.dt / static_cast<float>(settings.substeps), context);
    return touches_.all(contacts, narrow_.links(), sleeping_, index_);
}

void PhysicsStep::take_in_changes(World& world, const PhysicsSettings& settings, const BodyPreparer& preparer,
                                  const StepContext& context) {
    for (IndexSet* set : {&changed_, &altered_, &disturbed_, &concerned_}) set->clear();
    index_.update_for_step(context, index_changes_);
    for (const ColliderIndex::Change& change : index_changes_) changed_.insert(change.index);
    bodies_.find_changes(changed_);
    for (const std::uint32_t index : sweeping_) changed_.insert(index);
    const std::tuple conditions(settings.gravity, settings.planar, settings.substeps, settings.sleep, context.dt);
    if (!conditions_ || *conditions_ != conditions || !same_bits(std::get<0>(*conditions_), settings.gravity))
        bodies_.list_all(changed_);
    conditions_ = conditions;
    bodies_.gather(changed_.items(), preparer, context.jobs, altered_);

    add_parts(changed_);
    add_parts(altered_);

    for (const ColliderIndex::Change& change : index_changes_) {
        if (change.has_new_key || (change.has_new_proxy && role_of_collider(change.index) != Role::awake))
            altered_.insert(change.index);
    }
    changed_ends_.clear();
    sweeping_.clear();
    for (const std::uint32_t index : changed_.items()) {
        const Role role = role_of_collider(index);
        const bool is_altered = altered_.contains(index);
        const Proxy* const proxy = role == Role::awake ? nullptr : index_.proxies().find(index);
        const bool is_swept = proxy && proxy->swept;
        if (is_altered || is_swept || is_dynamic(role) || is_active(role)) disturbed_.insert(index);
        if (is_altered || bodies_.role_of(index) != Role::awake) changed_ends_.push_back(index);
        if (role == Role::asleep) concerned_.insert(index_.body_of(index));
        if (is_swept && role == Role::fixed && world.has<Velocity>(proxy->entity) &&
            world.get<const Velocity>(proxy->entity).value != vec3(0))
            sweeping_.push_back(index);
    }
    joints_.update(world, changed_ends_, bodies_, index_, context.planar, concerned_, disturbed_);
    add_parts(disturbed_);
}

void PhysicsStep::add_parts(IndexSet& set) const {
    for (std::size_t i = 0, count = index_.has_compounds() ? set.size() : 0; i < count; ++i) {
        for (const ColliderIndex::Part& part : index_.parts_of(set.items()[i])) set.insert(part.index);
    }
}

Role PhysicsStep::role_of_collider(std::uint32_t index) const {
    const bool is_part = index_.has_compounds() && index_.body_of(index) != index;
    return is_part ? bodies_.role_of(*index_.proxies().find(index)) : bodies_.role_of(index);
}

void PhysicsStep::find_sleepers_near_changes() {
    if (bodies_.count(Role::asleep) == 0) return;
    for (const ColliderIndex::Change& change : index_changes_) {
        if (change.has_new_proxy && altered_.contains(change.index))
            waker_.find_sleepers_near(change.before, concerned_);
    }
    for (const std::uint32_t index : altered_.items()) {
        if (const Proxy* const proxy = index_.proxies().find(index))
            waker_.find_sleepers_near(proxy->solid_entry(), concerned_);
    }
}

void PhysicsStep::count(const World& world, const Contacts& contacts, PhysicsStats& stats) {
    stats.colliders = index_.collider_count();
    stats.bodies = bodies_.body_count();
    stats.awake = bodies_.count(Role::awake);
    stats.pairs = narrow_.pair_count() + touches_.idle_count();
    stats.contacts = contacts.all.size() + contacts.sleeping.size();
    stats.deepest = std::max(narrow_.deepest(), sleeping_.deepest(contacts));
    stats.problem.clear();
    if (const auto [fault, index] = worst_fault(); fault != Fault::none)
        stats.problem = describe_fault(world, untyped::entity_at(world, index), fault);
}

Faults::Entry PhysicsStep::worst_fault() const {
    return std::min(
        {index_.faults().worst(), bodies_.faults().worst(), joints_.faults().worst(), vehicles_.worst_fault()});
}

}  // namespace shoal::detail
