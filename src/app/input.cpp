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
    TickInput(App& app, Function<void()> forget) : app_(app), forget_(std::move(forget)) {}

private:
    void between_ticks() override { forget_(); }
    void before_presentation() override {
        if (app_.paused()) forget_();
    }

    App& app_;
    Function<void()> forget_;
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
    binding.value = sum(binding);
    actions_.insert_or_assign(std::string(action), std::move(binding));
    return {};
}

void Input::feed(std::string_view control, float value) {
    const std::string_view name = *find_control(control);
    SHOAL_REQUIRE(std::isfinite(value), "the control '", name, "' cannot be at ", value);
    const bool is_motion = std::ranges::count(controls::motions, name) > 0;
    if (!is_motion) controls_.insert_or_assign(std::string(name), value);

    for (auto& [action, binding] : actions_) {
        const auto source = std::ranges::find(binding.sources, name, &Source::control);
        if (source == binding.sources.end()) continue;
        const Action before{std::exchange(binding.value, sum(binding))};
        const Action now{binding.value};
        // An axis that jumps from one side to the other counts as a release and a press.
        const bool reversed = before.held() && now.held() && before.value * now.value < 0;
        for (Action* const span : {&binding.frame, &binding.tick, &binding.next_frame}) {
            if (is_motion) span->motion += source->sign * value;
            if (reversed || (before.held() && !now.held())) ++span->releases;
            if (reversed || (now.held() && !before.held())) {
                ++span->presses;
                span->value = now.value;
            }
        }
    }
}

float Input::sum(const Binding& binding) const {
    // Each direction counts once, so that two keys for left do not outweigh one for right.
    float most = 0;
    float least = 0;
    for (const Source& source : binding.sources) {
        const auto found = controls_.find(source.control);
        const float value = found == controls_.end() ? 0 : source.sign * found->second;
        most = std::max(most, value);
        least = std::min(least, value);
    }
    return std::clamp(most + least, -1.0F, 1.0F);
}

Action Input::read(std::string_view action, Action Binding::* span) const {
    const auto found = actions_.find(action);
    if (found == actions_.end()) {
        std::vector<std::string_view> known;
        for (const auto& [name, binding] : actions_) known.push_back(name);
        detail::fail({unknown_name("action", action, known).message});
    }
    Action seen = found->second.*span;
    if (const Action now{found->second.value}; now.held() || !seen.pressed()) seen.value = now.value;
    return seen;
}

void Input::forget(Action Binding::* span) {
    for (auto& [name, binding] : actions_) binding.*span = {};
}

void InputPlugin::build(App& app) {
    World& world = app.world();
    Input& input = world.has_singleton<Input>() ? world.singleton<Input>() : world.set_singleton(Input());
    const auto new_frame = [](Input& same) {
        for (auto& [name, binding] : same.actions_) binding.frame = std::exchange(binding.next_frame, {});
    };
    const auto end_frame = [](Input& same, const Frame& frame) {
        if (frame.under_way) same.forget(&Input::Binding::next_frame);
    };
    app.add_system("input.new_frame", new_frame).in(groups::initialization).first();
    app.add_system("input.end_frame", end_frame).in(groups::presentation).last();
    app.observe<TickInput>([&input] { input.forget(&Input::Binding::tick); });
}

}  // namespace shoal
