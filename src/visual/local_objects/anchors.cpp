#include "visual/local_objects/anchors.hpp"

#include <shoal/ecs.hpp>
#include <shoal/transform/local_to_world.hpp>
#include <shoal/visual/local_objects.hpp>

#include "visual/smoothing/transform_history.hpp"

namespace shoal::detail {
namespace {

/// The component in which an anchored object remembers its entity.
struct AnchorMemory {
    Entity entity;
    /// The `started_in` of the entity's track, or 0 if the entity has never been found.
    std::uint64_t track = 0;
    TransformHistory::Kind kind = {};
    /// The entity's true place, and the matrix that it was shown with, when it was last found.
    vec3 place{0};
    mat4x3 shown{1};
    /// For how many seconds the entity has been gone.
    std::optional<float> absence = {};
    /// Whether it is the anchor, and not the game, that has disabled the object.
    bool has_hidden = false;
};

enum class AnchoredState : std::uint8_t { shown, hidden, lost };

/// Looks for an anchor's entity, and says what is to become of the object.
AnchoredState track_anchor(const LocalAnchor& anchor, AnchorMemory& memory, const World& simulation, float seconds) {
    if (memory.entity != anchor.entity) memory = {.entity = anchor.entity, .has_hidden = memory.has_hidden};
    const auto& history = simulation.singleton<TransformHistory>();
    const bool is_awaited = memory.absence.value_or(0) <= anchor.patience || !memory.absence;
    const TransformHistory::Track* const track = is_awaited ? history.find(anchor.entity) : nullptr;
    const bool is_own = track && (memory.track == 0 || memory.track == track->started_in ||
                                  history.resembles(track->kind, track->latest[3], memory.kind, memory.place));
    if (const auto shown = is_own ? shown_transform(simulation, anchor.entity) : std::nullopt) {
        memory = {anchor.entity, track->started_in, track->kind, track->latest[3], shown->value, {}, memory.has_hidden};
        return track->is_disabled ? AnchoredState::hidden : AnchoredState::shown;
    }
    memory.absence = memory.absence ? *memory.absence + seconds : 0;
    if (anchor.on_loss == AnchorLoss::stay && memory.track != 0) return AnchoredState::shown;
    return *memory.absence <= anchor.patience ? AnchoredState::hidden : AnchoredState::lost;
}

void place_object(World& objects, Entity object, const mat4x3& outer) {
    const auto value_of = [&]<class T>(const T& otherwise) {
        const T* const found = objects.try_get<const T>(object);
        return (found ? *found : otherwise).value;
    };
    const mat4x3 local = LocalToWorld::from(value_of(Position()), value_of(Rotation()), value_of(Scale())).value;
    objects.get<LocalToWorld>(object).value = outer * mat4(local);
    objects.each_child(object, [&](Entity child) { update_local_to_world(objects, child); });
}

void set_hidden(World& objects, Entity object, bool hidden) {
    bool& has_hidden = objects.get<AnchorMemory>(object).has_hidden;
    if (has_hidden == hidden || (hidden && !objects.enabled(object))) return;
    has_hidden = hidden;
    objects.set_enabled(object, !hidden);
}

}  // namespace

void place_anchored_objects(World& objects, const World& simulation, float seconds) {
    objects.add(objects.query<With<LocalAnchor>, Without<AnchorMemory>, Including<Disabled>>(), AnchorMemory());
    for (const Entity object : objects.query<With<AnchorMemory>, Including<Disabled>>().entities()) {
        if (!objects.alive(object)) continue;  // It was in the group of one that has been destroyed.
        const auto* const found = objects.try_get<const LocalAnchor>(object);
        if (!found || objects.has<Parent>(object) || !objects.has<LocalToWorld>(object)) {
            set_hidden(objects, object, false);
            if (!found) objects.remove<AnchorMemory>(object);
            continue;
        }
        auto& memory = objects.get<AnchorMemory>(object);
        const AnchoredState state = track_anchor(*found, memory, simulation, seconds);
        if (state == AnchoredState::lost) {
            objects.destroy(object);
            continue;
        }
        place_object(objects, object, found->turns ? memory.shown : LocalToWorld::from(memory.shown[3]).value);
        set_hidden(objects, object, state == AnchoredState::hidden);
    }
}

}  // namespace shoal::detail
