#include "scene/saves/external_state.hpp"

#include <shoal/container/detail/refusal.hpp>
#include <shoal/core/type_registry.hpp>
#include <shoal/core/warning.hpp>
#include <shoal/ecs/serialization.hpp>

#include <algorithm>
#include <optional>
#include <utility>

namespace shoal::detail {
namespace {

ValueArray saved_value(ExternalStateEntry& entry) {
    ValueArray value(*entry.type, TypeRegistry().find(*entry.type)->construct);
    entry.save(value.at(0));
    return value;
}

ExternalStateEntry& entry_of(World& world, const TypeInfo& type) {
    return *std::ranges::find_if(serialization::external_state(world),
                                 [&](const ExternalStateEntry& entry) { return *entry.type == type; });
}

}  // namespace

bool has_external_state(World& world) {
    return std::ranges::any_of(serialization::external_state(world),
                               [](const ExternalStateEntry& entry) { return static_cast<bool>(entry.save); });
}

bool is_external_state(World& world, const TypeInfo& type) {
    return std::ranges::any_of(serialization::external_state(world),
                               [&](const ExternalStateEntry& entry) { return *entry.type == type; });
}

std::vector<ValueArray> save_external_state(World& world, bool even_with_own_file) {
    std::vector<ValueArray> values;
    for (ExternalStateEntry& entry : serialization::external_state(world)) {
        if (entry.save && (even_with_own_file || !entry.has_own_file || !entry.has_own_file()))
            values.push_back(saved_value(entry));
    }
    return values;
}

void load_external_state(World& world, std::span<const ValueArray> values) {
    std::vector<ValueArray> before;
    for (const ValueArray& value : values) {
        ExternalStateEntry& entry = entry_of(world, value.type());
        std::optional<ValueArray> own;
        if (entry.save && &value != &values.back()) own = saved_value(entry);
        const Status loaded = entry.load(value.at(0));
        for (; !loaded && !before.empty(); before.pop_back()) {
            const Status undone = entry_of(world, before.back().type()).load(before.back().at(0));
            if (!undone) warn("a refused load has left a change: " + undone.error().message);
        }
        insist(loaded);
        if (own) before.push_back(*std::move(own));
    }
}

}  // namespace shoal::detail
