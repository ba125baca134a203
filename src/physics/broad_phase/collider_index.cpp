#include "physics/broad_phase/collider_index.hpp"

#include "physics/shapes/terrain_shape.hpp"
#include "physics/validation.hpp"

namespace shoal::detail {
namespace {

/// Where no step settles proxies, one settles once it has stayed the same for this many views.
constexpr std::uint64_t views_to_settle = 8;
/// A mesh outlives its last entity while a snapshot holds it, so the cache is also swept after this many updates.
constexpr std::uint64_t updates_between_sweeps = 64;

ChangeTracker::Interest placing_components(const untyped::ArchetypeView& archetype) {
    const auto* const collider = static_cast<const Collider*>(archetype.shared_value(type_info<Collider>).get());
    const bool takes_part =
        is_in_play(archetype) && ((collider && collider->layers != 0) || archetype.has(type_info<Body>));
    const bool by_matrix = !archetype.has(type_info<Position>) && !archetype.has(type_info<Rotation>) &&
                           !archetype.has(type_info<Scale>) && !archetype.has(type_info<Parent>);
    return {takes_part,
            {by_matrix ? &type_info<LocalToWorld> : &type_info<Position>, &type_info<Rotation>, &type_info<Scale>,
             &type_info<Parent>, &type_info<SortKey>, collider && collider->swept ? &type_info<Velocity> : nullptr}};
}

}  // namespace

ColliderIndex::ColliderIndex(const World& world)
    : world_(world),
      poses_(world),
      shapes_(world.cache<ShapeCache>()),
      tracker_(world, placing_components),
      frames_(world, tracker_) {}

ColliderView ColliderIndex::view() {
    const StepContext context(world_);
    const std::lock_guard lock(view_mutex_);
    update(context);
    if (proxies_.has_news()) {
        proxies_.settle([](std::uint32_t /*index*/, std::uint64_t age) { return age >= views_to_settle; }, context);
        proxies_.fill(view_, context);
    }
    return view_;
}

void ColliderIndex::update_for_step(const StepContext& context, std::vector<Change>& changes) {
    update(context);
    changes.assign(log_.begin(), log_.end());
    log_.clear();
}

void ColliderIndex::update(const StepContext& context) {
    const bool restructured = tracker_.update(changed_);
    if (context.simd != view_.simd || context.planar != view_.planar) {
        view_.simd = context.simd;
        view_.planar = context.planar;
        for (std::uint32_t index = 0; index < records_.size(); ++index) {
            if (!records_[index].has_collider) continue;
            if (const Proxy* const old = proxies_.find(index)) proxies_.put(Proxy(*old));
            changed_.insert(index);
        }
    }
    const std::optional<std::uint64_t> revision = terrain_revision(world_);
    terrain_has_changed_ = std::exchange(terrain_revision_, revision) != revision;
    for (const std::uint32_t index : terrains_) {
        if (terrain_has_changed_) changed_.insert(index);
    }
    const std::uint64_t models = shapes_.models_revision();
    models_have_changed_ = std::exchange(models_revision_, models) != models;
    for (std::uint32_t index = 0; models_have_changed_ && index < records_.size(); ++index) {
        if (records_[index].names_model) changed_.insert(index);
    }
    frames_.propagate(changed_);

    const std::span<const std::uint32_t> changed = changed_.items();
    const std::span<Outcome> outcomes = resize_uninitialized(outcomes_, changed.size());
    context.jobs.parallel_for(changed.size(), 512, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) outcomes[i] = refresh(changed[i], context, false);
    });
    for (std::size_t i = 0; i < changed.size(); ++i)
        record(changed[i], outcomes[i].is_deferred ? refresh(changed[i], context, true) : outcomes[i]);
    changed_.clear();

    // Until here the old lease has kept a new shape from taking the address by which a proxy knows an old one.
    if (restructured || models_have_changed_ || ++updates_ % updates_between_sweeps == 0) shapes_.drop_expired();
    view_.shapes = shapes_.lease();
}

