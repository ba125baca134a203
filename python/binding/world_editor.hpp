#pragma once

#include "selection.hpp"

namespace shoal::python {

/// New values for one component of some entities: None for the default, an array with a packed row for each entity, or
/// one Python object for all of them.
struct Values {
    Selection selection;
    nb::object given;
};

/// Changes a world as Python asks. Each change is validated as a scene's values are, and happens whole or not at all.
class WorldEditor {
public:
    WorldEditor(App& app, const TypeRegistry& types) : app_(app), world_(app.world()), types_(types) {}

    /// An entity's component, which it must have.
    const void* component(Entity entity, const Selection& selection) const;
    const void* singleton(const Selection& selection) const;

    /// Changes a component that each entity has. Only for a shared one is that a structural change.
    void write(std::span<const Entity> entities, const Values& values);
    void write_singleton(const Values& values);

    std::vector<Entity> spawn(std::size_t count, std::span<const Values> components);
    std::vector<Entity> instantiate(Entity prefab, std::size_t count);
    void add(std::span<const Entity> entities, const Values& values);
    void remove(std::span<const Entity> entities, const Selection& selection);
    std::size_t destroy(std::span<const Entity> entities);

private:
    void require_alive(std::span<const Entity> entities) const;
    void require_room(std::size_t more) const;
    /// Makes and validates `count` values, each from a copy of `base(index)`, or from the default if that is null.
    ValueArray make_values(const Values& values, std::size_t count, FunctionRef<const void*(std::size_t)> base) const;
    void add_each(std::span<const Entity> entities, const ValueArray& values);

    /// The types of an entity's components whose `shoal_validate` also looks at the world.
    std::vector<const TypeRegistration*> context_rules(Entity entity) const;
    void validate_in_context(std::span<const Entity> entities) const;
    /// Makes a structural change, validates the entities that it returns, and takes it back if either fails.
    void transact(FunctionRef<std::span<const Entity>()> change);

    App& app_;
    World& world_;
    const TypeRegistry& types_;
};

/// Raises unless each entity can have its own value of a type, which a relation's pairs do not.
void require_component(const TypeInfo& type);

}  // namespace shoal::python
