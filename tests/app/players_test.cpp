#include <shoal/app.hpp>
#include <shoal/core/type_registry.hpp>

#include "support/checks.hpp"

namespace {

using namespace shoal;

struct Pad {
    float way = 0;
    bool jump = false;
};
SHOAL_REFLECT(Pad, way, jump);

struct Players : testing::Test {
    Players() {
        add_player_input(app, 3, [this](World&, const PlayerControls& controls) -> std::optional<Pad> {
            if (controls.player == away) return std::nullopt;
            return Pad{controls["way"].value, controls["jump"].held()};
        });
        input().bind("way", {"d", "pad left x"}).require();
        input().bind("jump", {"space", "pad a"}).require();
    }

    Input& input() { return app.world().singleton<Input>(); }
    const PlayerInput<Pad>& player(int id) { return app.world().singleton<const PlayerInputs<Pad>>()[id]; }

    App app{{.threads = 1}};
    int away = -1;
};

TEST_F(Players, OneLocalPlayerHasEveryDevice) {
    input().feed("pad left x", 0.25F, 1);
    input().feed("space", 1);
    app.tick();
    EXPECT_TRUE(player(0).joined());
    EXPECT_EQ(player(0).input.way, 0.25F);
    EXPECT_TRUE(player(0).pressed(&Pad::jump));
    EXPECT_FALSE(player(1).present);
    app.tick();
    EXPECT_TRUE(player(0).input.jump);
    EXPECT_FALSE(player(0).pressed(&Pad::jump) || player(0).joined());
}

TEST_F(Players, EachGamepadIsAPlayerOfItsOwn) {
    ASSERT_TRUE(app.settings().set("players.local", "3"));
    input().feed("d", 1);
    input().feed("pad left x", 0.25F, 0);
    input().feed("pad left x", -0.5F, 1);
    input().feed("pad a", 1, 2);
    input().feed("pad a", 0, 2);
    app.tick();
    EXPECT_EQ(player(0).input.way, 1);
    EXPECT_EQ(player(1).input.way, 0.25F);
    EXPECT_EQ(player(2).input.way, -0.5F);
    EXPECT_TRUE(player(0).input.jump) << "the third gamepad goes round to the first player, and a tap counts";
    EXPECT_FALSE(player(1).input.jump || player(2).input.jump);
    EXPECT_FALSE(app.settings().set("players.local", "4"));
}

TEST_F(Players, OneWhoseSourceGivesNothingHasLeft) {
    input().feed("d", 1);
    app.tick();
    away = 0;
    app.tick();
    EXPECT_TRUE(player(0).left());
    EXPECT_EQ(player(0).input.way, 0);
    EXPECT_EQ(player(0).previous.way, 1);
    EXPECT_FALSE(player(-1).present || player(3).present);
}

TEST_F(Players, TheirSingletonIsNamedForItsInput) {
    const Result<const TypeRegistration*> found = TypeRegistry().find("PlayerInputs<Pad>");
    ASSERT_TRUE(found);
    EXPECT_TRUE((*found)->type == type_info<PlayerInputs<Pad>>);
}

TEST_F(Players, ARollbackIsNoEdit) {
    struct Watcher : AppObserver {
        Watcher(App& /*app*/, std::string& its_log) : log(its_log) {}
        void after_edit() override { log += "edit "; }
        void before_rollback() override { log += "before "; }
        void after_rollback() override { log += "after "; }
        std::string& log;
    };
    std::string log;
    app.observe<Watcher>(log);
    Snapshot snapshot;
    ASSERT_TRUE(snapshot.capture(app.world()));
    app.roll_back([&] { snapshot.restore(app.world()); });
    app.tick();
    EXPECT_EQ(log, "before after ");
}

}  // namespace
