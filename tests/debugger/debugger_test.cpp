#include <shoal/debugger.hpp>
#include <shoal/hexworld.hpp>
#include <shoal/net.hpp>
#include <shoal/pool.hpp>
#include <shoal/scene.hpp>

#include <imgui_internal.h>

#include <thread>

#include "debugger/entity_list.hpp"
#include "debugger/panels.hpp"
#include "debugger/picking.hpp"
#include "debugger/profile.hpp"
#include "debugger/widgets.hpp"
#include "scene/ties.hpp"
#include "support/checks.hpp"

namespace {

using namespace shoal;
using detail::EntityList;
using detail::Profile;

std::vector<Entity> listed(const World& world, std::string_view components, std::string_view name = "") {
    const EntityList list(world, components, name);
    std::vector<Entity> entities;
    for (std::size_t row = 0; row < list.size(); ++row) entities.push_back(list[row]);
    return entities;
}

TEST(EntityList, AgreesWithAWalkOverTheWorld) {
    App app({.threads = 1});
    game::build(app, 1);
    game::run(app, 60);
    World& world = app.world();
    std::vector<Entity> expected;
    world.each_entity([&](Entity entity) {
        if (world.has<game::Cargo>(entity) && !world.has<game::Hungry>(entity)) expected.push_back(entity);
    });
    ASSERT_GT(expected.size(), 10U);
    EXPECT_EQ(listed(world, "cargo,  -HUNG -parked"), expected);
    EXPECT_EQ(listed(world, "").size(), world.entity_count());

    const Entity chosen = expected[5];
    world.set_singleton(Names()).set(chosen, "Big 魚");
    for (const std::string& name :
         {std::string("g 魚"), std::to_string(chosen.index), detail::concat({chosen.index, ":", chosen.generation})}) {
        EXPECT_EQ(listed(world, "", name), std::vector{chosen}) << name;
        EXPECT_TRUE(listed(world, "-cargo", name).empty());
    }
    EXPECT_TRUE(listed(world, "", "4000000000").empty());
}

TEST(Picking, TakesTheNearestAndThenTheForemost) {
    World world;
    const mat4 camera = Camera{.yaw = 0, .pitch = 0}.world_to_clip(2);
    const auto at = [&](vec3 place) { return world.spawn(LocalToWorld::from(place)); };
    at({0, 0, 0});
    const Entity front = at({0.01F, 0, 2});
    at({0, 0, 20});
    const Entity high = at({0, 1, 0});
    const vec2 size(800, 400);
    EXPECT_EQ(detail::pick_entity(world, {size, camera}, {400, 200}), front);
    EXPECT_EQ(detail::pick_entity(world, {size, camera}, {410, 155}), high);
    EXPECT_EQ(detail::pick_entity(world, {size, camera}, {100, 200}), Entity{});
}

TEST(Profile, ASpikeIsTracedToItsSystemOrItsBackgroundJob) {
    App app({.threads = 1});
    JobSystem& jobs = app.world().jobs();

    const auto stall = [] { std::this_thread::sleep_for(std::chrono::milliseconds(150)); };
    app.add_system("steady", [] { std::this_thread::sleep_for(std::chrono::microseconds(200)); });
    app.add_system("hiccup", [&](const Time& time) {
        if (time.tick == 3) stall();
    });
    Profile profile(jobs.timeline());
    profile.set_tracing(true);
    profile.end_frame(Timeline::now(), 0, true);
    for (std::uint64_t tick = 0; tick < 8; ++tick) {
        app.tick();
        JobHandle job;
        if (tick == 6) {
            const Activity activity(jobs.timeline(), "load");
            job = jobs.schedule_background(stall);
        }
        jobs.wait(job);
        profile.end_frame(Timeline::now(), tick, true);
    }
    const auto culprit = [&](std::size_t frame) {
        const Profile::Cost cost = profile.costs_of(profile.frames().at(frame)).at(0);
        EXPECT_GE(cost.ms, 150);
        return detail::concat({Span::name_of(cost.kind), " ", cost.name});
    };
    EXPECT_EQ(culprit(3), "system hiccup");
    EXPECT_EQ(culprit(6), "background job load");
    EXPECT_EQ(profile.spans_of(profile.frames().at(0)).at(0).name, "tick");
}

/// All the text of a panel, drawn with no window and with every tree open.
std::string text_of(FunctionRef<void()> panel) {
    ImGui::CreateContext();
    detail::ShownCharacters characters;
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.UserData = &characters;
    io.DisplaySize = {1000, 4000};
    io.Fonts->Build();
    std::string text;
    for (int frame = 0; frame < 2; ++frame) {
        ImGui::NewFrame();
        ImGui::SetNextWindowSize(io.DisplaySize);
        ImGui::Begin("panel");
        ImGui::LogToBuffer(10);
        panel();
        text = ImGui::GetCurrentContext()->LogBuffer.c_str();
        ImGui::LogFinish();
        ImGui::End();
        ImGui::Render();
    }
    ImGui::DestroyContext();
    return text;
}

TEST(Panels, ShowAWorldAndChangeNothing) {
    App app({.threads = 1});
    game::build(app, 2);
    app.add_system("100%s ##odd", [] {});
    detail::DebugTarget target{{"main", &app.world(), &app}, &app.observe<Rewinder>()};
    World& world = app.world();
    const std::uint64_t hash = game::run(app, 30);
    detail::Inspector inspector;

    EXPECT_TRUE(support::mentions(text_of([&] { detail::SystemsView().draw(target); }),
                                  {"pool.tend", "starve", "100%s ##odd"}));
    EXPECT_TRUE(support::mentions(text_of([&] { detail::draw_memory(target); }), {"Cargo Health", "KiB"}));
    EXPECT_TRUE(
        support::mentions(text_of([&] { detail::draw_settings(target); }), {"game.pace", "60 (set at the start)"}));
    EXPECT_TRUE(support::mentions(text_of([&] { inspector.draw_singletons(target); }), {"Tally", "changes_seen"}));
    EXPECT_TRUE(support::mentions(text_of([&] { detail::draw_time_controls(target); }), {"tick 30", "0.5 s"}));
    std::string all;
    for (const Entity entity : listed(world, "-cargo")) {
        target.selected = entity;
        all += text_of([&] { detail::EntitiesView().draw(target, inspector); });
    }
    EXPECT_TRUE(support::mentions(all, {"reclaim_oldest", "日記", "go to", "shared", "cleanup"}));
    EXPECT_EQ(world.state_hash(), hash);
}

TEST(Panels, ShowAndFilterBySparseComponentsAndPairs) {
    World world;
    const Entity hero = world.spawn(game::Hungry{}, game::Ablaze{451});
    const Entity sword = world.spawn(game::Hungry{});
    world.relate(hero, game::Carries{77}, sword);
    EXPECT_EQ(listed(world, "ablaze hung"), std::vector{hero});
    EXPECT_EQ(listed(world, "-carries"), std::vector{sword});
    EXPECT_TRUE(listed(world, "carries", "1").empty());

    detail::DebugTarget target{{"main", &world, nullptr}};
    detail::Inspector inspector;
    const auto shown = [&](Entity entity) {
        target.selected = entity;
        return text_of([&] { detail::EntitiesView().draw(target, inspector); });
    };
    EXPECT_TRUE(
        support::mentions(shown(hero), {"Ablaze Carries Hungry", "sparse", "451", "relation", "target 1", "77"}));
    EXPECT_TRUE(support::mentions(shown(sword), {"relation", "source 0"}));
}

void add_window(App& app) {
    app.add_plugin(RenderPlugin{*Window::open({.width = 900, .height = 400, .offscreen = true})});
}

TEST(Extensions, EachLinkedFeatureAddsItsPanelsForTheWorldsThatHaveIt) {
    App app({.threads = 1});
    add_window(app);
    app.add_plugin(DebuggerPlugin{});
    const DebuggerExtensions& added = DebuggerExtensions::of(app);
    EXPECT_EQ(added.overlays.size(), 1U);

    App other({.threads = 1});
    game::build(other, 2);
    game::run(other, 30);
    InspectedWorld inspected{"other", &other.world(), &other};
    const auto shown = [&] {
        std::string all;
        for (const DebuggerTab& tab : added.tabs) {
            if (!tab.applies_to || tab.applies_to(other.world()))
                all += tab.name + text_of([&] { tab.draw(inspected); });
        }
        return all;
    };
    EXPECT_TRUE(shown().starts_with("Memory"));
    EXPECT_TRUE(support::mentions(shown(), {"reused"}));
    EXPECT_FALSE(added.online_tests.at(0)(other.world()));

    other.world().set_singleton(NetStats());
    other.world().set_singleton(Peers());
    other.world().set_singleton(*HexWorld::open(other.world().jobs()));
    EXPECT_TRUE(support::mentions(shown(), {"Round trip", "chunks in memory"}));
    EXPECT_TRUE(added.online_tests.at(0)(other.world()));
}

TEST(Extensions, AreDrawnOnlyWhileTheDebuggerIsOpenAndTheirTabIsInFront) {
    App app({.threads = 1});
    add_window(app);
    std::map<std::string, int> calls;
    const auto counted = [&](const char* name) { return [&calls, name](auto&&...) { ++calls[name]; }; };
    DebuggerExtensions::of(app).tabs = {
        {"Entities", counted("in front")},
        {"Mine", counted("behind")},
        {"Entities", counted("not for this world"), [](const World&) { return false; }}};
    app.add_plugin(DebuggerPlugin{});
    DebuggerExtensions::of(app).overlays.emplace_back(counted("overlay"));
    app.frame(0);
    EXPECT_TRUE(calls.empty());
    app.world().singleton<Debugger>().open = true;
    for (int frame = 0; frame < 3; ++frame) app.frame(0);
    EXPECT_EQ(calls.size(), 2U);
    EXPECT_GE(calls["in front"], 2);
    EXPECT_GE(calls["overlay"], 3);
}

TEST(Debugger, ItsPanelsCoverPartOfThePictureOnlyWhileItIsOpen) {
    World other;
    App app({.threads = 1});
    EXPECT_CHECK(App({.threads = 1}).add_plugin(DebuggerPlugin{}), "add the RenderPlugin first");
    app.add_plugin(RenderPlugin{*Window::open({.width = 320, .height = 200, .offscreen = true})});
    app.schedule().set_enabled("render.frame_time", false);
    const auto picture = [&] {
        for (int frame = 0; frame < 3; ++frame) app.frame(0);
        return app.world().singleton<Window>().capture().pixels;
    };
    const std::vector<std::uint8_t> plain = picture();
    app.add_plugin(DebuggerPlugin{.other_worlds = {{"other", &other}}});
    EXPECT_TRUE(picture() == plain);
    app.world().singleton<Debugger>().open = true;
    EXPECT_FALSE(picture() == plain);
    app.world().singleton<Debugger>().open = false;
    EXPECT_TRUE(picture() == plain);

    // A tick's lines last until the next tick, however many frames come between.
    app.add_system("draw", [](const DebugDraw& debug, const Time& time) {
        if (time.tick == 0) debug.box(vec3(-1), vec3(1));
    });
    app.tick();
    EXPECT_FALSE(picture() == plain);
    app.tick();
    EXPECT_TRUE(picture() == plain);
}

}  // namespace
