#include "ui/painter.hpp"

#include <shoal/visual/smoothing.hpp>
#include <shoal/visual/viewports.hpp>

namespace shoal::detail::ui {

void Painter::paint(const World& world) {
    const UiRect window{vec2(0), canvas_.size()};
    for (const Layer::Role role : {Layer::Role::follower, Layer::Role::panel, Layer::Role::screen}) {
        for (const Layer& layer : tree_.layers) {
            if (layer.role != role) continue;
            if (role == Layer::Role::screen) fill(window, theme_.backdrop, 0);
            role == Layer::Role::follower ? paint_follower(world, layer) : paint_node(layer.root, window);
        }
    }
}

void Painter::paint_follower(const World& world, const Layer& layer) {
    const std::optional<LocalToWorld> shown = shown_transform(world, layer.entity);
    if (!shown) return;
    const vec3 point = shown->value[3] + layer.how.offset;
    const auto paint_in = [&](const Camera& camera, vec4 area) {
        const vec2 corner = canvas_.size() * vec2(area);
        const vec2 size = canvas_.size() * vec2(area.z, area.w);
        const vec3 seen = camera.project(point, size);
        const bool is_own = layer.how.hides_from_own_camera && camera.follows == layer.entity;
        if (is_own || !(seen.z > 0) || glm::distance(point, camera.eye()) > layer.how.max_distance) return;
        origin_ = corner + vec2(seen) - tree_.nodes[layer.root].size * vec2(0.5F, 1);
        canvas_.clipped(corner, corner + size,
                        [&] { paint_node(layer.root, {corner - origin_, corner + size - origin_}); });
        origin_ = vec2(0);
    };
    const auto& viewports = world.singleton<Viewports>();
    paint_in(world.singleton<Camera>(), viewports.main);
    for (const Viewport& other : viewports.others) {
        if (other.texture.empty()) paint_in(other.camera, other.area);
    }
}

void Painter::fill(UiRect rect, vec4 color, float radius, std::string_view image) {
    if (!(color.a > 0)) return;
    if (image.empty()) return canvas_.rectangle(rect.low + origin_, rect.high + origin_, color, radius);
    canvas_.image(image, rect.low + origin_, rect.high + origin_, {.color = color, .border = theme_.image_border});
}

void Painter::paint_node(std::uint32_t index, UiRect clip) {
    const Node& node = tree_.nodes[index];
    const UiRect rect = node.rect();
    if (rect.high.y < clip.low.y || rect.low.y > clip.high.y || rect.high.x < clip.low.x || rect.low.x > clip.high.x)
        return;
    if (node.is_container()) return paint_container(index, clip);
    if (node.is_widget()) return paint_widget(node);
    if (node.kind == Kind::label) {
        write(tree_[node.text], node.place + vec2(node.size.x * node.amount, 0),
              {node.text_size, node.color, {node.amount, 0}, true, wrap_of(node, theme_)});
    } else if (node.kind == Kind::image) {
        canvas_.image(tree_[node.text], rect.low + origin_, rect.high + origin_,
                      {.color = node.color, .border = node.amount});
    } else {
        fill(rect, theme_.trough, theme_.radius / 2);
        fill({rect.low, rect.low + node.size * vec2(node.amount, 1)}, node.color, theme_.radius / 2);
    }
}

void Painter::paint_container(std::uint32_t index, UiRect clip) {
    const Node& node = tree_.nodes[index];
    const UiRect rect = node.rect();
    fill(rect, node.color, theme_.radius, theme_.panel_image);
    const auto paint_children = [&] {
        for (std::uint32_t child = index + 1; child < node.end; child = tree_.nodes[child].end) paint_node(child, clip);
    };
    if (node.overflow() == 0) return paint_children();
    clip = {glm::max(clip.low, rect.low), glm::min(clip.high, rect.high)};
    canvas_.clipped(rect.low + origin_, rect.high + origin_, paint_children);
    const float length = std::max(node.size.y * node.size.y / node.content.y, 16.0F);
    const auto offset = interaction_.scrolled.find(node.id);
    const float share = offset == interaction_.scrolled.end() ? 0 : offset->second / node.overflow();
    const vec2 top(rect.high.x - 8, rect.low.y + share * (node.size.y - length));
    fill({top, top + vec2(5, length)}, node.id == interaction_.focus ? theme_.accent : theme_.faint_text, 2.5F);
}

void Painter::paint_widget(const Node& node) {
    const UiRect rect = node.rect();
    const bool is_focused = node.id == interaction_.focus;
    if (is_focused) fill({rect.low - 2.0F, rect.high + 2.0F}, theme_.accent, theme_.radius + 2, theme_.widget_image);
    const vec4 face = is_focused ? theme_.focused_widget : theme_.widget;
    const bool is_selected = node.kind == Kind::button && node.amount > 0;
    fill(rect, is_selected ? glm::mix(face, theme_.accent, 0.4F) : face, theme_.radius, theme_.widget_image);
    TextStyle style{node.text_size, node.is_enabled ? theme_.text : theme_.faint_text, vec2(0.5F), false,
                    wrap_of(node, theme_)};
    if (node.kind == Kind::button) return paint_button(node, style);
    style.anchor.x = 0;
    canvas_.clipped(rect.low + origin_, vec2(control_of(node, theme_).low.x - 8, rect.high.y) + origin_,
                    [&] { write(tree_[node.text], {rect.low.x + inset_of(theme_).x, rect.center().y}, style); });
    paint_control(node, style);
}

void Painter::paint_button(const Node& node, const TextStyle& style) {
    const vec2 middle = node.rect().center();
    const float room = icon_room(node, theme_);
    write(tree_[node.text], middle + vec2(room / 2, 0), style);
    if (room == 0) return;
    const vec2 low = origin_ + middle - vec2(room + canvas_.measure(tree_[node.text], style).x, node.icon_size) / 2.0F;
    canvas_.image(tree_[node.value], low, low + node.icon_size, {.color = {1, 1, 1, node.is_enabled ? 1 : 0.4F}});
}

void Painter::paint_control(const Node& node, const TextStyle& style) {
    const UiRect control = control_of(node, theme_);
    const float middle = control.center().y;
    const float half = node.text_size / 2;
    const vec4 accent = node.is_enabled ? theme_.accent : theme_.faint_text;
    const auto knob = [&](float x, float radius, vec4 color) {
        fill({vec2(x, middle) - radius, vec2(x, middle) + radius}, color, radius);
    };
    const auto write_value = [&](vec2 anchor) {
        canvas_.clipped(control.low - vec2(0, half) + origin_, control.high + vec2(0, half) + origin_, [&] {
            write(tree_[node.value], {glm::mix(control.low.x, control.high.x, anchor.x), middle},
                  {style.size, style.color, anchor, false});
        });
    };
    if (node.kind == Kind::toggle) {
        const bool is_on = node.amount > 0;
        fill({{control.low.x, middle - half}, {control.high.x, middle + half}}, is_on ? accent : theme_.trough, half);
        knob(is_on ? control.high.x - half : control.low.x + half, half - 3, is_on ? theme_.trough : theme_.faint_text);
    } else if (node.kind == Kind::slider) {
        const float x = glm::mix(control.low.x, control.high.x, node.amount);
        fill({{control.low.x, middle - 4}, {control.high.x, middle + 4}}, theme_.trough, 4);
        fill({{control.low.x, middle - 4}, {x, middle + 4}}, accent, 4);
        knob(x, 0.8F * half, style.color);
        write(tree_[node.value], {control.low.x - 1.5F * half, middle}, {style.size, accent, {1, 0.5F}, false});
    } else if (node.kind == Kind::choice) {
        write("<", {control.low.x, middle}, {style.size, accent, {0, 0.5F}, false});
        write(">", {control.high.x, middle}, {style.size, accent, {1, 0.5F}, false});
        write_value(vec2(0.5F));
    } else {
        fill({control.low - vec2(7, 4), control.high + vec2(7, 4)}, theme_.trough, theme_.radius / 2);
        std::optional<Editing>& editing = interaction_.editing;
        if (node.id == interaction_.focus && interaction_.wants_pointer()) caret = control;
        if (!editing || editing->field != node.id || !editing->editor) return write_value({0, 0.5F});
        canvas_.clipped(control.low - 4.0F, control.high + 4.0F,
                        [&] { paint_editor(*editing, *editing->editor, control, style); });
    }
}

void Painter::paint_editor(Editing& editing, const TextEditor& editor, UiRect box, const TextStyle& style) {
    const auto shown = [&](std::size_t first, std::size_t end) {
        return shown_text(std::string_view(editor.text()).substr(first, end - first), editor.is_secret());
    };
    const auto width_of = [&](std::string_view text) { return canvas_.measure(text, style).x; };
    const std::string head = shown(0, editor.caret()) + shown_text(editor.composition, editor.is_secret());
    const float at = width_of(head);
    editing.shift = std::max(std::clamp(editing.shift, at - (box.high.x - box.low.x), at), 0.0F);
    const auto between = [&](float from, float to, float top) {
        return UiRect{{box.low.x - editing.shift + from, top}, {box.low.x - editing.shift + to, box.high.y}};
    };
    const auto [first, end] = editor.selection();
    fill(between(width_of(shown(0, first)), width_of(shown(0, end)), box.low.y), {vec3(theme_.accent), 0.35F}, 0);
    write(head + shown(editor.caret(), editor.text().size()), {box.low.x - editing.shift, box.center().y}, style);
    fill(between(width_of(shown(0, editor.caret())), at, box.high.y - 2), theme_.accent, 0);
    caret = between(at, at + 2, box.low.y);
    fill(*caret, theme_.accent, 0);
}

}  // namespace shoal::detail::ui
