#include <shoal/menus/bindings.hpp>
#include <shoal/net/client.hpp>
#include <shoal/render.hpp>

#include <algorithm>

#include "whales/hints.hpp"
#include "whales/palette.hpp"
#include "whales/seabed.hpp"
#include "whales/view_parts.hpp"

namespace whales {
namespace {

using namespace shoal;

constexpr std::size_t most_listed = 8;
constexpr std::size_t longest_listed_name = 13;
constexpr std::string_view names[max_bots] = {"Fluke", "Barnacle", "Echo", "Pleat", "Notch", "Spray", "Kelpie", "Tide"};

vec4 faded(vec4 color, float alpha) { return {vec3(color), color.a * std::clamp(alpha, 0.0F, 1.0F)}; }

/// The first `characters` code points of a UTF-8 text.
std::string_view shortened(std::string_view text, std::size_t characters) {
    const auto is_past = [&](char byte) { return (byte & 0xC0) != 0x80 && characters-- == 0; };
    return {text.begin(), std::ranges::find_if(text, is_past)};
}

class Hud {
public:
    Hud(const World& world, Canvas& canvas) : world_(world), canvas_(canvas) {}

    void draw() {
        if (round_.stage == Stage::empty) return;
        if (round_.stage == Stage::title) return draw_title();
        if (round_.stage == Stage::results) return draw_results();
        draw_clock();
        const auto rows = static_cast<float>(listed_.size());
        canvas_.rectangle({size_.x - 230, 14}, {size_.x - 12, 72 + 25.3F * rows}, faded(glass, 0.7F));
        draw_scores({size_.x - 216, 22}, 190, 22);
        draw_names();
        draw_mouthfuls();
        if (own_.whale && own_.whale->played) draw_instruments(*own_.whale);
    }

private:
    bool is_own(int place) const { return local_.is_human && place == local_.place; }
    bool is_crewed(int place) const { return place < std::ssize(local_.crew) && !local_.crew[place].empty(); }

    std::string_view name_of(int place) const {
        if (is_own(place)) return "You";
        return is_crewed(place) ? shortened(local_.crew[place], longest_listed_name) : names[place % max_bots];
    }

    /// The places that the score table shows, in order. In a large pod, those are the player's and the best.
    std::vector<int> list_places() const {
        std::array<bool, max_whales> swims{};
        world_.query<const Whale>().each([&](const Whale& whale) { swims.at(whale.place) = true; });
        std::vector<int> places;
        for (int place = 0; place < max_whales; ++place) {
            if (swims[place] || round_.scores[place] > 0) places.push_back(place);
        }
        if (places.size() <= most_listed) return places;
        std::ranges::sort(places, std::greater(),
                          [&](int place) { return std::tuple(is_own(place), round_.scores[place], -place); });
        places.resize(most_listed);
        return places;
    }

    void draw_names() {
        world_.query<const Whale, const Position>().each([&](const Whale& whale, const Position& position) {
            const vec3 seen = on_screen(position.value + vec3(0, 2.2F, 0));
            if (is_crewed(whale.place) && whale.place != local_.place && seen.z > 0)
                canvas_.text(local_.crew[whale.place], vec2(seen), {20, faded(mist, 2 - seen.z / 30), {0.5F, 1}});
        });
    }

    void draw_instruments(const Whale& whale) {
        const Swarm* const prey = target_school(world_, own_.place);
        if (prey) draw_marker(*prey);
        draw_sonar(whale, prey);
        const bool gasping = whale.breath < 0.2F;
        draw_meter("BREATH", size_.y - 62, whale.breath, gasping ? coral : aqua);
        draw_meter("LUNGE", size_.y - 34, whale.since_lunge / Whale::lunge_interval,
                   whale.can_lunge() ? gold : faded(mist, 0.5F));
        center(hint_for(world_, whale, own_.place, prey), size_.y - 112, 27, white);
        if (local_.stick == vec2(0)) return;
        dot(size_ / 2.0F, 2, faded(white, 0.5F));
        dot(size_ / 2.0F + local_.stick * vec2(90, -90), 4, white);
    }

