#pragma once

#include <shoal/core/value_array.hpp>
#include <shoal/ecs/untyped.hpp>
#include <shoal/scene/bakers.hpp>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "scene/authoring/baked_scene.hpp"

namespace shoal::detail {

/// Fills the staging world of a BakedScene: it makes the expanded entities, merges their prefab overrides, runs the
/// bakers and validates the result. It is also the Baking that those bakers are given.
class SceneBaker final : private Baking {
public:
    SceneBaker(BakedScene& baked, const SceneFile& file, App& app, std::size_t max_entities)
        : baked_(baked),
          file_(file),
          app_(app),
          entities_left_(max_entities - baked.expanded.entities.size()),
          max_entities_(max_entities),
          work_left_(2 * std::uint64_t{max_entities} + 100'000) {}

    /// Bakes the whole scene. The first error is thrown as a Refusal.
    void bake();

private:
    using Layer = ExpandedScene::Layer;
    using SceneEntity = ExpandedScene::SceneEntity;
    using Role = EntityDecl::Role;

    /// The memory that the instances of a scene's spawners may take: half of what a world's chunks can hold.
    static constexpr std::uint64_t max_spawned_bytes = std::uint64_t{16} << 30;

    /// The value of a component, pair or singleton, after all overrides.
    struct AuthoredValue {
        const TypeRegistration* registration;
        /// The last TOML value that wrote to `value`, for the location of errors.
        const TomlNode* node;
        /// The layer that `node` belongs to. Null for a singleton.
        const Layer* layer;
        ValueArray value;
        /// False for an enableable component that is listed under `off`.
        bool enabled = true;
        /// The target of a pair. Null for anything else.
        const SceneEntity* target = nullptr;

        const TypeInfo& type() const { return registration->type; }
        Entity target_entity() const { return target ? target->entity : Entity{}; }
    };

    World& world() override { return baked_.world; }
    Entity entity() const override { return baking_->layer ? baking_->layer->scene_entity->entity : Entity{}; }
    const App& app() const override { return app_; }
    std::uint64_t seed() const override { return baked_.seed; }
    Result<Entity> find(std::string_view name) const override;
    std::string path(std::string_view written) const override { return file_.path_of(written); }
    void when_made(WhenMade finish) override;
    bool apply_overrides(const TypeInfo& type, void* component) override;

    static ValueArray default_of(const TypeRegistration& registration) {
        return {registration.type, registration.construct};
    }
    /// Parses `node` into `value`, resolving entity names in the scope of `layer`.
    void assign(const TomlNode& node, ValueArray& value, const Layer* layer);
    void assign(const TomlNode& node, const TypeInfo& type, void* value, const Layer* layer, std::uint64_t& work) const;
    /// An entity's components, after each of its layers has overridden the earlier ones field by field.
    std::vector<AuthoredValue> merge_layers(const SceneEntity& scene_entity);

    /// Whether `value` is a prefab's cleanup component, such as its Pool, which this entity does not inherit. Entities
    /// from `World::instantiate` do not either. Refuses a cleanup component that is written on a spawner.
    static bool stays_with_prefab(const AuthoredValue& value, const SceneEntity& scene_entity);
    /// Adds an entity's ordinary components to the staging world, and queues its authoring components for their bakers.
    void add_components(const SceneEntity& scene_entity);
    /// Adds one component to a staged entity. A value on which the ECS would fail a check is refused instead.
    void add_component(Entity entity, const AuthoredValue& value);
    /// Makes a top-level entity or spawner a child of the entity that its `parent` keyword names.
    void attach_to_parent(const SceneEntity& scene_entity);

    /// Stages a singleton. It starts from the app's present value, if any, so that a scene can set only some fields.
    void add_singleton(const ComponentDecl& declared);
    /// Refuses a singleton that changes a field which is bound to a setting. Such a change would bypass the setting's
    /// range check, and spawners and replays would not know of it.
    void refuse_changed_settings(const AuthoredValue& singleton, const void* present) const;

    void call_baker(const AuthoredValue& authored);
    /// Has each prefab file complete the entities of its nodes.
    void finish_nodes();
    /// Runs `shoal_validate` on a staged component or singleton, as the bakers have left it.
    void validate(const AuthoredValue& added);

    // The functions for pairs are defined in scene_baker_pairs.cpp.

    /// Adds to `values` the pairs that one layer declares of a relation, or overrides those that are there.
    void merge_pairs(std::vector<AuthoredValue>& values, const ComponentDecl& declared, const Layer* layer);
    /// Refuses a pair that would end another, be lost to a spawner's instances, or take a prefab along when it dies.
    void check_pair(const SceneEntity& source, const AuthoredValue& pair);

    // The functions for spawners are defined in scene_baker_spawners.cpp.

    /// The default value of the component that a `between` range writes, which for Angles is a Rotation.
    AuthoredValue default_for_range(const ComponentDecl& range, const SceneEntity& prototype) const;
    /// Reads a spawner's `count`: a number, or the name of a setting that holds one.
    std::size_t count_of(const TomlNode& node) const;
    void add_spawner(const SceneEntity& prototype);
    /// Whether `between` works for a type: each instance must get a value of its own, and no baker may consume it.
    bool can_randomize(const TypeInfo& type) const;
    /// Parses one `between` range, and gives the prototype the component that the range writes.
    RandomRange range_of(const ComponentDecl& declared, const SceneEntity& prototype);
    /// Validates both ends of a range and every instance's sample, as valid ends can have invalid values between them.
    void validate(const RandomRange& range, const ComponentDecl& declared, const BakedScene::Spawner& spawner);

    BakedScene& baked_;
    const SceneFile& file_;
    App& app_;
    std::size_t entities_left_;
    std::size_t max_entities_;
    std::uint64_t bytes_left_ = max_spawned_bytes;
    /// The budget that all of the scene's values share: see `ValueParser::work_left`.
    std::uint64_t work_left_;
    /// The values that wait for their bakers, which run once all ordinary components are in place.
    std::vector<AuthoredValue> authoring_components_;
    /// The authoring component whose baker is running.
    const AuthoredValue* baking_ = nullptr;
    /// Whether a baker has called `Baking::add` for a value under `[singletons]`, which has no entity to add to.
    bool added_without_entity_ = false;
    /// The values that have a `shoal_validate`. They are validated last, since a validator may look at other entities.
    std::vector<AuthoredValue> to_validate_;
};

}  // namespace shoal::detail
