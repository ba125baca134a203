#include "ui/interaction.hpp"

#include <shoal/app/controls.hpp>

#include <algorithm>
#include <cctype>

namespace shoal::detail::ui {
namespace {

constexpr float repeat_delay = 0.4F;
constexpr float repeat_interval = 0.07F;
/// How far a notch of the wheel or a key scrolls.
constexpr float scroll_step = 60;
constexpr float scroll_bar_reach = 14;

bool is_any_of(std::string_view control, std::initializer_list<std::string_view> names) {
    return std::ranges::count(names, control) > 0;
}

bool is_of_mouse(std::string_view control) {
    return control.starts_with("mouse ") || std::ranges::count(controls::motions, control) > 0;
}

/// Tools such as the debugger keep their keys under any screen.
bool is_function_key(std::string_view control) {
    return control.size() > 1 && control[0] == 'f' && std::isdigit(static_cast<unsigned char>(control[1])) != 0;
}

vec2 direction_of(UiPress press) {
    if (press.control == "pad left x") return {press.sign, 0};
    if (press.control == "pad left y") return {0, -press.sign};
    const std::string_view key = press.control.substr(press.control.starts_with("pad ") ? 4 : 0);
    return {int{key == "right"} - int{key == "left"}, int{key == "down"} - int{key == "up"}};
}

}  // namespace

bool Interaction::take_control(std::string_view control, float value, int gamepad) {
    if (is_function_key(control) && !is_capturing) return false;
    const bool is_motion = control != "wheel" && std::ranges::count(controls::motions, control) > 0;
    const bool is_own = is_of_mouse(control) ? covers_pointer() : editing && !control.starts_with("pad ");
    const bool takes = screen_ != 0 || (is_own && !is_any_of(control, {"mouse x", "mouse y"}));
    // A click on the game ends the editing of a field.
    const bool matters = takes || value == 0 || (editing && control == "mouse left");
    if (matters && !is_motion)
        queue({.kind = Event::Kind::control, .control = control, .value = value, .gamepad = gamepad});
    return takes;
}

bool Interaction::covers_pointer() const {
    return screen_ != 0 || dragged_ != 0 ||
           std::ranges::any_of(solid_, [&](const UiRect& rect) { return rect.contains(latest_pointer_); });
}

void Interaction::take_text(std::string_view text, bool is_composing) {
    queue({.kind = is_composing ? Event::Kind::composition : Event::Kind::text, .text = std::string(text)});
}

void Interaction::move_pointer(float x, float y) {
    latest_pointer_ = {x, y};
    if (!events_.empty() && events_.back().kind == Event::Kind::pointer) events_.pop_back();
    queue({.kind = Event::Kind::pointer, .place = latest_pointer_});
}

void Interaction::queue(Event event) {
    constexpr std::size_t most_events = 1024;
    if (events_.size() == most_events) events_.pop_front();
    events_.push_back(std::move(event));
}

void Interaction::process(const UiTheme& theme, Canvas& canvas, Window& window, float seconds) {
    const Tools tools{theme, canvas, window};
    outcome = {};
    const auto has_outcome = [&] {
        return outcome.widget != 0 || outcome.is_back || outcome.press || (editing && editing->is_done);
    };
    if (!std::exchange(is_settling_, false)) {
        for (const ScrollOffsets before = scrolled; !events_.empty() && !has_outcome() && scrolled == before;) {
            const Event event = std::move(events_.front());
            events_.pop_front();
            handle(event, tools);
        }
        // A slow frame must not count as a long hold, since the key may have been let go early in it.
        until_repeat_ -= std::min(seconds, 0.1F);
        if (repeating_ && until_repeat_ <= 0 && events_.empty() && !has_outcome() && !is_capturing) {
            until_repeat_ = repeat_interval;
            handle_press(*repeating_, tools);
        }
        is_settling_ = has_outcome() && outcome.steps == 0 && !outcome.share;
    }
    is_capturing = false;
}

void Interaction::handle(const Event& event, const Tools& tools) {
    switch (event.kind) {
        case Event::Kind::control: return handle_control(event, tools);
        case Event::Kind::composition:
        case Event::Kind::text: return handle_text(event);
        case Event::Kind::pointer: return hover(event.place, tools);
        case Event::Kind::press:
            if (const Target* const pressed = target(event.widget)) activate(*pressed, false);
    }
}

void Interaction::hover(vec2 place, const Tools& tools) {
    const vec2 before = std::exchange(pointer_, place);
    if (dragged_ != 0) return drag(tools, false);
    // A window reports the pointer as it frees or finds it, and that must not take the focus from the keys.
    if (is_typing() || before == place || before == vec2(-1)) return;
    if (const Target* const under = pointed_at(false)) return set_focus(*under, false);
    if (screen_ == 0) focus = 0;
}

void Interaction::handle_text(const Event& event) {
    if (editing && editing->editor) {
        editing->editor->composition = event.kind == Event::Kind::composition ? event.text : "";
        if (event.kind == Event::Kind::text) editing->editor->insert(event.text);
        return;
    }
    // Typing begins to edit the field that has the focus, and the text waits for its editor.
    const Target* const focused = screen_ != 0 && !event.text.empty() ? target(focus) : nullptr;
    if (!focused || focused->node->kind != Kind::field) return;
    activate(*focused, false);
    events_.push_front(event);
}

void Interaction::handle_control(const Event& event, const Tools& tools) {
    const std::string_view control = event.control;
    const float value = event.value;
    if (control == "wheel") {
        if (const Target* const list = pointed_at(true)) scrolled[list->node->id] -= value * scroll_step;
        return;
    }
    // A stick must come well back before it counts as pushed again.
    const auto before = held_.find({control, event.gamepad});
    if (before != held_.end() && value * before->second > 0.4F) return;
    if (before != held_.end()) held_.erase(before);
    if (repeating_ && repeating_->control == control && repeating_gamepad_ == event.gamepad) repeating_.reset();
    if (control == "mouse left") dragged_ = 0;
    if (std::abs(value) < 0.6F) return;

    const UiPress press{control, value < 0 ? -1.0F : 1.0F};
    held_[{control, event.gamepad}] = press.sign;
    if (is_capturing) return void(outcome.press = press);
    if (direction_of(press) != vec2(0) || is_any_of(control, {"backspace", "delete", "tab"})) {
        repeating_ = press;
        repeating_gamepad_ = event.gamepad;
        until_repeat_ = repeat_delay;
    }
    handle_press(press, tools);
}

void Interaction::handle_press(UiPress press, const Tools& tools) {
    const std::string_view control = press.control;
    if (control == "mouse left") return click(tools);
    if (edit(control, tools) || screen_ == 0) return;
    const Target* const focused = target(focus);
    const bool may_be_text = focused && focused->node->kind == Kind::field && !control.starts_with("pad ");
    if (const vec2 direction = direction_of(press); direction != vec2(0)) {
        navigate(direction);
    } else if (is_any_of(control, {"enter", "keypad enter", "space", "pad a"})) {
        if (focused && !(may_be_text && control == "space")) activate(*focused, control == "pad a");
    } else if (is_any_of(control, {"escape", "pad b", "mouse back"})) {
        outcome = {.is_back = true, .feedback = Ui::Feedback::pressed};
    } else if (control == "tab") {
        tab(holds({"left shift", "right shift"}));
    } else if (!may_be_text) {
        outcome.press = press;
    }
}

bool Interaction::holds(std::initializer_list<std::string_view> keys) const {
    return std::ranges::any_of(keys, [&](std::string_view key) { return held_.contains({key, 0}); });
}

void Interaction::tab(bool is_backwards) {
    const Target* const from = target(focus);
    if (!from) return;
    const std::size_t step = is_backwards ? targets_.size() - 1 : 1;
    std::size_t next = from - targets_.data();
    for (std::size_t tried = 0; tried == 0 || (tried < targets_.size() && !targets_[next].takes_focus); ++tried)
        next = (next + step) % targets_.size();
    set_focus(targets_[next], true);
}

bool Interaction::edit(std::string_view control, const Tools& tools) {
    if (!editing || !editing->editor || !is_typing()) return false;
    TextEditor& editor = *editing->editor;
    if (!editor.composition.empty()) return true;
    const bool moves_on = is_any_of(control, {"tab", "up", "down"});
    if (moves_on || control.starts_with("pad ") || is_any_of(control, {"enter", "keypad enter", "escape"})) {
        editing->is_done = true;
        if (screen_ != 0 && control.ends_with("enter")) tab(false);
        return !moves_on;
    }
    // AltGr comes as Ctrl and Alt on some systems, and types a letter.
    const bool has_ctrl = holds({"left ctrl", "right ctrl", "left super", "right super"}) && !holds({"right alt"});
    editor.press(control, holds({"left shift", "right shift"}), has_ctrl, tools.window);
    return true;
}

void Interaction::navigate(vec2 direction) {
    const Target* const from = target(focus);
    if (!from) return;
    const Node& node = *from->node;
    if (direction.x != 0 && (node.kind == Kind::slider || node.kind == Kind::choice)) {
        outcome = {.widget = node.id, .steps = static_cast<int>(direction.x), .feedback = Ui::Feedback::moved};
        return;
    }
    const Target* const ahead = neighbor_of(targets_, *from, direction, false);
    // Text beyond the last widget of a list is scrolled into view before the focus leaves.
    if (const Node* const list = node.scrolls ? &node : from->list; list && !(ahead && ahead->list == list)) {
        float& offset = scrolled[list->id];
        const float wanted = std::clamp(offset + direction.y * scroll_step, 0.0F, list->overflow());
        if (std::exchange(offset, wanted) != wanted) return;
    }
    if (const Target* const next = ahead ? ahead : neighbor_of(targets_, *from, direction, true))
        set_focus(*next, true);
}

void Interaction::click(const Tools& tools) {
    const Target* const list = pointed_at(true);
    const Target* const under =
        list && pointer_.x > list->node->rect().high.x - scroll_bar_reach ? list : pointed_at(false);
    const bool is_edited = editing && under && editing->field == under->node->id;
    if (editing && !editing->has_keyboard && !is_edited) editing->is_done = true;
    if (!under && screen_ == 0) focus = 0;
    if (!under) return;
    const Node& node = *under->node;
    const UiRect control = control_of(node, tools.theme);
    if (node.scrolls || is_edited || (node.kind == Kind::slider && pointer_.x > control.low.x - scroll_bar_reach)) {
        dragged_ = node.id;
        return drag(tools, true);
    }
    activate(*under, false);
    if (node.kind == Kind::choice && pointer_.x > control.low.x && pointer_.x < control.center().x) outcome.steps = -1;
}

void Interaction::drag(const Tools& tools, bool is_start) {
    const Target* const held = target(dragged_);
    if (!held) return;
    const Node& node = *held->node;
    const UiRect control = control_of(node, tools.theme);
    if (node.scrolls) {
        scrolled[node.id] = (pointer_.y - node.place.y) / node.size.y * node.content.y - node.size.y / 2;
    } else if (node.kind == Kind::slider) {
        const float share = (pointer_.x - control.low.x) / (control.high.x - control.low.x);
        outcome = {.widget = node.id, .share = share > 0 ? std::min(share, 1.0F) : 0};
    } else if (editing && editing->editor) {
        TextEditor& editor = *editing->editor;
        const auto miss = [&](std::size_t place) {
            const std::string shown = shown_text(std::string_view(editor.text()).substr(0, place), editor.is_secret());
            return std::abs(control.low.x - editing->shift + tools.canvas.measure(shown, {node.text_size}).x -
                            pointer_.x);
        };
        std::size_t place = 0;
        while (place < editor.text().size() && miss(editor.after(place)) <= miss(place)) place = editor.after(place);
        editor.move_to(place, !is_start);
    }
}

void Interaction::activate(const Target& target, bool by_gamepad) {
    set_focus(target, true);
    outcome = {.widget = target.node->id, .feedback = Ui::Feedback::pressed};
    if (target.node->kind == Kind::field) outcome.steps = by_gamepad ? 1 : 0;
}

void Interaction::set_focus(const Target& target, bool scrolls_to_it) {
    if (std::exchange(focus, target.node->id) != focus) outcome.feedback = Ui::Feedback::moved;
    if (screen_ != 0) focus_by_screen_[screen_] = &target - targets_.data();
    if (!scrolls_to_it || !target.list) return;
    const UiRect room = target.list->rect();
    const UiRect own = target.node->rect();
    const float margin = target.list->padding + target.list->gap;
    const float by = std::min(own.low.y - margin - room.low.y, std::max(own.high.y + margin - room.high.y, 0.0F));
    if (by != 0) scrolled[target.list->id] += by;
}

const Target* Interaction::target(Id id) const {
    const auto found = std::ranges::find(targets_, id, [](const Target& each) { return each.node->id; });
    return found == targets_.end() ? nullptr : &*found;
}

const Target* Interaction::pointed_at(bool is_list) const {
    const auto found = std::find_if(targets_.rbegin(), targets_.rend(), [&](const Target& each) {
        return each.node->scrolls == is_list && each.visible.contains(pointer_);
    });
    return found == targets_.rend() ? nullptr : &*found;
}

void Interaction::adopt(const Tree& tree) {
    targets_.clear();
    solid_.clear();
    const Layer* const top = tree.top_screen();
    const Id before = std::exchange(screen_, top ? tree.nodes[top->root].id : 0);
    has_just_opened_ = before == 0 && top;
    if (before != screen_) {
        focus = dragged_ = 0;
        repeating_.reset();
    }
    if (!top) {
        focus_by_screen_.clear();
        for (const Layer& layer : tree.layers) {
            if (layer.role != Layer::Role::panel) continue;
            find_targets(tree, layer, targets_);
            if (tree.nodes[layer.root].color.a > 0) solid_.push_back(tree.nodes[layer.root].rect());
        }
        for (const Target& each : targets_) {
            if (each.visible.low.y < each.visible.high.y) solid_.push_back(each.visible);
        }
        return;
    }
    find_targets(tree, *top, targets_);
    if (targets_.empty() || target(focus)) return;
    // The widget has changed its label or has gone, or the screen is new, so the focus goes by its place.
    std::size_t place = std::min(focus_by_screen_[screen_], targets_.size() - 1);
    while (!targets_[place].takes_focus) ++place;
    focus = targets_[place].node->id;
}

}  // namespace shoal::detail::ui
