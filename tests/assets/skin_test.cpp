#include "assets/models_fixture.hpp"

namespace {

using namespace models;

/// The share of a mesh's triangles whose front is on the side of their normals.
float share_facing_out(const Mesh& mesh) {
    float count = 0;
    for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
        const auto corner = [&](std::size_t which) { return mesh.vertices[mesh.indices[i + which]]; };
        const vec3 front = glm::cross(corner(1).position - corner(0).position, corner(2).position - corner(0).position);
        count += glm::dot(front, corner(0).normal) > 0 ? 3.0F : 0.0F;
    }
    return count / static_cast<float>(mesh.indices.size());
}

TEST_F(Models, WhatIsMirroredOnlyInAClipDoesNotTurnInsideOut) {
    ASSERT_EQ(share_facing_out(arm.mesh), 1);
    EXPECT_FALSE(arm.skin.changes_winding);
    // The clip scales the skin's first joint, the mirrored and flat-shaded flag, or the sign, from 1 to -1 in x.
    for (const int node : {1, 4, 5}) {
        const Model model =
            *with_numbers(18, {1, 1, 1, -1, 1, 1, -1, 1, 1}, {{"/animations/1/channels/0/target/node", node}});
        EXPECT_TRUE(model.skin.changes_winding);
        for (const float time : {0.3F, 0.7F})
            EXPECT_EQ(share_facing_out(model.pose(1, time)), 1) << node << " at " << time;
        expect_as_the_file_says(model, folder.path("모델/a.gltf"));
    }
    const Model hidden = *with_numbers(18, {1, 1, 1}, {{"/nodes/0/matrix/0", -1}, {"/nodes/5/scale", {0, 0, 0}}});
    EXPECT_EQ(share_facing_out(hidden.pose(1, 0.3F)), 1) << "it grows from nothing under a mirror";
}

TEST_F(Models, VerticesWithoutWeightsAndPrimitivesWithoutJointsLoadWithANote) {
    const Model weightless = *load_bytes(with({{"/meshes/0/primitives/0/attributes/WEIGHTS_0", 5}}));
    EXPECT_TRUE(support::mentions(weightless.notes.at(0), {"no weight on any joint"}));
    EXPECT_EQ(weightless.mesh.bounds(), arm.mesh.bounds());

    const Model jointless = *load_bytes(with({{"/nodes/5/skin", 0}}));
    EXPECT_TRUE(support::mentions(jointless.notes.at(0), {"has no joints"}));
    EXPECT_EQ(jointless.pose(0, 0.7F).bounds(), arm.pose(0, 0.7F).bounds());
}

TEST_F(Models, OnlyWhatCanMoveIsABoneAndOtherNamedNodesAreSockets) {
    const Model model =
        *load_bytes(with({{"/nodes/2/children", {6}}, {"/nodes/6", {{"name", "Tip"}, {"translation", {0, 1, 0}}}}}));
    std::vector<std::string> names;
    for (const Skeleton::Bone& bone : model.skeleton.bones) names.push_back(bone.name);
    EXPECT_EQ(names, (std::vector<std::string>{"shoulder", "sign", "elbow"}));
    const vec3 tip = model.skeleton.find_socket("tip")->matrix_in(model.skeleton_pose(0, 1))[3];
    EXPECT_LT(glm::distance(tip, vec3(0, 1.5F, 1)), 0.001F);
    EXPECT_ERROR(model.skeleton.find_bone("elbo"), "did you mean 'elbow'");

    const Model still = *load_bytes(with({{"/animations", json::array()}, {"/nodes/3/skin", nullptr}}));
    EXPECT_TRUE(!still.has_skin() && still.skeleton.bones.empty());
    EXPECT_EQ(still.skeleton.find_socket("sign")->offset[3], vec3(1, 0.5F, 0));
}

TEST_F(Models, TheMemoryOfClipsDoesNotGrowWithTheVertices) {
    json document = json::parse(text);
    const auto bytes_of_clips = [&] {
        json still = document;
        still["animations"].erase(0);
        return load_bytes(document.dump())->memory_bytes() - load_bytes(still.dump())->memory_bytes();
    };
    const std::size_t few = bytes_of_clips();
    for (int i = 0; i < 100; ++i)
        document["meshes"][0]["primitives"].push_back(json(document["meshes"][0]["primitives"][0]));
    EXPECT_EQ(bytes_of_clips(), few);
}

TEST_F(Models, TheBoundsOfAMorphingClipAreTight) {
    const Model flag = *load_bytes(with({{"/nodes/3/mesh", nullptr}, {"/nodes/5/mesh", nullptr}}));
    Bounds seen;
    for (const float time : flag.clips[1].times) seen = seen.merged(flag.pose(1, time).bounds());
    EXPECT_LT(glm::distance(flag.clips[1].bounds.sides(), seen.sides()), 0.01F);
}

