#include <shoal/net.hpp>
#include <shoal/render.hpp>

#include "whales/palette.hpp"
#include "whales/view_parts.hpp"

namespace whales {
namespace {

using namespace shoal;

void show_crew(const Round& round, const LocalPlayer& local, Canvas& canvas) {
    if (round.stage != Stage::title) return;
    std::string line;
    for (const std::string& name : local.crew) {
        if (!name.empty()) line.append(line.empty() ? "In the pod: " : ", ").append(name);
    }
    canvas.text(line, {canvas.size().x / 2, 250}, {24, aqua, {0.5F, 0}, true, 1100});
}

void show_connection(const Client& client, const NetStats& stats, const OnlineMenu* menu, Canvas& canvas) {
    if (menu && !menu->notice.empty()) canvas.print(menu->notice);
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
    canvas.text(client.reason(), middle, {26, gold, {0.5F, 0}, true, 1000});
}

}  // namespace

void add_notices(App& app) {
    app.add_system("whales.who", show_crew).in(groups::presentation);
    app.add_system("whales.connection", show_connection).in(groups::presentation).only_if_matched();
}

}  // namespace whales