ColliderIndex::Outcome ColliderIndex::refresh(std::uint32_t index, const StepContext& context, bool alone) {
    const Entity entity = untyped::entity_at(world_, index);
    const Collider* const collider = try_get_in_play<Collider>(world_, entity);
    const Proxy* const old = proxies_.find(index);
    Outcome outcome{.has_collider = collider && collider->layers != 0,
                    .is_terrain = collider && collider->shape == Shape::terrain,
                    .names_model = collider && needs_preparing(collider->shape) && world_.has<CollisionModel>(entity)};
    std::optional<Proxy> proxy;
    if (outcome.has_collider) {
        const LocalFrame local = poses_.local_frame(entity);
        const PreparedShape* prepared = known_geometry(entity, collider->shape, old);
        const bool lacks_geometry = needs_preparing(collider->shape) && !prepared;
        if (!alone && (!old || local.parent || lacks_geometry)) return {.is_deferred = true};
        if (lacks_geometry) prepared = shapes_.find(entity, collider->shape, context);
        const WorldFrame frame = WorldFrame::of(entity, local, local.parent ? &frames_.watch(local.parent) : nullptr);
        const Velocity* const velocity = collider->swept ? world_.try_get<Velocity>(entity) : nullptr;
        if (check_sizes(*collider) && (!velocity || within_limit(velocity->value))) {
            proxy = Proxy::of(entity, *collider, world_.try_get<SortKey>(entity), frame, prepared, context.planar);
        }
        const bool is_doubtful = doubt_about(*collider, frame, world_, entity) != nullptr;
        outcome.fault = !proxy ? Fault::left_out : is_doubtful ? Fault::doubtful : Fault::none;
        outcome.listens = proxy && proxy->wants_events();
    }
    if (proxy && proxy->is_part()) outcome.body = proxy->owner.index;
    outcome.has_new_proxy =
        proxy && old ? !proxy->is_same_as(*old) || (outcome.is_terrain && terrain_has_changed_) : proxy || old;
    if (!outcome.has_new_proxy) return outcome;

    outcome.has_new_key = !old || !proxy || old->key != proxy->key || old->owner != proxy->owner ||
                          old->shape.is_convex() != proxy->shape.is_convex();
    if (old) outcome.before = old->solid_entry();
    if (!alone) {
        outcome.is_deferred = !proxy || !proxies_.put_if_loose(*proxy);
    } else if (proxy) {
        proxies_.put(*proxy);
    } else {
        proxies_.erase(index);
    }
    return outcome;
}

const PreparedShape* ColliderIndex::known_geometry(Entity entity, Shape shape, const Proxy* old) const {
    if (shape != Shape::hull || !old || old->shape.kind != WorldShape::Kind::hull) return nullptr;
    const void* component = world_.try_get<CollisionMesh>(entity);
    if (!component && !models_have_changed_) component = world_.try_get<CollisionModel>(entity);
    return old->shape.prepared->is_made_from(component) ? old->shape.prepared : nullptr;
}

void ColliderIndex::record(std::uint32_t index, const Outcome& outcome) {
    Record& known = grow_to(records_, index);
    collider_count_ +=
        std::size_t{outcome.has_collider} - std::size_t{std::exchange(known.has_collider, outcome.has_collider)};
    listener_count_ += std::size_t{outcome.listens} - std::size_t{std::exchange(known.listens, outcome.listens)};
    known.names_model = outcome.names_model;
    faults_.set(index, outcome.fault);
    if (outcome.is_terrain) {
        terrains_.insert(index);
    } else if (!terrains_.empty()) {
        terrains_.erase(index);
    }
    if (known.body != no_body || outcome.body != no_body) relist_part(index, outcome);
    Change& change = log_entry(index);
    change.has_new_key |= outcome.has_new_key;
    if (!change.has_new_proxy) change = {index, outcome.has_new_proxy, outcome.has_new_key, outcome.before};
}

void ColliderIndex::relist_part(std::uint32_t index, const Outcome& outcome) {
    const std::uint32_t old_body = std::exchange(records_[index].body, outcome.body);
    if (old_body != no_body) log_entry(old_body);
    if (!outcome.has_new_key) return;
    if (old_body != no_body) {
        std::vector<Part>& parts = parts_.at(old_body);
        std::erase_if(parts, [&](const Part& part) { return part.index == index; });
        records_[old_body].has_parts = !parts.empty();
        if (parts.empty()) parts_.erase(old_body);
    }
    if (outcome.body == no_body) return;
    const Part part{proxies_.find(index)->key, index};
    std::vector<Part>& parts = parts_[outcome.body];
    parts.insert(std::ranges::upper_bound(parts, part.key, {}, &Part::key), part);
    log_entry(outcome.body);
    records_[outcome.body].has_parts = true;
}

ColliderIndex::Change& ColliderIndex::log_entry(std::uint32_t index) {
    std::uint32_t& place = grow_to(records_, index).logged_at;
    if (place >= log_.size() || log_[place].index != index) {
        place = static_cast<std::uint32_t>(log_.size());
        log_.push_back({index, false, false, {empty_bounds, 0}});
    }
    return log_[place];
}

}  // namespace shoal::detail