    void draw_clock() {
        const auto left =
            static_cast<int>(std::ceil(std::max(world_.singleton<Ocean>().seconds - round_.seconds, 0.0)));
        center(std::to_string(left / 60).append(left % 60 < 10 ? ":0" : ":").append(std::to_string(left % 60)), 38, 44,
               left <= 10 ? coral : white);
    }

    /// Draws the score table, and returns the y at which it ends.
    float draw_scores(vec2 corner, float width, float size) {
        const auto row = [&](std::string_view name, std::uint64_t score, float scale, vec4 color) {
            canvas_.text(name, corner, {size * scale, color});
            canvas_.text(std::to_string(score), corner + vec2(width, 0), {size * scale, color, {1, 0}});
            corner.y += size * scale * 1.15F;
        };
        row("Pod", round_.score(), 1.6F, gold);
        for (const int place : listed_) row(name_of(place), round_.scores[place], 1, is_own(place) ? white : mist);
        return corner.y;
    }

    void draw_mouthfuls() {
        world_.query<const Whale, const Position>().each([&](const Whale& whale, const Position& position) {
            const vec3 seen = on_screen(position.value + whale.heading() * 3.0F);
            if (whale.mouthful == 0 || whale.since_lunge > Whale::lunge_interval || seen.z <= 0) return;
            const vec4 color = faded(whale.played ? gold : white, Whale::lunge_interval - whale.since_lunge);
            canvas_.text(std::to_string(whale.mouthful).insert(0, 1, '+'), vec2(seen) - vec2(0, 14 * whale.since_lunge),
                         {whale.played ? 64.0F : 32.0F, color, vec2(0.5F)});
        });
    }

    /// Draws four corners round the target school, or at the edge of the picture if the school is out of view.
    void draw_marker(const Swarm& prey) {
        const vec3 seen = on_screen(prey.center);
        const vec2 room = size_ / 2.0F - vec2(70, 170);
        vec2 offset = vec2(seen) - size_ / 2.0F;
        const float excess = std::max({std::abs(offset.x) / room.x, std::abs(offset.y) / room.y, 1e-3F});
        const bool outside = excess > 1 || seen.z <= 0;
        if (outside) offset /= excess;
        const vec2 middle = size_ / 2.0F + offset;
        const float half = outside ? 14 : std::clamp(2800 / seen.z, 20.0F, 120.0F);
        for (const vec2 side : {vec2(1, 1), vec2(1, -1), vec2(-1, 1), vec2(-1, -1)}) {
            const vec2 corner = middle + side * half;
            for (const vec2 arm : {vec2(10, 2), vec2(2, 10)})
                canvas_.rectangle(glm::min(corner, corner - side * arm), glm::max(corner, corner - side * arm), gold);
        }
        const long metres = std::lround(glm::distance(prey.center, own_.place));
        canvas_.text(std::to_string(metres).append(" m"), middle + vec2(0, half + 4), {18, gold, {0.5F, 0}});
    }

    /// Draws the minimap: the sea from above with the whale's nose up, and beside that a depth gauge.
    void draw_sonar(const Whale& whale, const Swarm* prey) {
        constexpr float half = 80;
        constexpr float scale = 2.6F;
        const vec2 middle = size_ - vec2(half + 50, half + 24);
        canvas_.rectangle(middle - half, middle + half, glass);
        const vec2 ahead = way_of(whale.yaw);
        const auto blip = [&](vec3 place, float radius, vec4 color, bool pinned) {
            const vec2 way = chart(place - own_.place);
            const vec2 offset = -scale * vec2(way.x * ahead.y - way.y * ahead.x, glm::dot(way, ahead));
            const float excess = std::max(std::abs(offset.x), std::abs(offset.y)) / (half - radius);
            if (excess <= 1 || pinned) dot(middle + offset / std::max(excess, 1.0F), radius, color);
        };
        world_.query<const Swarm>().each([&](const Swarm& swarm) {
            blip(swarm.center, 6, faded(gold, &swarm == prey ? 1 : 0.45F), &swarm == prey);
        });
        world_.query<With<Puff>, const Position>().each([&](const Position& at) { blip(at.value, 1.5F, aqua, false); });
        world_.query<const Whale, const Position>().each([&](const Whale& other, const Position& at) {
            for (const float along : {-1.0F, 0.0F, 1.0F})
                blip(at.value + other.heading() * 2.0F * along, 2.5F + along / 2,
                     &other == &whale ? white : faded(mist, 0.6F), false);
        });

        const vec2 top = middle + vec2(half + 17, -half);
        canvas_.rectangle(top - vec2(9, 0), top + vec2(9, 2 * half), glass);
        const auto sound = [&](float y, float radius, vec4 color) {
            dot(top + vec2(0, 6 + (2 * half - 12) * std::clamp(y / (highest_bed - 4), 0.0F, 1.0F)), radius, color);
        };
        if (prey) sound(prey->center.y, 6, gold);
        sound(own_.place.y, 3.5F, white);
    }

