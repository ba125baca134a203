#include "debugger/entity_list.hpp"

#include <shoal/core/suggest.hpp>
#include <shoal/ecs/untyped.hpp>
#include <shoal/scene/names.hpp>

#include <algorithm>
#include <charconv>

namespace shoal::detail {
namespace {

/// Whether an archetype passes the filter by components that EntityList describes.
bool passes(const untyped::ArchetypeView& archetype, std::string_view words) {
    while (!words.empty()) {
        std::string_view word = words.substr(0, words.find_first_of(" ,"));
        words.remove_prefix(std::min(words.size(), word.size() + 1));
        const bool unwanted = word.starts_with('-');
        const std::string part = normalize_type_name(word.substr(unwanted ? 1 : 0));
        const auto is_named = [&](const TypeInfo* type) {
            return normalize_type_name(short_name(*type)).find(part) != std::string::npos;
        };
        if (!part.empty() && std::ranges::any_of(archetype.types(), is_named) == unwanted) return false;
    }
    return true;
}

/// The entity that a typed id such as "12" or "12:1" names, or a default handle.
Entity entity_of_id(const World& world, std::string_view text) {
    std::uint32_t index = 0;
    const std::string id(text.substr(0, text.find(':')));
    const auto [end, error] = std::from_chars(id.data(), id.data() + id.size(), index);
    if (error != std::errc{} || end != id.data() + id.size()) return {};
    const Entity entity = untyped::entity_at(world, index);
    return concat({entity.index, ":", entity.generation}).starts_with(text) ? entity : Entity{};
}

}  // namespace

EntityList::EntityList(const World& world, std::string_view components, std::string_view name) {
    std::vector<untyped::ArchetypeView> archetypes = untyped::archetypes(world);
    std::erase_if(archetypes, [&](const untyped::ArchetypeView& archetype) { return !passes(archetype, components); });
    if (name.empty()) {
        for (const untyped::ArchetypeView& archetype : archetypes)
            ranges_.push_back({std::exchange(size_, size_ + archetype.size()), archetype});
        return;
    }

    std::ranges::sort(archetypes, {}, &untyped::ArchetypeView::id);
    const auto consider = [&](Entity entity) {
        const std::uint64_t archetype = untyped::archetype_of(world, entity).id();
        if (std::ranges::binary_search(archetypes, archetype, {}, &untyped::ArchetypeView::id))
            named_.push_back(entity);
    };
    const Entity by_id = entity_of_id(world, name);
    consider(by_id);
    if (const Names* const names = world.try_singleton<Names>()) {
        const std::string part = normalize_name(name);
        for (const Names::Entry& entry : names->entries) {
            if (entry.entity != by_id && entry.name.find(part) != std::string::npos) consider(entry.entity);
        }
    }
    size_ = named_.size();
}

Entity EntityList::operator[](std::size_t index) const {
    if (!named_.empty()) return named_[index];
    const auto& [first, archetype] = std::ranges::upper_bound(ranges_, index, {}, &ArchetypeRange::first)[-1];
    return archetype.entity(index - first);
}

std::string components_of(const untyped::ArchetypeView& archetype) {
    std::vector<std::string_view> names;
    for (const TypeInfo* type : archetype.types()) names.push_back(short_name(*type));
    std::ranges::sort(names);
    std::string text;
    for (const std::string_view name : names) text += concat({text.empty() ? "" : " ", name});
    return text;
}

}  // namespace shoal::detail
