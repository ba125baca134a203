#include <shoal/assets/level_file.hpp>
#include <shoal/core/input_file.hpp>

#include <nlohmann/json.hpp>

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

/// The sample arm as a level, after a change.
LevelFile arm_with(FunctionRef<void(nlohmann::json&)> change) {
    nlohmann::json document = nlohmann::json::parse(*read_file(SAMPLES "arm.gltf", 1 << 20));
    change(document);
    return *parse_level(document.dump(), "arm.gltf");
}

mat4x3 to_world(const LevelFile& level, std::uint32_t node) {
    const auto& [parent, own] = std::pair(level.nodes[node].parent, level.nodes[node].transform.matrix());
    return parent ? math::compose(to_world(level, *parent), own) : own;
}

TEST(LevelFiles, KeepASkeletonsEntityUprightAndItsSceneryApart) {
    const auto tilt = [](nlohmann::json& document) {
        nlohmann::json& top = document["nodes"][document["skins"][0]["joints"][0].get<int>()];
        top["rotation"] = {0.5, 0.5, -0.5, 0.5};
        top["scale"] = {0.01, 0.01, 0.01};
    };
    const LevelFile level = arm_with(tilt);
    nlohmann::json document = nlohmann::json::parse(*read_file(SAMPLES "arm.gltf", 1 << 20));
    tilt(document);
    const Model whole = *parse_model(document.dump(), "arm.gltf");
    int skeletons = 0;
    for (std::uint32_t index = 0; index < level.nodes.size(); ++index) {
        const LevelFile::Node& node = level.nodes[index];
        if (!node.model || level.models[*node.model].model.skeleton.bones.size() < 2) continue;
        ++skeletons;
        EXPECT_EQ(node.transform.scale, vec3(1));
        EXPECT_NEAR((node.transform.rotation * vec3(0, 1, 0)).y, 1, 1e-6);
        for (const Vertex& vertex : level.models[*node.model].model.mesh.vertices) {
            const vec3 placed = to_world(level, index) * vec4(vertex.position, 1);
            const auto is_there = [&](const Vertex& other) { return glm::distance(other.position, placed) < 1e-4F; };
            EXPECT_TRUE(std::ranges::any_of(whole.mesh.vertices, is_there));
        }
    }
    EXPECT_EQ(skeletons, 1);
}

TEST(LevelFiles, KeepThePiecesOfAnAnimationInStep) {
    const Model whole = *load_model(SAMPLES "arm.gltf");
    for (const LevelFile::NamedModel& each : arm_with([](nlohmann::json&) {}).models) {
        for (const Clip& clip : each.model.clips)
            EXPECT_EQ(clip.duration(), whole.clips[*whole.find_clip(clip.name)].duration()) << each.name;
    }
}

TEST(LevelFiles, GiveACollisionMeshUnderAnAnimatedNodeAModelThatIsNotDrawn) {
    const auto vertices = [](const LevelFile& level) {
        std::size_t count = 0;
        for (const LevelFile::Node& node : level.nodes)
            count += node.model && node.is_drawn ? level.models[*node.model].model.mesh.vertices.size() : 0;
        return count;
    };
    const LevelFile level = arm_with([](nlohmann::json& document) {
        const int joint = document["skins"][0]["joints"][0];
        document["nodes"][joint]["children"].push_back(document["nodes"].size());
        document["nodes"].push_back({{"name", "Proxy"}, {"mesh", 2}, {"extras", {{"without", "Look"}}}});
    });
    const auto proxy = std::ranges::find(level.nodes, "Proxy", &LevelFile::Node::name);
    ASSERT_NE(proxy, level.nodes.end());
    EXPECT_TRUE(proxy->model && !proxy->is_drawn);
    EXPECT_EQ(vertices(level), vertices(arm_with([](nlohmann::json&) {})));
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
