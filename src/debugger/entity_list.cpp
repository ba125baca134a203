#include "debugger/entity_list.hpp"

#include <shoal/scene/names.hpp>
#include <shoal/transform/components.hpp>

#include <algorithm>
#include <charconv>

#include "core/catalog.hpp"
#include "ecs/archetypes.hpp"

namespace shoal::detail {
namespace {

/// In points.
constexpr float pick_reach = 24;
constexpr float pick_precision = 4;

bool passes(const Archetype& archetype, std::string_view words) {
    while (!words.empty()) {
        std::string_view word = words.substr(0, words.find_first_of(" ,"));
        words.remove_prefix(std::min(words.size(), word.size() + 1));
        const bool unwanted = word.starts_with('-');
        const std::string part = loosely(word.substr(unwanted ? 1 : 0));
        const auto is_named = [&](const Column& column) {
            return loosely(short_name(*column.type)).find(part) != std::string::npos;
        };
        if (!part.empty() && std::ranges::any_of(archetype.columns, is_named) == unwanted) return false;
    }
    return true;
}

/// The entity of "12" or "12:1", or a default handle.
Entity entity_of_id(const Storage& storage, std::string_view text) {
    Entity entity;
    const std::string id(text.substr(0, text.find(':')));
    const auto [end, error] = std::from_chars(id.data(), id.data() + id.size(), entity.index);
    if (error != std::errc{} || end != id.data() + id.size() || entity.index >= storage.entities().records().size())
        return {};
    entity.generation = storage.entities().records()[entity.index].generation;
    return concat({entity.index, ":", entity.generation}).starts_with(text) ? entity : Entity{};
}

}  // namespace

EntityList::EntityList(const World& world, std::string_view components, std::string_view name)
    : storage_(Inside::storage(world)) {
    std::vector<Archetype*> archetypes = storage_.archetypes().in_order();
    std::erase_if(archetypes, [&](const Archetype* archetype) { return !passes(*archetype, components); });
    if (name.empty()) {
        for (const Archetype* archetype : archetypes)
            stretches_.push_back({std::exchange(size_, size_ + archetype->size()), archetype});
        return;
    }

    std::ranges::sort(archetypes);
    const auto consider = [&](Entity entity) {
        if (std::ranges::binary_search(archetypes, &storage_.archetype_of(entity))) named_.push_back(entity);
    };
    const Entity by_id = entity_of_id(storage_, name);
    consider(by_id);
    if (const Names* const names = world.try_singleton<Names>()) {
        const std::string part = folded(name);
        for (const Names::Entry& entry : names->entries) {
            if (entry.entity != by_id && entry.name.find(part) != std::string::npos) consider(entry.entity);
        }
    }
    size_ = named_.size();
}

Entity EntityList::operator[](std::size_t index) const {
    if (!named_.empty()) return named_[index];
    const auto [first, archetype] = std::ranges::upper_bound(stretches_, index, {}, &Stretch::first)[-1];
    const std::size_t row = index - first;
    return storage_.chunk(archetype->chunks[row / archetype->capacity]).entities()[row % archetype->capacity];
}

std::string components_of(const Archetype& archetype) {
    std::vector<std::string_view> names;
    for (const Column& column : archetype.columns) names.push_back(short_name(*column.type));
    std::ranges::sort(names);
    std::string text;
    for (const std::string_view name : names) text += concat({text.empty() ? "" : " ", name});
    return text;
}

std::optional<vec3> project(const mat4& world_to_clip, vec2 size, vec3 point) {
    const vec4 clip = world_to_clip * vec4(point, 1);
    if (!(clip.w > 0)) return std::nullopt;
    return vec3((vec2(clip.x, -clip.y) / clip.w + 1.0F) * size / 2.0F, clip.w);
}

Entity pick_entity(const World& world, const mat4& world_to_clip, vec2 size, vec2 point) {
    Entity best;
    std::pair<float, float> best_score{pick_reach, 0};
    world.query<const LocalToWorld>().each([&](Entity entity, const LocalToWorld& matrix) {
        const std::optional<vec3> shown = project(world_to_clip, size, matrix.value[3]);
        if (!shown) return;
        const std::pair score{std::max(glm::distance(vec2(*shown), point), pick_precision), shown->z};
        if (!(score < best_score)) return;
        best = entity;
        best_score = score;
    });
    return best;
}

}  // namespace shoal::detail
