#include "debugger/entity_list.hpp"

#include <shoal/core/suggest.hpp>
#include <shoal/ecs/untyped.hpp>
#include <shoal/scene/names.hpp>

#include <algorithm>
#include <charconv>

namespace shoal::detail {
namespace {

/// The filter by components that EntityList describes.
class ComponentFilter {
public:
    ComponentFilter(const World& world, std::string_view words) : world_(world) {
        const std::vector<const TypeInfo*> sparse_types = untyped::sparse_types(world);
        while (!words.empty()) {
            const std::string_view text = words.substr(0, words.find_first_of(" ,"));
            words.remove_prefix(std::min(words.size(), text.size() + 1));
            Word word{text.starts_with('-'), normalize_type_name(text.substr(text.starts_with('-') ? 1 : 0))};
            std::ranges::copy_if(sparse_types, std::back_inserter(word.sparse_types),
                                 [&](const TypeInfo* type) { return word.names(type); });
            if (!word.part.empty()) words_.push_back(std::move(word));
        }
    }

    /// Whether some entities of an archetype may pass. All do, unless the filter `names_sparse_types`.
    bool admits(const untyped::ArchetypeView& archetype) const {
        return std::ranges::all_of(words_, [&](const Word& word) {
            return word.is_in(archetype) ? !word.unwanted : word.unwanted || !word.sparse_types.empty();
        });
    }
    bool names_sparse_types() const {
        return std::ranges::any_of(words_, [](const Word& word) { return !word.sparse_types.empty(); });
    }

    /// Adds to `passing` those of some entities of an admitted archetype that pass.
    void select(const untyped::ArchetypeView& archetype, std::span<const Entity> entities,
                std::vector<Entity>& passing) const {
        std::vector<const Word*> undecided;
        for (const Word& word : words_) {
            if (!word.is_in(archetype)) undecided.push_back(&word);
        }
        std::ranges::copy_if(entities, std::back_inserter(passing), [&](Entity entity) {
            const auto has = [&](const TypeInfo* type) { return untyped::enabled(world_, entity, *type); };
            return std::ranges::all_of(undecided, [&](const Word* word) {
                return std::ranges::any_of(word->sparse_types, has) != word->unwanted;
            });
        });
    }

private:
    struct Word {
        bool unwanted;
        std::string part;
        std::vector<const TypeInfo*> sparse_types = {};

        bool names(const TypeInfo* type) const {
            return normalize_type_name(short_name(*type)).find(part) != std::string::npos;
        }
        bool is_in(const untyped::ArchetypeView& archetype) const {
            return std::ranges::any_of(archetype.types(), [&](const TypeInfo* type) { return names(type); });
        }
    };

    const World& world_;
    std::vector<Word> words_;
};

std::string joined_names(std::span<const TypeInfo* const> types) {
    std::vector<std::string_view> names;
    for (const TypeInfo* type : types) names.push_back(short_name(*type));
    std::ranges::sort(names);
    std::string text;
    for (const std::string_view name : names) text += concat({text.empty() ? "" : " ", name});
    return text;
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
    const ComponentFilter filter(world, components);
    std::erase_if(archetypes, [&](const untyped::ArchetypeView& archetype) { return !filter.admits(archetype); });
    if (name.empty() && filter.names_sparse_types()) {
        for (const untyped::ArchetypeView& archetype : archetypes) {
            for (std::size_t chunk = 0; chunk < archetype.chunk_count(); ++chunk)
                filter.select(archetype, archetype.chunk(chunk).entities(), listed_);
        }
        size_ = listed_.size();
        return;
    }
    if (name.empty()) {
        for (const untyped::ArchetypeView& archetype : archetypes)
            ranges_.push_back({std::exchange(size_, size_ + archetype.size()), archetype});
        return;
    }

    std::ranges::sort(archetypes, {}, &untyped::ArchetypeView::id);
    const auto consider = [&](Entity entity) {
        const untyped::ArchetypeView archetype = untyped::archetype_of(world, entity);
        if (!std::ranges::binary_search(archetypes, archetype.id(), {}, &untyped::ArchetypeView::id)) return;
        filter.names_sparse_types() ? filter.select(archetype, {&entity, 1}, listed_) : listed_.push_back(entity);
    };
    const Entity by_id = entity_of_id(world, name);
    consider(by_id);
    if (const Names* const names = world.try_singleton<Names>()) {
        const std::string part = normalize_name(name);
        for (const Names::Entry& entry : names->entries) {
            if (entry.entity != by_id && entry.name.find(part) != std::string::npos) consider(entry.entity);
        }
    }
    size_ = listed_.size();
}

Entity EntityList::operator[](std::size_t index) const {
    if (!listed_.empty()) return listed_[index];
    const auto& [first, archetype] = std::ranges::upper_bound(ranges_, index, {}, &ArchetypeRange::first)[-1];
    return archetype.entity(index - first);
}

std::string components_of(const untyped::ArchetypeView& archetype) { return joined_names(archetype.types()); }

std::string components_of(const World& world, Entity entity) {
    std::vector<const TypeInfo*> types = untyped::archetype_of(world, entity).types();
    std::ranges::copy_if(untyped::sparse_types(world), std::back_inserter(types),
                         [&](const TypeInfo* type) { return untyped::enabled(world, entity, *type); });
    return joined_names(types);
}

}  // namespace shoal::detail
