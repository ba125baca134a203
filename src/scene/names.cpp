#include <shoal/scene/names.hpp>

#include <algorithm>

#include "core/catalog.hpp"

namespace shoal {

void Names::set(Entity entity, std::string_view name) {
    auto place = std::ranges::lower_bound(entries, entity, {}, &Entry::entity);
    if (place == entries.end() || place->entity != entity) place = entries.insert(place, {entity, {}});
    place->name = detail::folded(name);
}

Entity Names::find(std::string_view name) const {
    const auto found = std::ranges::find(entries, detail::folded(name), &Entry::name);
    return found == entries.end() ? Entity{} : found->entity;
}

std::string_view Names::of(Entity entity) const {
    const auto found = std::ranges::lower_bound(entries, entity, {}, &Entry::entity);
    return found != entries.end() && found->entity == entity ? std::string_view(found->name) : std::string_view();
}

}  // namespace shoal
