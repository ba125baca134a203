#include <shoal/scene.hpp>

#include "support/checks.hpp"
#include "support/temp_folder.hpp"

namespace prefab_file_tests {
namespace {

using namespace shoal;

/// A format in which each letter is a node, a metre on from the last.
Result<PrefabFile> read_letters(const std::string& /*name*/, const std::string& path,
                                FunctionRef<Result<std::string>(const std::string&)> read) {
    const Result<std::string> text = read(path);
    if (!text) return text.error();
    PrefabFile file{.property_lists = {{{"Scale.y", "3"}}}, .notes = {"its capitals are left out"}};
    for (const char letter : *text) {
        PrefabFile::Node node{.name = {letter}, .place = {letter}, .properties = 0};
        node.add(Position{{file.nodes.size(), 0, 0}});
        node.add(Scale{vec3(2)});
        file.nodes.push_back(std::move(node));
    }
    file.finish = [](World& staging, Entity entity, std::size_t node) {
        staging.add(entity, Velocity{vec3(static_cast<float>(node))});
        return Status();
    };
    return file;
}

TEST(PrefabFiles, OfAFormatOfYourOwnAreReadOnceAndReloaded) {
    const support::Warnings warnings;
    const support::TempFolder folder;
    folder.write("row.Letters", "ab");
    App app({.threads = 1});
    World& world = app.world();
    const Scene scene = Scene::placing(folder.path("row.Letters"));
    EXPECT_ERROR(scene.add_to(app), "no plugin of this app reads such a file", "row.Letters");
    add_prefab_format(app, ".letters", read_letters);
    scene.add_to(app).require();
    EXPECT_EQ(support::Warnings::take(), "row.Letters: its capitals are left out\n");
    const Entity b = *world.singleton<Names>().find("row/b");
    EXPECT_TRUE(world.get<Scale>(b).value == vec3(2, 3, 2) && world.get<Velocity>(b).value == vec3(1));

    auto& watcher = app.observe<SceneWatcher>(scene, [](const Result<std::string>& outcome) { EXPECT_TRUE(outcome); });
    folder.write("row.Letters", "xyb");
    const Entity second = *place_prefab(app, scene.name(), {.name = "second"});
    EXPECT_TRUE(find_node(world, second, "a"));
    watcher.look();
    EXPECT_EQ(world.get<LocalToWorld>(b).value[3].x, 2);
    EXPECT_TRUE(find_node(world, *load_prefab(app, scene.name()), "x"));
}

TEST(PrefabFiles, AreHiddenByAPrefabOfTheirName) {
    App app({.threads = 1});
    add_prefab_format(app, ".letters", read_letters);
    Scene::parse("prefabs.'a.letters'.Scale = 5\nentities.a.prefab = 'a.letters'", "a.toml")->add_to(app).require();
    EXPECT_EQ(app.world().get<Scale>(*app.world().singleton<Names>().find("a")).value, vec3(5));
}

}  // namespace
}  // namespace prefab_file_tests
