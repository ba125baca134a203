#pragma once

#include <shoal/physics/collider.hpp>
#include <shoal/visual/assets.hpp>

#include <map>

namespace tool {

/// Makes the models that show hulls and height fields, and keeps them among the Assets while their components exist.
class ColliderModels {
public:
    /// The name of the model for an entity's hull or height field. It is empty if that has a wrong value.
    const std::string& name_for(const shoal::World& world, shoal::Entity entity, shoal::Shape shape,
                                shoal::Assets& assets);
    void drop_expired(shoal::Assets& assets);

private:
    struct Entry {
        std::weak_ptr<const void> source;
        std::string name;
    };

    /// By the address of the shared component.
    std::map<const void*, Entry> entries_;
    std::uint64_t made_ = 0;
};

}  // namespace tool
