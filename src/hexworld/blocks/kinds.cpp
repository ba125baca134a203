#include <shoal/hexworld/kinds.hpp>

#include <shoal/core/suggest.hpp>

namespace shoal {
namespace {

/// Shoal's own kinds, in the order of BlockKind. A program may have added any name that is not here, so a kind that
/// joins this list must give way to an added kind of that name.
std::vector<KindDefinition> own_kinds() {
    constexpr vec4 earth{0.52F, 0.38F, 0.26F, 1};
    constexpr vec4 rock{0.56F, 0.56F, 0.58F, 1};
    return {{.name = "air", .color = vec4(0), .solid = false},
            {.name = "water", .color = {0.03F, 0.38F, 0.68F, 0.7F}, .solid = false, .amount = 255},
            {.name = "glass", .color = {0.75F, 0.9F, 0.92F, 0.3F}, .constituent = "glass", .amount = 255},
            {.name = "fog", .color = {0.93F, 0.95F, 0.98F, 0.4F}, .solid = false, .amount = 24},
            {.name = "stone", .color = rock, .constituent = "stone", .amount = 255},
            {.name = "bedrock", .color = {0.24F, 0.23F, 0.27F, 1}, .constituent = "stone", .amount = 255},
            {.name = "soil", .color = earth, .amount = 32},
            {.name = "grass", .color = {0.42F, 0.63F, 0.26F, 1}, .under = earth, .amount = 32},
            {.name = "sand", .color = {0.86F, 0.79F, 0.58F, 1}},
            {.name = "snow", .color = {0.94F, 0.95F, 0.98F, 1}, .under = {vec3(rock), 0.25F}, .amount = 64},
            {.name = "ice", .color = {0.68F, 0.84F, 0.94F, 1}, .amount = 255},
            {.name = "wood", .color = {0.43F, 0.31F, 0.2F, 1}, .constituent = "wood", .amount = 255},
            {.name = "leaves", .color = {0.3F, 0.53F, 0.2F, 1}, .constituent = "wood", .amount = 16},
            {.name = "needles", .color = {0.17F, 0.39F, 0.25F, 1}, .constituent = "wood", .amount = 16},
            {.name = "brick", .color = {0.7F, 0.33F, 0.25F, 1}, .constituent = "stone", .amount = 255},
            {.name = "cloud", .color = {1, 1, 1, 0.8F}, .solid = false, .amount = 22},
            {.name = "rain", .color = {0.5F, 0.72F, 0.92F, 0.7F}, .solid = false, .amount = 24}};
}

bool is_color(vec4 color) { return color == glm::clamp(color, 0.0F, 1.0F); }

}  // namespace

BlockKinds::BlockKinds()
    : definitions_(KindSet::capacity, {.name = "", .color = vec4(0), .solid = false}),
      blocks_(KindSet::capacity, Block::of(BlockKind::air)) {
    const std::vector<KindDefinition> own = own_kinds();
    // Air is defined by hand, since its constituent, water, is not defined yet.
    definitions_[slot(BlockKind::air)] = own.front();
    all_.push_back(BlockKind::air);
    for (std::size_t number = 1; number < own.size(); ++number)
        SHOAL_REQUIRE(define(static_cast<int>(number), own[number]), "Shoal's own kind ", number, " is wrong");
}

Result<BlockKind> BlockKinds::add(const KindDefinition& definition) {
    const std::string& name = definition.name;
    if (name.empty() || name.size() > max_name_bytes)
        return Error{detail::concat({"a kind's name must have from 1 to ", max_name_bytes, " bytes"})};
    const Result<BlockKind> kind = define(std::max(static_cast<int>(all_.back()) + 1, first_added), definition);
    return kind ? kind : Error{detail::concat({"the kind '", name, "': ", kind.error().message})};
}

Result<BlockKind> BlockKinds::define(int number, const KindDefinition& definition) {
    if (number == KindSet::capacity)
        return Error{detail::concat({"only ", KindSet::capacity - first_added, " kinds can be added"})};
    if (std::ranges::count(definitions_, definition.name, &KindDefinition::name) > 0)
        return Error{"there is one of that name already"};
    if (!is_color(definition.color) || !is_color(definition.under)) return Error{"its colours must be from 0 to 1"};
    if (definition.amount < 0 || definition.amount > Block::max_amount)
        return Error{detail::concat({"its amount must be from 0 to 255, not ", definition.amount})};
    const auto kind = static_cast<BlockKind>(number);
    const Result<BlockKind> held = definition.constituent == definition.name ? kind : find(definition.constituent);
    if (!held) return held.error();
    if (static_cast<int>(*held) > Block::max_constituent) {
        return Error{detail::concat({"its constituent must be one of Shoal's kinds, or of the first ",
                                     Block::max_constituent + 1 - first_added, " that were added"})};
    }

    definitions_[slot(kind)] = definition;
    blocks_[slot(kind)] = Block::of(kind).with_constituent(*held).with_amount(definition.amount);
    all_.push_back(kind);
    if (definition.solid) solid_ = solid_ | KindSet{kind};
    KindSet& drawn = definition.color.a < 1 ? translucent_ : opaque_;
    if (definition.color.a > 0) drawn = drawn | KindSet{kind};
    return kind;
}

Result<BlockKind> BlockKinds::find(std::string_view name) const {
    std::vector<std::string_view> known;
    for (const BlockKind kind : all_) {
        if (known.emplace_back((*this)[kind].name) == name) return kind;
    }
    return unknown_name("kind", name, known);
}

}  // namespace shoal
