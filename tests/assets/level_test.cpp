#include <shoal/assets/level_file.hpp>

#include "assets/loaders.hpp"
#include "support/checks.hpp"
#include "support/gltf_level.hpp"

namespace level_file_tests {
namespace {

using namespace shoal;
using support::GltfLevel;

LevelFile parsed(const GltfLevel& level) { return *parse_level(level.text(), "a.gltf"); }

TEST(LevelFiles, KeepTheirTreeAndShareRepeatedMeshes) {
    const LevelFile level = parsed({R"({"name": "Leaf", "mesh": 0, "translation": [1, 2, 3], "scale": [-1, 1, 1]},
        {"name": "Top", "children": [0, 2], "extras": {"Body.mass": 2, "a": {"b": [null]}}},
        {"mesh": 0, "matrix": [2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 5, 0, 0, 1]})"});
    ASSERT_EQ(level.nodes.size(), 3U);
    ASSERT_EQ(level.models.size(), 1U);
    EXPECT_EQ(level.models[0].name, "Box");
    EXPECT_EQ(level.models[0].model.mesh.bounds().high, vec3(0.5F));
    EXPECT_TRUE(level.nodes[0].name == "Top" && !level.nodes[0].parent && !level.nodes[0].model);
    EXPECT_TRUE(level.nodes[1].parent == 0U && level.nodes[1].model == 0U && level.nodes[2].model == 0U);
    EXPECT_EQ(level.nodes[1].transform.translation, vec3(1, 2, 3));
    EXPECT_EQ(level.nodes[2].transform.scale, vec3(2));
    ASSERT_EQ(level.nodes[0].extras.size(), 2U);
    EXPECT_TRUE(level.nodes[0].extras[0].key == "Body.mass" && level.nodes[0].extras[1].json == R"({"b":[null]})");
    EXPECT_TRUE(level.notes.empty());

    // The entity's scale mirrors the mesh, so the mesh itself must still be wound outwards.
    const Mesh& mesh = level.models[0].model.mesh;
    const auto corner = [&](std::size_t i) { return mesh.vertices[mesh.indices[i]].position; };
    EXPECT_GT(glm::dot(glm::cross(corner(1) - corner(0), corner(2) - corner(0)), corner(0)), 0);
}

TEST(LevelFiles, MakeAChildOfEachInstance) {
    const LevelFile level = parsed({std::string(R"({"name": "Row", "mesh": 0, )") + GltfLevel::instanced + "}"});
    ASSERT_EQ(level.nodes.size(), 4U);
    EXPECT_FALSE(level.nodes[0].model || level.nodes[0].is_instance);
    for (std::size_t i = 1; i < 4; ++i) {
        EXPECT_TRUE(level.nodes[i].is_instance && level.nodes[i].parent == 0U && level.nodes[i].model == 0U);
        EXPECT_EQ(level.nodes[i].transform.translation.x, static_cast<float>(2 * (i - 1)));
    }
}

TEST(LevelFiles, NameTheirModelsWhateverTheOrderOfOtherNodes) {
    const auto names = [](const GltfLevel& level) {
        std::string all;
        for (const LevelFile::NamedModel& each : parsed(level).models) all += each.name + ";";
        return all;
    };
    EXPECT_EQ(names({.nodes = R"({"mesh": 1}, {"mesh": 0})", .box_name = "Floor"}), "Floor;Floor#2;");
    EXPECT_EQ(names({.nodes = R"({"name": "Crate", "mesh": 0})", .box_name = ""}), "Crate;");
    EXPECT_EQ(names({.nodes = R"({"mesh": 0})", .box_name = ""}), "mesh 0;");
    EXPECT_EQ(names({.nodes = R"({"mesh": 0})", .box_name = "a\\nb"}), "a_b;");
}

TEST(LevelFiles, HaveAModelWithItsOwnClipsForEachSkeletonAndAnimatedNode) {
    const LevelFile level = *load_level(SAMPLES "arm.gltf");
    std::string found;
    std::size_t corners = 0;
    for (const LevelFile::Node& node : level.nodes) {
        if (!node.model) continue;
        const auto& [name, model] = level.models[*node.model];
        EXPECT_EQ(name, node.name);
        found += name;
        for (const Clip& clip : model.clips) found += " " + clip.name;
        found += ";";
        corners += model.mesh.indices.size();
    }
    EXPECT_EQ(found, "shoulder Wave;flag Blink;sign Wave Blink;");
    EXPECT_EQ(corners, load_model(SAMPLES "arm.gltf")->mesh.indices.size());
}

TEST(LevelFiles, NoteWhatTheyLeaveOutAndNameWhatIsWrong) {
    const auto notes = [](const std::string& text) {
        std::string all;
        for (const std::string& note : (*parse_level(text, "a.gltf")).notes) all += note + "\n";
        return all;
    };
    EXPECT_TRUE(support::mentions(
        notes(GltfLevel{R"({"matrix": [1, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]})"}.text()), {"shear"}));
    EXPECT_TRUE(
        support::mentions(notes(GltfLevel{"{}", R"("scenes": [{"nodes": [0]}, {}],)"}.text()), {"one of its scenes"}));
    EXPECT_TRUE(
        support::mentions(notes(GltfLevel{.nodes = "{}", .box_name = R"(Box", "extras": {"Body": 1}, "x": ")"}.text()),
                          {"extras of its meshes"}));

    EXPECT_TRUE(
        support::mentions(notes(GltfLevel{"{}, {}", R"("scenes": [{"nodes": [0]}],)"}.text()), {"in no scene"}));

    const auto parse = [](const GltfLevel& level) { return parse_level(level.text(), "a.gltf"); };
    EXPECT_ERROR(parse({R"({"extensions": {"KHR_lights_punctual": {"light": 0}}})"}), "a.gltf", "nodes[0]", "light");
    EXPECT_ERROR(parse({R"({"children": [1]}, {"children": [0]})"}), "circle");
    EXPECT_ERROR(parse({R"({"camera": 0})", R"("cameras": [{"type": "perspective"}],)"}), "nodes[0]", "yfov");
    EXPECT_ERROR(parse_level(GltfLevel{R"({"mesh": 0})"}.text("a.bin"), "a.gltf"), "a.bin", "another file");
    EXPECT_ERROR(parse_level(GltfLevel{R"({"mesh": 0})"}.text(), "a.gltf", {.max_bytes = 3000}), "limit");
}

TEST(LevelFiles, ReadAllTheirBytesThroughTheCallersFunction) {
    const GltfLevel level{R"({"mesh": 0})"};
    std::string asked;
    EXPECT_TRUE(load_level("pack/a.gltf", [&](const std::string& path) -> Result<std::string> {
        asked += path + ";";
        return path.ends_with(".bin") ? level.buffer() : level.text("my%20data.bin");
    }));
    EXPECT_EQ(asked, "pack/a.gltf;pack/my data.bin;");
}

TEST(LevelFiles, SurviveAWrongByteAnywhere) {
    const std::string text =
        GltfLevel{std::string(R"({"mesh": 0, "camera": 1, "children": [1], )") + GltfLevel::instanced +
                      R"(}, {"mesh": 1, "extensions": {"KHR_lights_punctual": {"light": 1}}})",
                  GltfLevel::lights_and_cameras}
            .text();
    EXPECT_TRUE(loaders::gltf(text));
    int taken = 0;
    for (std::size_t at = 0; at < text.find("base64"); ++at) {
        if (text[at] < '0' || text[at] > '9') continue;
        std::string changed = text;
        changed[at] = text[at] == '0' ? '1' : '0';
        taken += loaders::gltf(changed) ? 1 : 0;
    }
    EXPECT_GT(taken, 20);
}

}  // namespace
}  // namespace level_file_tests
