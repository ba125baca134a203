#include <shoal/ui/ui.hpp>

#include <shoal/core/detail/scope_guard.hpp>
#include <shoal/core/suggest.hpp>

#include <algorithm>
#include <cmath>

#include "ui/context.hpp"

namespace shoal {
namespace {

using detail::ui::Kind;
using detail::ui::Layer;
using detail::ui::Node;
using detail::ui::Outcome;

Node container_of(Kind kind, const UiBox& box, const UiTheme& theme, bool scrolls = false) {
    return {.kind = kind,
            .align = box.align,
            .scrolls = scrolls,
            .color = box.color,
            .fixed = box.size,
            .grow = box.grow,
            .padding = box.padding,
            .gap = box.gap.value_or(theme.gap)};
}

/// A number brought into the range from 0 to 1, which a NaN is not let out of.
float share_of(float value) { return value > 0 ? std::min(value, 1.0F) : 0; }

}  // namespace

Ui::Ui() : context_(std::make_unique<detail::ui::Context>()) {}
Ui::Ui(Ui&& other) noexcept = default;
Ui& Ui::operator=(Ui&& other) noexcept = default;
Ui::~Ui() = default;

std::string_view Ui::translate(std::string_view text) const {
    const auto found = translations.find(text);
    return found == translations.end() ? text : found->second;
}

void Ui::screen(std::string_view name, Body body, const UiAnchor& anchor, float width) {
    const UiBox box{.size = {width, 0}, .padding = theme.padding, .color = theme.panel};
    context_->add_layer({Layer::Role::screen, 0, anchor}, container_of(Kind::column, box, theme, true), name, body);
}

void Ui::panel(const UiAnchor& anchor, const UiBox& box, Body body) {
    context_->add_layer({Layer::Role::panel, 0, anchor}, container_of(Kind::column, box, theme), {}, body);
}

void Ui::follow(Entity entity, const UiFollow& how, const UiBox& box, Body body) {
    context_->add_layer({Layer::Role::follower, 0, {}, entity, how}, container_of(Kind::column, box, theme),
                        "ui.follower", body);
}

void Ui::column(const UiBox& box, Body body) { context_->add_container(container_of(Kind::column, box, theme), body); }

void Ui::row(const UiBox& box, Body body) { context_->add_container(container_of(Kind::row, box, theme), body); }

void Ui::list(const UiBox& box, Body body) {
    constexpr float room_for_scroll_bar = 12;
    Node node = container_of(Kind::column, box, theme, true);
    node.padding = std::max(node.padding, room_for_scroll_bar);
    context_->add_container(node, body);
}

void Ui::space(float length) {
    Node& node = context_->add_leaf(Kind::column);
    node.fixed = vec2(length);
    node.grow = length > 0 ? 0 : 1;
}

void Ui::enabled_if(bool is_enabled, Body body) {
    const detail::ScopeGuard restore([&, outer = context_->is_enabled] { context_->is_enabled = outer; });
    context_->is_enabled = context_->is_enabled && is_enabled;
    body();
}

void Ui::label(std::string_view text, const UiText& style) {
    Node& node = context_->add_text(Kind::label, text, style.is_verbatim ? text : translate(text),
                                    style.size > 0 ? style.size : theme.text_size);
    node.color = style.color.value_or(node.is_enabled ? theme.text : theme.faint_text);
    node.amount = style.align;
}

void Ui::heading(std::string_view text) {
    label(text, {.size = theme.heading_size, .color = theme.accent, .align = 0.5F});
}

void Ui::image(std::string_view texture, vec2 size, vec4 tint, float border) {
    Node& node = context_->add_text(Kind::image, texture, texture, 0);
    node.fixed = size;
    node.color = tint;
    node.amount = border;
}

void Ui::bar(float share, vec2 size, std::optional<vec4> color) {
    Node& node = context_->add_leaf(Kind::bar);
    node.fixed = size;
    node.color = color.value_or(theme.accent);
    node.amount = share_of(share);
}

bool Ui::button(std::string_view label, const UiButton& style) {
    Node& node = context_->add_text(Kind::button, label, style.shows_label ? translate(label) : "", theme.text_size);
    node.amount = style.is_selected ? 1 : 0;
    if (!style.icon.empty()) {
        node.value = context_->building.keep(style.icon);
        node.icon_size = style.icon_size;
    }
    return context_->outcome_for(node) != nullptr;
}

bool Ui::toggle(std::string_view label, bool& value) {
    Node& node = context_->add_text(Kind::toggle, label, translate(label), theme.text_size);
    const bool is_pressed = context_->outcome_for(node) != nullptr;
    value = value != is_pressed;
    node.amount = value ? 1 : 0;
    return is_pressed;
}

bool Ui::slider(std::string_view label, float& value, float min, float max, float step) {
    SHOAL_REQUIRE(min < max && step >= 0, "the slider '", label, "' needs a min under its max, and no negative step");
    Node& node = context_->add_text(Kind::slider, label, translate(label), theme.text_size);
    const Outcome* const outcome = context_->outcome_for(node);
    const bool is_moved = outcome && (outcome->share || outcome->steps != 0);
    const float before = value;
    if (is_moved) {
        const float key_step = step > 0 ? step : (max - min) / 20;
        value = outcome->share ? std::lerp(min, max, *outcome->share)
                               : value + static_cast<float>(outcome->steps) * key_step;
        if (step > 0) value = min + step * std::round((value - min) / step);
        value = value > min ? std::min(value, max) : min;
    }
    node.amount = share_of((value - min) / (max - min));
    if (step >= 1 && step == std::floor(step)) node.value = context_->building.keep(detail::concat({value}));
    return is_moved && value != before;
}

bool Ui::choice(std::string_view label, int& index, std::span<const std::string_view> names) {
    SHOAL_REQUIRE(!names.empty(), "the choice '", label, "' has nothing to choose from");
    Node& node = context_->add_text(Kind::choice, label, translate(label), theme.text_size);
    const auto count = static_cast<int>(names.size());
    const Outcome* const outcome = context_->outcome_for(node);
    const int before = index;
    if (outcome) index = (std::clamp(index, 0, count - 1) + (outcome->steps < 0 ? count - 1 : 1)) % count;
    node.value = context_->building.keep(translate(names[std::clamp(index, 0, count - 1)]));
    return index != before;
}

bool Ui::text_field(std::string_view label, std::string& value, const UiField& field) {
    Node& node = context_->add_text(Kind::field, label, translate(label), theme.text_size);
    std::optional<detail::ui::Editing>& editing = context_->interaction.editing;
    bool is_changed = false;
    if (editing && editing->field == node.id && editing->editor) {
        is_changed = value != editing->editor->text();
        value = editing->editor->text();
        if (editing->is_done) editing.reset();
    }
    if (const Outcome* const outcome = context_->outcome_for(node))
        editing = {node.id, outcome->steps != 0, detail::ui::TextEditor(value, field)};
    context_->has_seen_edited = context_->has_seen_edited || (editing && editing->field == node.id);
    node.value = context_->building.keep(detail::ui::shown_text(value, field.is_secret));
    return is_changed;
}

bool Ui::has_focus() const {
    const std::vector<Node>& nodes = context_->building.nodes;
    return !nodes.empty() && nodes.back().is_widget() && nodes.back().id == context_->interaction.focus;
}

bool Ui::covers_pointer() const { return context_->interaction.covers_pointer(); }

bool Ui::wants_back() { return std::exchange(context_->interaction.outcome.is_back, false); }

std::optional<UiPress> Ui::unused_press() const { return context_->interaction.outcome.press; }

std::optional<UiPress> Ui::capture_press() {
    std::optional<UiPress> press = std::exchange(context_->interaction.outcome.press, std::nullopt);
    context_->interaction.is_capturing = !press;
    return press;
}

Ui::Feedback Ui::feedback() const { return context_->interaction.outcome.feedback; }

Status Ui::press(std::string_view label, int skipped) {
    std::vector<std::string_view> labels;
    for (const detail::ui::Target& target : context_->interaction.targets()) {
        if (!target.node->is_widget()) continue;
        if (labels.emplace_back(context_->drawn[target.node->key]) != label || skipped-- > 0) continue;
        context_->interaction.queue_press(target.node->id);
        return {};
    }
    if (const auto count = std::ranges::count(labels, label); count > 0)
        return Error{detail::concat({"only ", count, " widgets have the label '", label, "'"})};
    return unknown_name("widget", label, labels);
}

std::optional<UiRect> Ui::find(std::string_view text) const {
    for (const Node& node : context_->drawn.nodes) {
        if (!node.key.empty() && context_->drawn[node.key] == text) return node.rect();
    }
    return {};
}

std::string_view Ui::focused() const {
    const detail::ui::Target* const target = context_->interaction.target(context_->interaction.focus);
    return target ? context_->drawn[target->node->key] : "";
}

}  // namespace shoal
