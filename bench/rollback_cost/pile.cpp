// Capturing and restoring the pile of the physics benchmark, in which every body is awake.

#include "parts.hpp"
#include "physics/contest.hpp"
#include "physics/scenes.hpp"

namespace bench {
namespace {

/// By then the bodies lie on each other, so that there are many contacts.
constexpr int falling_ticks = 240;
constexpr int pile_rounds = 21;

struct PileTimes {
    double capture;
    double restore;
};

/// Also times the ticks after a capture and a restore, in case an engine puts off work until then.
PileTimes capture_and_restore(std::string_view name, const Scene& scene, RestorableEngine& engine) {
    for (int tick = 0; tick < falling_ticks; ++tick) engine.tick();
    std::array<std::vector<double>, 5> times;
    auto& [plain, capture, after_capture, restore, after_restore] = times;
    std::vector<Piece> first = scene.pieces;
    std::vector<Piece> second = scene.pieces;
    for (int round = 0; round < pile_rounds; ++round) {
        plain.push_back(milliseconds([&] { engine.tick(); }));
        capture.push_back(milliseconds([&] { engine.capture(); }));
        after_capture.push_back(milliseconds([&] { engine.tick(); }));
        engine.read_poses(first);
        restore.push_back(milliseconds([&] { engine.restore(); }));
        after_restore.push_back(milliseconds([&] { engine.tick(); }));
        engine.read_poses(second);
        SHOAL_REQUIRE(std::ranges::equal(first, second, {}, &Piece::position, &Piece::position), name,
                      " has gone another way after a restore");
    }
    fmt::print(
        "  {:<6} capture {:6.3f} ms, restore {:6.3f} ms, {:.1f} MB; a tick {:.1f} ms, after a capture {:.1f}, "
        "after a restore {:.1f}\n",
        name, median(capture), median(restore), static_cast<double>(engine.captured_bytes()) / 1e6, median(plain),
        median(after_capture), median(after_restore));
    return {median(capture), median(restore)};
}

}  // namespace

void pile_rollback() {
    const Scene scene = pile_scene();
    fmt::print("The pile: 10,000 bodies on one thread, medians of {} rounds after {} ticks\n", pile_rounds,
               falling_ticks);
    [[maybe_unused]] const PileTimes own = capture_and_restore("Shoal", scene, *on_shoal(scene, 1, Parenting::none));
#if HAVE_JOLT
    const PileTimes jolt = capture_and_restore("Jolt", scene, *on_jolt(scene));
    fmt::print("  Shoal captures {:.1f} and restores {:.1f} times as fast\n", jolt.capture / own.capture,
               jolt.restore / own.restore);
#endif
}

}  // namespace bench
