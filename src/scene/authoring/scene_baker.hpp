#pragma once

#include "scene/authoring/baked_scene.hpp"

namespace shoal::detail {

/// Fills the world of a draft from its cast. A fault is thrown as a Refusal.
class Oven final : private Baking {
public:
    Oven(Draft& draft, const SceneFile& file, App& app, std::size_t max_entities)
        : draft_(draft),
          file_(file),
          app_(app),
          entities_left_(max_entities - draft.cast.members.size()),
          max_entities_(max_entities),
          work_(2 * std::uint64_t{max_entities} + 100'000) {}

    void bake();

private:
    using Layer = Cast::Layer;
    using Member = Cast::Member;
    using Role = Description::Role;

    /// A value, and the last place that had a say in it.
    struct Authored {
        const TypeRegistration* entry;
        const Node* node;
        /// Null for a singleton.
        const Layer* layer;
        ValueArray value;
        bool on = true;

        const TypeInfo& type() const { return entry->type; }
    };

    World& world() override { return draft_.world; }
    Entity entity() const override { return form_->layer ? form_->layer->member->entity : Entity{}; }
    const App& app() const override { return app_; }
    std::uint64_t seed() const override { return draft_.seed; }
    Result<Entity> find(std::string_view name) const override;
    std::string path(std::string_view written) const override;
    void when_made(WhenMade finish) override;
    bool prepare(const TypeInfo& type, void* component) override;

    static ValueArray default_of(const TypeRegistration& entry) { return {entry.type, entry.construct}; }
    void assign(const Node& node, ValueArray& value, const Layer* layer);
    void assign(const Node& node, const TypeInfo& type, void* value, const Layer* layer, std::uint64_t& work) const;
    std::vector<Authored> merge_layers(const Member& member);

    /// As with `instantiate`, the cleanup components of a prefab, such as its Pool, are its own.
    static bool stays_with_prefab(const Authored& value, const Member& member);
    void fill(const Member& member);
    void place(Entity entity, const Authored& value);
    void adopt(const Member& member);

    /// It starts from the value that the app has, so that a scene may set some of its fields.
    void add_singleton(const Mention& mention);
    /// This way a value would get past its range, and a spawner or a replay would not know of it.
    void refuse_changed_settings(const Authored& singleton, const void* present) const;

    void call_baker(const Authored& form);
    void validate(const Authored& placed);

    // Spawners.

    /// The default value of the component that a `between` is for.
    Authored default_at(const Mention& range, const Member& pattern) const;
    std::size_t count_of(const Node& node) const;
    void add_spawner(const Member& pattern);
    bool can_scatter(const TypeInfo& type) const;
    Scatter range_of(const Mention& mention, const Member& pattern);
    /// Two right ends can have wrong values between them.
    void validate(const Scatter& range, const Mention& mention, const Draft::Spawner& spawner);

    Draft& draft_;
    const SceneFile& file_;
    App& app_;
    std::size_t entities_left_;
    std::size_t max_entities_;
    std::size_t chunks_left_ = Place::max_chunks / 2;
    std::uint64_t work_;
    std::vector<Authored> forms_;
    /// The one whose baker is running.
    const Authored* form_ = nullptr;
    /// Whether it has tried to add a component, though its form is under `[singletons]`.
    bool lacks_entity_ = false;
    /// These wait for the whole scene, since a value may be judged by other entities.
    std::vector<Authored> to_validate_;
};

}  // namespace shoal::detail
