#include "danmaku/script.hpp"

#include <shoal/core/suggest.hpp>

#include <cstdio>

namespace danmaku {
namespace {

using namespace shoal;

constexpr std::size_t longest_list = 256;

/// Validates a Script, and keeps the first error with the name of the part that it lies in.
class ScriptValidator {
public:
    explicit ScriptValidator(const Script& script) : script_(script) {}

    Status read() {
        read_all("bullet", script_.bullets);
        read_all("pattern", script_.patterns);
        read_all("foe", script_.foes);
        read_all("stage", script_.stages);
        return verdict_;
    }

private:
    void read(const BulletKind& kind) {
        check_look(kind.figure, kind.color, kind.radius);
        limit("curve", kind.curve, -30, 30);
        limit("surge", kind.surge, -2, 2);
        limit("lifetime", kind.lifetime, 0.1, 60);
    }

    void read(const Pattern& pattern) {
        limit("the number of bullets named", static_cast<double>(pattern.bullets.size()), 1, 16);
        for (const std::string& name : pattern.bullets) look_up("bullet", name, script_.bullets);
        limit("count", pattern.count, 1, 1000);
        limit("layers", pattern.layers, 1, 16);
        limit("every", pattern.every, 1, 3600);
        limit("the rate (count times layers, over every)", 1.0 * pattern.count * pattern.layers / pattern.every, 0,
              200);
        limit("arc", pattern.arc, 0, 360);
        limit("speed", pattern.speed, 0, 50);
        limit("speed_step", pattern.speed_step, -10, 10);
        limit("delay", pattern.delay, 0, 3600);
        limit("burst", pattern.burst, 1, 1000);
        limit("rest", pattern.rest, 0, 3600);
        limit("angle", pattern.angle, -360, 360);
        limit("turn", pattern.turn, -360, 360);
        limit("sway", pattern.sway, -360, 360);
        limit("period", pattern.period, 1, 10'000);
        limit("scatter", pattern.scatter, 0, 180);
        check_point("offset", pattern.offset);
    }

    void read(const Foe& foe) {
        check_look(foe.figure, foe.color, foe.radius);
        limit("health", foe.health, 1, 100'000);
        limit("gems", foe.gems, 0, 100);
        check_guns(foe.patterns);
    }

    void read(const Stage& stage) {
        check_color("sky", stage.sky);
        check_color("boss_color", stage.boss_color);
        read_all("wave", stage.waves);
        read_all("phase", stage.phases);
    }

    void read(const Wave& wave) {
        look_up("foe", wave.foe, script_.foes);
        limit("at", wave.at, 0, 3600);
        limit("count", wave.count, 1, 64);
        limit("gap", wave.gap, 0, 60);
        check_point("shift", wave.shift);
        for (const vec2 point : {wave.path.from, wave.path.via, wave.path.to}) check_point("path", point);
        limit("path.seconds", wave.path.seconds, 0.1, 120);
        limit("path.halt", wave.path.halt, 0, 120);
    }

    void read(const Phase& phase) {
        limit("health", phase.health, 1, 100'000);
        limit("seconds", phase.seconds, 1, 3600);
        limit("roam", phase.roam, 0, 9);
        check_guns(phase.patterns);
    }

    template <class T>
    void read_all(const std::string& noun, const std::vector<T>& list) {
        if (list.size() > longest_list)
            return fault("there may be " + text_of(longest_list) + " " + noun + "s at most");
        const std::string outer = where_;
        for (const T& each : list) {
            where_ = outer + noun;
            if constexpr (requires { each.name; }) {
                where_.append(" '").append(each.name).append("': ");
                if (named(list, each.name) != &each) fault("another has this name");
            } else {
                where_.append(" ").append(std::to_string(&each - list.data() + 1)).append(": ");
            }
            read(each);
        }
        where_ = outer;
    }

    template <class T>
    void look_up(std::string_view noun, const std::string& name, const std::vector<T>& list) {
        if (verdict_ && !named(list, name)) fault(unknown_name(noun, name, names_in(list)).message);
    }

    void check_guns(const std::vector<std::string>& patterns) {
        limit("the number of patterns", static_cast<double>(patterns.size()), 0, 8);
        for (const std::string& name : patterns) look_up("pattern", name, script_.patterns);
    }

    void check_look(Figure figure, vec3 color, float radius) {
        limit("figure", static_cast<int>(figure), 0, static_cast<int>(Figure::wheel));
        check_color("color", color);
        limit("radius", radius, 0.01, 4);
    }

    void check_color(const char* field, vec3 color) {
        for (const float part : {color.r, color.g, color.b}) limit(field, part, 0, 1);
    }

    void check_point(const char* field, vec2 point) {
        for (const float part : {point.x, point.y}) limit(field, part, -50, 50);
    }

    void limit(const char* field, double value, double low, double high) {
        // Compare as floats, or a 0.01 in the file would be under a limit of 0.01.
        if (const auto single = static_cast<float>(value);
            single >= static_cast<float>(low) && single <= static_cast<float>(high))
            return;
        fault(field + (" must be from " + text_of(low) + " to " + text_of(high) + ", not " + text_of(value)));
    }

    void fault(const std::string& cause) {
        if (verdict_) verdict_ = Error{where_ + cause};
    }

    static std::string text_of(double number) {
        char text[32];
        std::snprintf(text, sizeof text, "%g", number);
        return text;
    }

    const Script& script_;
    std::string where_;
    Status verdict_;
};

}  // namespace

std::optional<int> Pattern::volley_at(int age) const {
    if (age < delay) return std::nullopt;
    const int cycle = burst * every + rest;
    const int within = (age - delay) % cycle;
    if (within % every != 0 || within / every >= burst) return std::nullopt;
    return (age - delay) / cycle * burst + within / every;
}

vec2 Path::at(int age) const {
    // `along` runs from -1 at the start, through 0 for as long as the halt lasts, to 1.
    const float from_middle = static_cast<float>(age) * tick_seconds - (seconds + halt) / 2;
    float along = (from_middle - std::clamp(from_middle, -halt / 2, halt / 2)) / (seconds / 2);
    if (halt > 0) along *= std::abs(along);
    return via + along * (to - from) / 2.0F + along * along * ((to + from) / 2.0F - via);
}

Status Script::shoal_validate() const { return ScriptValidator(*this).read(); }

}  // namespace danmaku