    void draw_meter(std::string_view label, float y, float share, vec4 color) {
        canvas_.text(label, {24, y + 7}, {17, mist, {0, 0.5F}});
        canvas_.rectangle({100, y}, {320, y + 14}, glass);
        canvas_.rectangle({102, y + 2}, {102 + 216 * std::clamp(share, 0.0F, 1.0F), y + 12}, color);
    }

    /// Offline the menus are the title. This one is for those who wait on a server.
    void draw_title() {
        draw_controls(size_.y - 138);
        if (local_.is_in_menu) return;
        center("WHALES", 130, 130, white);
        center(motto, 215, 28, white);
        center("Press Enter", size_.y - 205, 38,
               faded(gold, 0.85F + 0.15F * static_cast<float>(std::sin(4 * round_.seconds))));
    }

    /// The keys as they are bound now.
    void draw_controls(float y) {
        const float x = size_.x / 2;
        canvas_.rectangle({x - 350, y}, {x + 350, y + 132}, glass);
        const MenuControl rows[] = {{"Turn", "whales.turn"},
                                    {"Climb and dive", "whales.climb"},
                                    {"Blow bubbles", "whales.blow"},
                                    {"Lunge", "whales.lunge"},
                                    {"Menu", "menu"}};
        for (const MenuControl& row : rows) {
            const auto bound = [&](DeviceKind device, float sign) {
                return binding_text(world_.singleton<Input>(), {"", row.action, sign}, device);
            };
            const std::string against = bound(DeviceKind::keyboard_and_mouse, -1);
            canvas_.text(row.label, {x - 330, y + 6}, {22, mist});
            canvas_.text(bound(DeviceKind::keyboard_and_mouse, 1) + (against.empty() ? "" : "  /  " + against),
                         {x - 160, y + 6}, {22, white});
            canvas_.text(bound(DeviceKind::gamepad, 1), {x + 330, y + 6}, {22, white, {1, 0}});
            y += 24;
        }
    }

    void draw_results() {
        canvas_.rectangle({size_.x / 2 - 250, 0}, {size_.x / 2 + 250, size_.y}, glass);
        center("TIME", 110, 80, white);
        const float end = draw_scores({size_.x / 2 - 170, 180}, 340, 30);
        const bool record = round_.score() == round_.best && round_.best > 0;
        center(record ? "The best round yet" : std::string("Best round: ").append(std::to_string(round_.best)),
               end + 45, 28, record ? gold : mist);
        if (local_.is_human) center("Press Enter to hunt again", end + 110, 32, white);
    }

    vec3 on_screen(vec3 point) const { return world_.singleton<Camera>().project(point, size_); }

    void dot(vec2 middle, float radius, vec4 color) { canvas_.rectangle(middle - radius, middle + radius, color); }

    void center(std::string_view text, float y, float size, vec4 color) {
        canvas_.text(text, {size_.x / 2, y}, {size, color, vec2(0.5F)});
    }

    const World& world_;
    Canvas& canvas_;
    const Round& round_ = world_.singleton<Round>();
    const LocalPlayer& local_ = world_.singleton<LocalPlayer>();
    ShownWhale own_ = own_whale(world_);
    std::vector<int> listed_ = list_places();
    vec2 size_ = canvas_.size();
};

}  // namespace

void add_hud(App& app) {
    app.add_system("whales.hud", [](const World& world, Canvas& canvas) { Hud(world, canvas).draw(); })
        .in(groups::presentation);
}

}  // namespace whales
