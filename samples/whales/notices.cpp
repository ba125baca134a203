#include <shoal/net.hpp>
#include <shoal/render.hpp>

#include <sstream>

#include "whales/palette.hpp"
#include "whales/view_parts.hpp"

namespace whales {
namespace {

using namespace shoal;

/// With a new line in place of each space after which a line would be longer than `width` bytes.
std::string in_lines(std::string text, std::size_t width) {
    for (std::size_t start = 0; text.size() - start > width;) {
        const std::size_t space = text.rfind(' ', start + width);
        if (space == std::string::npos || space < start) break;
        text[space] = '\n';
        start = space + 1;
    }
    return text;
}

void offer_hosting(const Input& input, const Round& round, HostingMenu* menu, Canvas& canvas) {
    if (!menu || !menu->is_offered || round.stage != Stage::title) return;
    menu->requested = menu->requested || input.frame("whales.host").pressed();
    const float middle = canvas.size().x / 2;
    canvas.text("H or Y: host a game for others to join", {middle, 262}, {24, aqua, vec2(0.5F)});
    canvas.text(in_lines(menu->notice, 90), {middle, 290}, {24, coral, {0.5F, 0}});
}

void show_crew(const Round& round, const LocalPlayer& local, Canvas& canvas) {
    if (round.stage != Stage::title) return;
    std::string line;
    for (const std::string& name : local.crew) {
        if (!name.empty()) line.append(line.empty() ? "In the pod: " : ", ").append(name);
    }
    canvas.text(in_lines(line, 100), {canvas.size().x / 2, 250}, {24, aqua, {0.5F, 0}});
}

void show_connection(const Client& client, const NetStats& stats, const HostingMenu* menu, Canvas& canvas) {
    std::istringstream notice(menu ? menu->notice : "");
    for (std::string line; std::getline(notice, line);) canvas.print(line);
    if (client.state() == Client::State::playing && stats.silence > 1)
        canvas.text("The server is not answering", {canvas.size().x / 2, 110}, {30, coral, vec2(0.5F)});
    if (client.state() == Client::State::playing)
        return canvas.print(
            std::string("round trip ").append(std::to_string(std::lround(stats.round_trip_ms))).append(" ms"));
    const vec2 middle = canvas.size() / 2.0F;
    canvas.rectangle({0, 0}, canvas.size(), glass);
    canvas.text(client.state() == Client::State::closed       ? "DISCONNECTED"
                : client.state() == Client::State::connecting ? "CONNECTING"
                                                              : "RECONNECTING",
                middle - vec2(0, 60), {64, white, vec2(0.5F)});
    canvas.text(in_lines(client.reason(), 80), middle, {26, gold, {0.5F, 0}});
}

}  // namespace

void add_notices(App& app) {
    app.world().singleton<Input>().bind("whales.host", {"h", "pad y"}).require();
    app.add_system("whales.hosting", offer_hosting).in(groups::presentation);
    app.add_system("whales.who", show_crew).in(groups::presentation);
    app.add_system("whales.connection", show_connection).in(groups::presentation).only_if_matched();
}

}  // namespace whales
