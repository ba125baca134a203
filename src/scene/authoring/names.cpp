#include <shoal/scene/names.hpp>

#include <shoal/core/suggest.hpp>

#include <algorithm>

namespace shoal {

void Names::set(Entity entity, std::string_view name) {
    auto place = std::ranges::lower_bound(entries, entity, {}, &Entry::entity);
    if (place == entries.end() || place->entity != entity) place = entries.insert(place, {entity, {}});
    place->name = normalize_name(name);
}

Result<Entity> Names::find(std::string_view name) const {
    const auto found = std::ranges::find(entries, normalize_name(name), &Entry::name);
    if (found != entries.end()) return found->entity;
    std::vector<std::string_view> known;
    for (const Entry& entry : entries) {
        if (known.emplace_back(entry.name) == "prefab:" + normalize_name(name))
            return Error{detail::concat({"'", name, "' is a prefab, so write '", entry.name, "'"})};
    }
    return unknown_name("entity", name, known);
}

std::string_view Names::of(Entity entity) const {
    const auto found = std::ranges::lower_bound(entries, entity, {}, &Entry::entity);
    return found != entries.end() && found->entity == entity ? std::string_view(found->name) : std::string_view();
}

}  // namespace shoal
