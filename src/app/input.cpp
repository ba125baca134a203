#include <shoal/app/input.hpp>

#include <shoal/app/controls.hpp>
#include <shoal/core/suggest.hpp>

#include <algorithm>
#include <cmath>

namespace shoal {
namespace {

/// The name of a control as <shoal/app/controls.hpp> spells it. The error names the nearest control.
Result<std::string_view> find_control(std::string_view name) {
    using namespace controls;
    static const std::vector<std::string_view> all = [] {
        std::vector<std::string_view> names;
        each_key([&](int /*usage*/, std::string_view key) { names.push_back(key); });
        for (const auto table :
             {std::span<const std::string_view>(mouse_buttons), {pad_buttons}, {pad_axes}, {motions}})
            names.insert(names.end(), table.begin(), table.end());
        return names;
    }();
    auto found = std::ranges::find(all, name);
    if (found == all.end()) found = std::ranges::find(all, normalize_name(name), normalize_name);
    if (found == all.end()) return unknown_name("control", name, all);
    return *found;
}

/// Resets the per-tick state of the actions after each tick, and in each paused frame, so that input during a pause
/// does not reach the tick after it.
class TickInput final : public AppObserver {
public:
    TickInput(App& app, Input& input) : app_(app), input_(input) {}

private:
    void between_ticks() override { input_.end_tick(); }
    void before_presentation() override {
        if (app_.paused()) input_.end_tick();
    }

    App& app_;
    Input& input_;
};

}  // namespace

Status Input::bind(std::string_view action, const std::vector<std::string>& controls) {
    Binding binding;
    for (const std::string_view written : controls) {
        const bool negated = written.starts_with('-') && written.size() > 1;
        const Result<std::string_view> control = find_control(written.substr(negated ? 1 : 0));
        if (!control) return Error{detail::concat({"cannot bind '", action, "': ", control.error().message})};
        binding.sources.push_back({std::string(*control), negated ? -1.0F : 1.0F});
    }
    actions_.insert_or_assign(std::string(action), std::move(binding));
    return {};
}

void Input::feed(std::string_view control, float value, int gamepad) {
    const std::string_view name = *find_control(control);
    SHOAL_REQUIRE(std::isfinite(value), "the control '", name, "' cannot be at ", value);
    SHOAL_REQUIRE(gamepad >= 0, "there is no gamepad ", gamepad);
    const bool is_taken = filter_ && filter_->take_control(name, value, gamepad);
    const int device = name.starts_with("pad ") ? gamepad : -1;
    if (std::abs(value) >= 0.5F && player_of(device) == 0) first_uses_gamepad_ = device >= 0;
    if (value > 0 && std::ranges::count(controls::mouse_buttons, name) > 0) clicked_at_ = pointer_;
    move_control(name, device, is_taken ? 0 : value);
}

void Input::feed_text(std::string_view text, bool is_composing) {
    if (filter_) filter_->take_text(text, is_composing);
}

void Input::feed_pointer(float x, float y) {
    if (x != -1 || y != -1) pointer_ = {x, y};
    if (filter_) filter_->move_pointer(x, y);
}

void Input::release_all() {
    for (const auto& [name, devices] : controls_) {
        for (const auto& [device, position] : devices) move_control(name, device, 0);
    }
}

std::vector<std::string> Input::controls_of(std::string_view action) const {
    std::vector<std::string> written;
    const auto found = actions_.find(action);
    if (found == actions_.end()) return written;
    for (const Source& source : found->second.sources)
        written.push_back(source.sign < 0 ? "-" + source.control : source.control);
    return written;
}

void Input::move_control(std::string_view name, int device, float value) {
    const bool is_motion = std::ranges::count(controls::motions, name) > 0;
    float& position = controls_[std::string(name)][device];
    const float old_position = position;
    const auto sum_at = [&](float where, const Binding& binding, int player) {
        position = is_motion ? 0 : where;
        return Action{sum(binding, player)};
    };
    for (auto& [action, binding] : actions_) {
        const auto source = std::ranges::find(binding.sources, name, &Source::control);
        if (source == binding.sources.end()) continue;
        for (const int player : {anyone, player_of(device)}) {
            const Action before = sum_at(old_position, binding, player);
            const Action now = sum_at(value, binding, player);
            // An axis that jumps from one side to the other counts as a release and a press.
            const bool reversed = before.held() && now.held() && before.value * now.value < 0;
            State& state = binding.states[player];
            for (Action* const span : {&state.frame, &state.tick, &state.next_frame}) {
                if (is_motion) span->motion += source->sign * value;
                if (reversed || (before.held() && !now.held())) ++span->releases;
                if (reversed || (now.held() && !before.held())) {
                    ++span->presses;
                    span->value = now.value;
                }
            }
        }
    }
    if (!is_motion) position = value;
}

void Input::set_player_count(int count) {
    SHOAL_REQUIRE(count >= 1, "the devices cannot be shared among ", count, " players");
    player_count_ = count;
}

float Input::sum(const Binding& binding, int player) const {
    // Each direction counts once, so that two keys for left do not outweigh one for right.
    float most = 0;
    float least = 0;
    for (const Source& source : binding.sources) {
        const auto found = controls_.find(source.control);
        if (found == controls_.end()) continue;
        for (const auto& [device, position] : found->second) {
            if (player != anyone && player != player_of(device)) continue;
            most = std::max(most, source.sign * position);
            least = std::min(least, source.sign * position);
        }
    }
    return std::clamp(most + least, -1.0F, 1.0F);
}

Action Input::read(std::string_view action, int player, Action State::* span) const {
    const auto found = actions_.find(action);
    if (found == actions_.end()) {
        std::vector<std::string_view> known;
        for (const auto& [name, binding] : actions_) known.push_back(name);
        detail::fail({unknown_name("action", action, known).message});
    }
    const Binding& binding = found->second;
    const auto state = binding.states.find(player);
    Action seen = state == binding.states.end() ? Action() : state->second.*span;
    if (const Action now{sum(binding, player)}; now.held() || !seen.pressed()) seen.value = now.value;
    return seen;
}

void Input::forget(Action State::* span) {
    for (auto& [name, binding] : actions_) {
        for (auto& [player, state] : binding.states) state.*span = {};
    }
}

void InputPlugin::build(App& app) {
    World& world = app.world();
    Input& input = world.has_singleton<Input>() ? world.singleton<Input>() : world.set_singleton(Input());
    const auto new_frame = [](Input& same) {
        for (auto& [name, binding] : same.actions_) {
            for (auto& [player, state] : binding.states) state.frame = std::exchange(state.next_frame, {});
        }
    };
    const auto end_frame = [](Input& same, const Frame& frame) {
        if (frame.under_way) same.forget(&Input::State::next_frame);
    };
    app.add_system("input.new_frame", new_frame).in(groups::initialization).first();
    app.add_system("input.end_frame", end_frame).in(groups::presentation).last();
    app.observe<TickInput>(input);
}

}  // namespace shoal