TEST_F(Models, InstancesOfANodeAreAllInTheModel) {
    // The sign is at (1, 0.5, 0), and its instances at the flag's four corners from there.
    const json instancing = {{"attributes", {{"TRANSLATION", 8}}}};
    const Model model = *load_bytes(with({{"/nodes/5/extensions/EXT_mesh_gpu_instancing", instancing}}));
    EXPECT_EQ(model.parts.at(2).index_count, 4 * arm.parts[2].index_count);
    EXPECT_EQ(model.mesh.bounds().high.x, 3);
    EXPECT_EQ(model.skin.joints.size(), arm.skin.joints.size());
    EXPECT_ERROR(load_bytes(with(
                     {{"/nodes/5/extensions/EXT_mesh_gpu_instancing/attributes", {{"TRANSLATION", 8}, {"SCALE", 0}}}})),
                 "nodes[5]: its instances have 4 of one attribute and 6");
}

TEST_F(Models, MarkersComeFromAnAnimationsExtras) {
    const Model model =
        *load_bytes(with({{"/animations/0/extras/markers", {{"step", {1.5, 0.25}}, {"late", 9}, {"odd", "soon"}}}}));
    std::vector<std::pair<std::string, float>> markers;
    for (const Clip::Marker& marker : model.clips[0].markers) markers.emplace_back(marker.name, marker.time);
    EXPECT_EQ(markers, (decltype(markers){{"step", 0.25F}, {"step", 1.5F}, {"late", 2}}));
    EXPECT_TRUE(support::mentions(model.notes.at(0), {"markers"}));
}

TEST_F(Models, AWrongPropertyThatAModelCanDoWithoutCostsANote) {
    for (const auto& [pointer, value] : std::initializer_list<std::pair<const char*, json>>{
             {"/materials/0/emissiveFactor", {1, 1, 1, 1}},
             {"/materials/0/normalTexture", {{"index", 99}}},
             {"/materials/0/pbrMetallicRoughness/metallicFactor", "none"},
             {"/nodes/0/name", 7},
             {"/nodes/0/camera", 3},
             {"/cameras", 1}}) {
        const Result<Model> model = load_bytes(with({{pointer, value}}));
        ASSERT_TRUE(model) << pointer;
        EXPECT_EQ(model->mesh.vertices.size(), arm.mesh.vertices.size());
        EXPECT_EQ(model->notes.size(), arm.notes.size() + 1) << pointer;
    }
}

TEST_F(Models, AProgramMayAddVerticesOnceItHasDroppedTheClips) {
    Model edited = arm;
    edited.clips.clear();
    edited.mesh.add_triangle({0, 0, 0}, {1, 0, 0}, {0, 1, 0}, vec3(1));
    EXPECT_TRUE(edited.validate());
    EXPECT_FALSE(edited.has_skin());
}

TEST_F(Models, TheWholeMaterialIsKept) {
    const json transform = {{"KHR_texture_transform", {{"offset", {0.25, 0}}, {"scale", {2, 2}}}}};
    const Model model = *load_bytes(
        with({{"/materials/1/pbrMetallicRoughness/metallicFactor", 0.25},
              {"/materials/1/pbrMetallicRoughness/metallicRoughnessTexture", {{"index", 0}, {"texCoord", 1}}},
              {"/materials/1/normalTexture", {{"index", 0}, {"scale", 3}, {"extensions", transform}}},
              {"/materials/1/occlusionTexture", {{"index", 1}, {"strength", 0.5}}},
              {"/materials/1/emissiveFactor", {0, 0.5, 1}},
              {"/materials/1/extensions/KHR_materials_emissive_strength/emissiveStrength", 4},
              {"/textures/1/source", 1},
              {"/images/1/uri", "absent.png"},
              {"/nodes/5/scale", {-2, 1, 1}},
              {"/meshes/2/primitives/0/attributes/TANGENT", 9},
              {"/meshes/2/primitives/0/attributes/TEXCOORD_1", 13}}));
    const Material& sign = model.parts.at(2).material;
    EXPECT_TRUE(sign.metallic == 0.25F && sign.roughness == 1 && sign.emissive == vec3(0, 2, 4));
    EXPECT_TRUE(sign.normal_scale == 3 && sign.occlusion_strength == 0.5F && !sign.emissive_map.image);
    EXPECT_TRUE(sign.normal_map.uv_set == 0 && sign.metallic_roughness_map.uv_set == 1 && !sign.normal_map.smooth);
    EXPECT_EQ(sign.normal_map.uv_transform * vec3(1, 1, 1), vec2(2.25F, 2));
    ASSERT_EQ(model.images.size(), 1U);
    EXPECT_EQ(parse_texture(model.images[0])->pixels, model.textures[0].pixels);
    EXPECT_FALSE(sign.occlusion_map.image);
    EXPECT_TRUE(support::mentions(model.notes.at(0), {"a map is left out", "absent.png"}));

    // Its tangent is (1, 0, 0, 1) in the file, and its node mirrors.
    const MapVertex& first = model.map_vertices.at(model.mesh.indices[model.parts[2].first_index]);
    EXPECT_EQ(first.tangent, vec4(-1, 0, 0, -1));
    EXPECT_EQ(first.uvs[0], vec2(0, 1));
    EXPECT_TRUE(loaders::use(model));
}

}  // namespace
