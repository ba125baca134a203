// The title, the lobby and the end of a game. The other menus are the engine's.

#include <shoal/net/rollback.hpp>

#include "horde.hpp"
#include "looks.hpp"
#include "view_parts.hpp"

namespace horde {
namespace {

using namespace shoal;

/// The screen of a defeat waits this long, so that a key of the fight does not dismiss it.
constexpr float defeat_delay = 1.5F;

constexpr std::string_view counts[max_players] = {"1", "2", "3", "4"};

/// Shows Horde's own screens, and tells the simulation of the title. It is no system, since it sets settings.
class Screens final : public AppObserver {
public:
    explicit Screens(App& app) : app_(app) {}

private:
    void before_presentation() override {
        world_.singleton<ControlSource>().is_at_title = menus_.is_at_title();
        if (auto* const online = world_.try_singleton<OnlineMenu>(); online && online->settings.empty())
            online->settings = {{"horde.lobby", "true"}};
        wishes_.ready = wishes_.ready && siege_.phase == Phase::lobby;
        wishes_.restart = wishes_.restart && siege_.phase == Phase::lost;
        if (is_played_by_hand(world_))
            profile_.best_score =
                std::max(profile_.best_score, static_cast<int>(std::min<std::uint64_t>(siege_.score, INT32_MAX)));

        const bool is_over = siege_.phase == Phase::lost && siege_.clock > defeat_delay;
        if (std::exchange(was_over_, is_over) != is_over) menus_.save_options();
        if (menus_.is_open() || !(is_over || siege_.phase == Phase::lobby)) return;
        ui_.screen(is_over ? "defeat" : "lobby", [&] { is_over ? show_defeat() : show_lobby(); }, {}, 600);
        if (ui_.wants_back()) menus_.open("pause");
    }

    /// A row with a seat's colour and name, and a text on the right.
    void show_seat(std::uint32_t seat, std::string_view text) {
        ui_.row({}, [&] {
            ui_.bar(1, {18, 18}, vec4(seat_colors[seat], 1));
            ui_.label(seat_name(world_, ui_, seat), {.is_verbatim = true});
            ui_.space();
            ui_.label(text, {.color = ui_.theme.faint_text});
        });
    }

    void show_lobby() {
        ui_.heading("Lobby");
        const auto* const online = world_.try_singleton<const OnlineMenu>();
        const bool is_online = online && online->is_online();
        for (int seat = 0; seat < max_players; ++seat) {
            const PlayerInput<Intent>& person = world_.singleton<const PlayerInputs<Intent>>()[seat];
            const bool has_pad = seat > 0;
            show_seat(seat, !person.present      ? (seat < rules_.players ? "Computer" : "Empty")
                            : !is_online         ? (has_pad ? "Gamepad" : "Keys or gamepad")
                            : person.input.ready ? "Ready"
                                                 : "Not ready");
        }
        ui_.space(4);
        if (is_online) {
            if (!online->notice.empty()) ui_.label(online->notice, {.size = 20, .color = ui_.theme.faint_text});
            ui_.toggle("Ready", wishes_.ready);
        } else {
            wishes_.ready = ui_.button("Start") || wishes_.ready;
            ui_.enabled_if(!app_.run_hooks().is_read_only(), [&] { show_rules(); });
        }
        if (ui_.button("Menu")) menus_.open("pause");
    }

    void show_rules() {
        if (int index = world_.singleton<const LocalPlayers>().count - 1; ui_.choice("Players here", index, counts))
            set("players.local", index + 1);
        if (bool has_allies = rules_.players > 1; ui_.toggle("The computer fills the seats", has_allies))
            set("horde.players", has_allies ? max_players : 1);
        constexpr std::string_view names[] = {"Small", "Large", "Vast"};
        constexpr int sizes[] = {700, 2000, 5000};
        if (int index = int{rules_.enemies > sizes[0]} + int{rules_.enemies > sizes[1]};
            ui_.choice("The horde", index, names))
            set("horde.enemies", sizes[index]);
    }

    void set(std::string_view setting, int value) { app_.settings().set(setting, std::to_string(value)).require(); }

    void show_defeat() {
        ui_.heading("The keep has fallen");
        ui_.label(phrase(ui_, "in wave {}", siege_.wave), {.align = 0.5F});
        ui_.label(phrase(ui_, "{} points", siege_.score), {.size = 40, .align = 0.5F});
        const bool is_best = siege_.score > 0 && std::cmp_equal(siege_.score, profile_.best_score);
        ui_.label(phrase(ui_, is_best ? "Your best yet" : "Your best is {}", profile_.best_score),
                  {.color = is_best ? ui_.theme.accent : ui_.theme.faint_text, .align = 0.5F});
        world_.query<const Player>().each(
            [&](const Player& player) { show_seat(player.seat, phrase(ui_, "{} slain", player.kills)); });
        ui_.space(4);
        wishes_.restart = ui_.button("Again") || wishes_.restart;
        if (ui_.button("Menu")) menus_.open("pause");
    }

    App& app_;
    bool was_over_ = false;
    World& world_ = app_.world();
    Ui& ui_ = world_.singleton<Ui>();
    Menus& menus_ = world_.singleton<Menus>();
    Wishes& wishes_ = world_.singleton<Wishes>();
    Profile& profile_ = world_.singleton<Profile>();
    const Siege& siege_ = world_.singleton<const Siege>();
    const Rules& rules_ = world_.singleton<const Rules>();
};

void enter_lobby(App& app) {
    app.world().singleton<Menus>().restart();
    app.settings().set("horde.lobby", "true").require();
}

}  // namespace

void add_menus(App& app) {
    const World& world = app.world();
    const bool is_only_watched = world.singleton<ControlSource>().autopilot || world.singleton<Rules>().peaceful;
    app.add_plugin(MenuPlugin{{.game = "horde",
                               .title = is_only_watched ? "" : "HORDE",
                               .subtitle = "Hold the keep, alone or with three friends",
                               .plays_behind_title = true,
                               .on_play = enter_lobby,
                               .controls = listed_controls(),
                               .settings = {{"Mouse speed", "horde.sensitivity"}, {"", "horde.best_score"}},
                               .languages = {{"English"}, japanese()}}});
    app.observe<Screens>();
}

std::string phrase(const Ui& ui, std::string_view text, std::string_view value) {
    std::string whole(ui.translate(text));
    const std::size_t place = whole.find("{}");
    return place == std::string::npos ? whole : whole.replace(place, 2, value);
}

std::string phrase(const Ui& ui, std::string_view text, std::uint64_t number) {
    return phrase(ui, text, std::to_string(number));
}

std::string seat_name(const World& world, const Ui& ui, std::uint32_t seat) {
    constexpr std::string_view colors[max_players] = {"Blue", "Gold", "Violet", "Teal"};
    const auto* const online = world.try_singleton<RollbackStatus>();
    const bool has_name = online && seat < online->names.size() && !online->names[seat].empty();
    return has_name ? online->names[seat] : std::string(ui.translate(colors[seat]));
}

}  // namespace horde
