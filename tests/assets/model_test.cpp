#include <sys/stat.h>
#include <turbojpeg.h>

#include "assets/models_fixture.hpp"

namespace {

using namespace models;

TEST(PublicModels, BakeToWhatTheirFilesSay) {
#ifdef __SANITIZE_THREAD__
    GTEST_SKIP() << "this takes a minute under ThreadSanitizer, and starts no thread";
#endif
    if (!std::filesystem::is_directory(PUBLIC_MODELS)) GTEST_SKIP() << "there is no folder " PUBLIC_MODELS;
    int loaded = 0;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(PUBLIC_MODELS)) {
        const std::string path = entry.path();
        if (!path.ends_with(".gltf") && !path.ends_with(".glb")) continue;
        const Result<Model> model = load_model(path);
        ASSERT_TRUE(model) << model.error().message;
        if (entry.path().parent_path().filename() == "glTF-Draco") {
            // Draco has reordered and rounded the vertices, so the poses are compared by their boxes.
            const Model whole =
                *load_model((entry.path().parent_path() / "../glTF" / entry.path().filename()).string());
            const Bounds a = model->pose(0, 0.6F).bounds(), b = whole.pose(0, 0.6F).bounds();
            EXPECT_LT(glm::distance(a.low, b.low) + glm::distance(a.high, b.high), 0.005F * b.size()) << path;
            EXPECT_EQ(model->mesh.indices.size(), whole.mesh.indices.size());
        } else {
            expect_as_the_file_says(*model, path);
        }
        ++loaded;
    }
    EXPECT_GE(loaded, 11);
}

std::string grey_jpeg(int width) {
    const std::vector<unsigned char> pixels(std::size_t{3} * width, 100);
    std::string bytes(tjBufSize(width, 1, TJSAMP_444), '\0');
    auto* first = reinterpret_cast<unsigned char*>(bytes.data());
    unsigned long size = bytes.size();
    const std::unique_ptr<void, int (*)(void*)> encoder(tjInitCompress(), tjDestroy);
    EXPECT_EQ(tjCompress2(encoder.get(), pixels.data(), width, 0, 1, TJPF_RGB, &first, &size, TJSAMP_444, 100,
                          TJFLAG_NOREALLOC),
              0);
    return bytes.substr(0, size);
}

TEST_F(Models, TheSampleBakesToWhatItsFileSays) {
    expect_as_the_file_says(arm, SAMPLES "arm.gltf");
    EXPECT_EQ(arm.mesh.bounds().high.x, 2) << "the skinned mesh's own node is at 50";
    // The keys are q and -q apart from a quarter turn, which must not go the long way round.
    const Mesh halfway = arm.pose(*arm.find_clip("wave"), 0.5F);
    EXPECT_LT(glm::distance(halfway.vertices.back().position, vec3(0.25F, 1.5F + std::sqrt(0.5F), std::sqrt(0.5F))),
              0.004F);
    EXPECT_EQ(arm.clips[1].times, (std::vector<float>{0, 0.25F, 0.5F, 0.5F, 1, 1}));
    EXPECT_ERROR(arm.find_clip("Blonk"), "did you mean 'Blink'");
    EXPECT_CHECK(arm.pose(2, 0), "2 clips");
}

TEST_F(Models, MoreToleranceNeedsFewerFrames) {
    const Model rough = *load_bytes(text, {.tolerance = 0.02F});
    EXPECT_LT(2 * rough.clips[0].times.size(), arm.clips[0].times.size());
    EXPECT_TRUE(rough.clips[0].error > arm.clips[0].error && rough.clips[0].error <= 0.02F * 4);
    EXPECT_CHECK(static_cast<void>(load_bytes(text, {.tolerance = 0})), "tolerance");
}

TEST_F(Models, MaterialsAndTexturesAreRead) {
    ASSERT_EQ(arm.parts.size(), 3U);
    const auto first_vertex = [&](const Model& model, std::size_t part) {
        return model.mesh.vertices[model.mesh.indices[model.parts[part].first_index]];
    };
    EXPECT_EQ(first_vertex(arm, 0).color, vec3(1, 0, 0));
    const auto grey = std::ranges::min(arm.mesh.vertices, {}, &Vertex::alpha);
    EXPECT_LT(glm::distance(vec2(grey.color.x, grey.alpha), vec2(0.5F, 0.2F)), 0.003F);

    const Material& skin = arm.parts[1].material;
    EXPECT_LT(glm::distance(skin.color, vec4(1, 0.5F, 0, 0.5F)), 0.001F);
    EXPECT_TRUE(skin.alpha == Material::Alpha::blend && skin.two_sided && skin.lit && !skin.texture);
    const Material& sign = arm.parts[2].material;
    EXPECT_TRUE(sign.alpha == Material::Alpha::cutout && sign.cutoff == 0.25F && !sign.two_sided && !sign.lit &&
                sign.texture == 0U);
    const Texture& texture = arm.textures.at(0);
    EXPECT_EQ(texture.pixels,
              (std::vector<std::uint8_t>{255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 255, 255, 255, 255}));
    EXPECT_TRUE(sign.wrap_u == Material::Wrap::mirror && sign.wrap_v == Material::Wrap::clamp && !sign.smooth);

    // Its own coordinates are (0, 1). A quarter turn anticlockwise takes down to right.
    EXPECT_EQ(first_vertex(arm, 2).uv, vec2(0.5F, 3));
    const Model turned = *load_bytes(with(
        {{"/materials/1/pbrMetallicRoughness/baseColorTexture/extensions/KHR_texture_transform/rotation", 1.5707963}}));
    EXPECT_LT(glm::distance(first_vertex(turned, 2).uv, vec2(3.5F, 0)), 1e-5F);
}

TEST_F(Models, TheUsualWaysOfWritingAFileGiveOneModel) {
    EXPECT_TRUE(is_the_arm(load_bytes("\xEF\xBB\xBF" + text + "\r\n")));
    EXPECT_TRUE(is_the_arm(load_bytes(as_glb())));
    EXPECT_TRUE(is_the_arm(load_bytes(as_glb(std::string("\4\0\0\0MINEdata", 12)))));
    EXPECT_TRUE(is_the_arm(load_bytes(
        with({{"/accessors/0/count", 6.0}, {"/nodes/3/mesh", 0.0}, {"/scene", nullptr}, {"/asset/version", "2.1"}}))));
    EXPECT_TRUE(is_the_arm(load_bytes(with({{"/nodes/0/extras", json::parse("[[[{}]]]")},
                                            {"/extensionsRequired/0", "KHR_lights_punctual"},
                                            {"/images/1/uri", "unused.png"}}))));
    EXPECT_TRUE(is_the_arm(load_bytes(
        with({{"/animations/0/channels/2", json::parse(R"({"sampler": 0, "target": {"path": "pointer"}})")}}))));

    folder.write("모델/a+b 100%.bin", data_of("buffers") + "spare");
    folder.write("絵/c.png", data_of("images"));
    EXPECT_TRUE(is_the_arm(
        load_bytes(with({{"/buffers/0/uri", "a+b%20100%25.bin"}, {"/images/0/uri", "../%E7%B5%B5/c.png"}}))));
    EXPECT_TRUE(
        is_the_arm(load_bytes(with({{"/buffers/0/uri", "./a+b 100%.bin"}, {"/images/0/uri", "..\\絵\\c.png"}}))));
}

TEST_F(Models, WhatExportersWriteIsUnderstood) {
    json older = json::parse(text)["materials"][1]["pbrMetallicRoughness"]["baseColorTexture"];
    older["texCoord"] = -1;
    const Model glossy = *load_bytes(with({{"/materials/1/pbrMetallicRoughness", nullptr},
                                           {"/materials/1/extensions/KHR_materials_pbrSpecularGlossiness",
                                            {{"diffuseTexture", older}, {"glossinessFactor", 0.75}}}}));
    const Material& sign = glossy.parts.at(2).material;
    EXPECT_TRUE(sign.texture == 0U && sign.metallic == 0 && sign.roughness == 0.25F && glossy.notes.size() == 1);
    EXPECT_TRUE(is_the_arm(load_bytes(with({{"/materials/1/normalTexture/index", -1}}))));
    folder.write("모델/a.jpg", grey_jpeg(1));
    EXPECT_EQ(load_bytes(with({{"/images/0/uri", "a.jpg"}}))->textures.at(0).pixels,
              (std::vector<std::uint8_t>{100, 100, 100, 255}));

    const Result<Model> early = with_numbers(17, {-0.25F, 0, 0.5F});
    EXPECT_EQ(early->clips[1].times, (std::vector<float>{0, 0.25F, 0.25F, 0.75F, 0.75F}));
    expect_as_the_file_says(*load_bytes(with({{"/nodes/0/matrix/0", -1}})), folder.path("모델/a.gltf"));
}

TEST_F(Models, AJpegIsRefusedOnlyIfPixelsAreMissing) {
    const auto load = [&](const std::string& jpeg) {
        folder.write("a.jpg", jpeg);
        return load_texture(folder.path("a.jpg"));
    };
    const std::string plain = grey_jpeg(64);
    std::string newer = plain;
    newer[plain.find("JFIF") + 5] = 2;
    const std::string padded_header = std::string(plain).insert(plain.find("\xFF\xDB"), 3, '\0');
    const std::string padded_end = std::string(plain).insert(plain.size() - 2, 40, '\0');
    for (const std::string& jpeg : {newer, padded_header, padded_end, plain + "trailer"})
        EXPECT_EQ(load(jpeg)->pixels, load(plain)->pixels);
    EXPECT_ERROR(load(plain.substr(0, plain.size() - 5)), "a.jpg", "damaged or cut short");
    EXPECT_ERROR(load(plain.substr(0, 30)), "a.jpg", "damaged or cut short");
}

TEST_F(Models, AChannelWithNoNodeIsPassedOver) {
    json file = json::parse(text);
    file["animations"][0]["channels"].push_back({{"sampler", 0}, {"target", {{"path", "rotation"}}}});
    EXPECT_EQ(load_bytes(file.dump())->clips[0].times, arm.clips[0].times);
}

TEST_F(Models, WhatGrowsFromNothingKeepsItsNormals) {
    const Model model = *with_numbers(18, {0, 0, 0}, {{"/animations/1/samplers/0/interpolation", "LINEAR"}});
    const std::uint32_t on_the_sign = model.mesh.indices.back();
    EXPECT_EQ(model.pose(1, 0.3F).vertices[on_the_sign].normal, vec3(0, 0, 1));
}

TEST_F(Models, NoFramesAreSpentOnRounding) {
    EXPECT_LE(load_bytes(with({{"/nodes/0/matrix/12", 1e6}}))->clips[0].times.size(), arm.clips[0].times.size());
    const Model tiny = *load_bytes(with({{"/scenes/0/nodes", {0}},
                                         {"/nodes/0/children", {5}},
                                         {"/nodes/5/scale", {1e-5, 1e-5, 1e-5}},
                                         {"/animations/0/channels/0/target/node", 5},
                                         {"/animations/0/channels/1/sampler", 2},
                                         {"/animations/0/channels/1/target/path", "scale"},
                                         {"/animations/0/samplers/2", {{"input", 14}, {"output", 18}}}}));
    EXPECT_LT(tiny.clips[0].times.size(), 100U);
}

TEST_F(Models, WhatIsLeftOutIsNotedAndEachClipHasANameOfItsOwn) {
    const Model model = *load_bytes(with({{"/meshes/2/primitives/0/mode", 1},
                                          {"/animations/0/name", "Clip 1"},
                                          {"/animations/1/name", nullptr},
                                          {"/extensionsUsed/0", "EXT_other"},
                                          {"/meshes/0/primitives/0/material", 1}}));
    EXPECT_EQ(model.notes,
              (std::vector<std::string>{"its extension EXT_other is not read", "its points and lines are left out",
                                        "a primitive has a texture but no coordinates for it"}));
    EXPECT_EQ(model.parts.size(), 2U);
    EXPECT_EQ(model.clips[1].name, "clip 1 1");
}

TEST_F(Models, AMistakeIsRefusedByItsPlace) {
    const std::tuple<const char*, json, const char*> mistakes[] = {
        {"/asset/version", "1.0", "it needs glTF 1.0"},
        {"/asset", nullptr, "asset is missing"},
        {"/extensionsRequired/0", "KHR_texture_basisu", "needs the extension KHR_texture_basisu"},
        {"/nodes/3/mesh", 3, "nodes[3].mesh is 3, but the list 'meshes' has 3 items"},
        {"/nodes/3/mesh", 4294967296, "nodes[3].mesh must be a whole number"},
        {"/nodes/3/translation", {1, 2}, "nodes[3].translation must be a list of 3, not a list of 2"},
        {"/nodes/5/scale", {1e30, 1, 1}, "from the origin"},
        {"/nodes/2/children", {4}, "nodes[4] is a child of both nodes[0] and nodes[2]"},
        {"/nodes/2/children", {0}, "go round in a circle"},
        {"/nodes/4/weights", {1, 2}, "nodes[4]: it has 2 weights for 1 morph targets"},
        {"/scenes/0/nodes", {1}, "lists nodes[1], which has a parent"},
        {"/scenes/0/nodes", {0, 0}, "twice"},
        {"/scenes/0/nodes", json::array(), "no triangles"},
        {"/skins/0/joints", {1}, "JOINTS_0 has the joint 1, but its skin has 1"},
        {"/skins/0/joints", {0, 1, 2}, "skins[0]: it has 2 matrices for 3 joints"},
        {"/meshes/0/primitives/0/attributes", nullptr, "meshes[0].primitives[0].attributes is missing"},
        {"/meshes/0/primitives/0/attributes/NORMAL", 8, "its NORMAL has 4 elements for 6 vertices"},
        {"/meshes/0/primitives/0/attributes/NORMAL", 2, "accessors[2] (NORMAL): its type must be VEC3"},
        {"/meshes/0/primitives/0/mode", 7, "unknown mode 7"},
        {"/meshes/0/primitives/0/indices", 14, "whole numbers with no sign"},
        {"/accessors/0/count", 5, "it has the index 5, but only 5 vertices"},
        {"/accessors/6/count", 11, "11 corners"},
        {"/accessors/6/count", 0, "its count is 0"},
        {"/accessors/0/byteOffset", 4, "accessors[0] (POSITION): it ends at byte 76 of a buffer view of 72"},
        {"/accessors/0/byteOffset", "4", "accessors[0].byteOffset must be a whole number"},
        {"/accessors/0/componentType", 5130, "no componentType 5130"},
        {"/accessors/0/type", "VEC5", "VEC5"},
        {"/accessors/1/count", 2000000000, "more than the limit of 536870912 bytes in memory"},
        {"/accessors/8/bufferView", 3, "it ends at byte 48"},
        {"/accessors/10/count", 3, "the sparse index 3, but only 3 elements"},
        {"/accessors/10/sparse/count", 2, "it ends at byte 4 of a buffer view of 2"},
        {"/bufferViews/0/byteStride", 8, "overlap"},
        {"/bufferViews/0/byteLength", 9999, "bufferViews[0] ends at byte 9999"},
        {"/buffers/0/byteLength", 9999, "but should have 9999"},
        {"/buffers/0/uri", nullptr, "buffers[0] has no uri"},
        {"/buffers/0/uri", "absent.bin", "absent.bin': No such file"},
        {"/buffers/0/uri", "/absent.bin", "no path from the model's folder"},
        {"/buffers/0/uri", "file:a.gltf", "no path from the model's folder"},
        {"/buffers/0/uri", "data:;base64,A*AA", "not base64"},
        {"/images/0/uri", "absent.png", "materials[1]: images[0]: cannot read"},
        {"/images/0/uri", "a.gltf", "images[0] ('a.gltf'): it is neither a PNG nor a JPEG"},
        {"/materials/0/alphaMode", "BLND", "did you mean 'BLEND'"},
        {"/samplers/0/wrapS", 1, "unknown wrap mode 1"},
        {"/animations/0/channels/0/sampler", 2, "its sampler is 2, but the animation has 2"},
        {"/animations/0/channels/0/target/node", 0, "nodes[0], which has a matrix"},
        {"/animations/0/channels/0/target/path", "rotate", "unknown path 'rotate'"},
        {"/animations/0/samplers/1/interpolation", "LINEAR", "its 3 keys need 9 numbers, not 27"},
        {"/animations/0/samplers/0/input", 19, "its times must rise"},
    };
    for (const auto& [pointer, value, message] : mistakes)
        EXPECT_ERROR(load_bytes(with({{pointer, value}})), "a.gltf", message);
}

TEST_F(Models, ADamagedOrOversizedFileIsRefused) {
    EXPECT_ERROR(load_bytes(""), "it is empty");
    EXPECT_ERROR(load_bytes("v 1 2 3"), "it is no glTF", "line 1");
    EXPECT_ERROR(load_bytes(std::string(1'000'000, '[')), "nested more than 128 deep");
    EXPECT_ERROR(load_bytes(text, {.max_bytes = 1000}), "larger than the limit");
    json many = json::parse(text);
    for (int i = 0; i < 20; ++i) many["animations"].push_back(json(many["animations"][0]));
    EXPECT_ERROR(load_bytes(many.dump(), {.tolerance = 0.0001F, .max_bytes = 350'000}), "the clip 'Wave",
                 "limit of 350000 bytes in memory");
    EXPECT_ERROR(load_bytes(with({{"/materials", std::vector(1000, json::object())}}), {.max_bytes = 1 << 20}),
                 "bytes of JSON in memory");
    const std::string glb = as_glb();
    for (std::size_t size = 4; size < glb.size(); size += size < 30 ? 1 : 499)
        EXPECT_ERROR(load_bytes(glb.substr(0, size)), "cut short");

    std::string buffer = data_of("buffers");
    folder.write("모델/a.bin", buffer.replace(0, 4, "\xff\xff\xff\x7f"));
    EXPECT_ERROR(load_bytes(with({{"/buffers/0/uri", "a.bin"}})), "(POSITION): it has a number that is NaN");
    const std::string picture = data_of("images");
    folder.write("모델/cut.png", picture.substr(0, 50));
    folder.write("모델/wide.jpg", grey_jpeg(8200));
    std::string jpeg = grey_jpeg(8);
    folder.write("모델/tables.jpg", jpeg.replace(jpeg.find("\xFF\xC4") + 5, 16, 16, '\xFF'));
    folder.write("모델/a.ktx2", "\xABKTX 20\xBB");
    ASSERT_EQ(mkfifo(folder.path("모델/pipe.png").c_str(), 0600), 0);
    for (const auto& [name, message] : {std::pair("cut.png", "cut short"),
                                        {"wide.jpg", "8200 by 1 pixels"},
                                        {"tables.jpg", "Huffman"},
                                        {"a.ktx2", "Basis"},
                                        {"pipe.png", "no plain file"}})
        EXPECT_ERROR(load_bytes(with({{"/images/0/uri", name}})), name, message);
}

TEST_F(Models, NodesMayLieVeryDeep) {
    json document = json::parse(text);
    document["scenes"][0]["nodes"] = {6};
    for (int node = 6; node < 20'000; ++node) document["nodes"].push_back({{"children", {node + 1}}});
    document["nodes"].push_back({{"mesh", 2}, {"translation", {7, 0, 0}}});
    document.erase("animations");
    EXPECT_EQ(load_bytes(document.dump())->mesh.bounds().low.x, 7);
}

TEST_F(Models, ABakedModelIsTheSameAndABrokenOneIsNotWritten) {
    const std::string path = folder.path("腕.model");
    ASSERT_TRUE(save_model(arm, path));
    const Model loaded = *load_model(path);
    EXPECT_TRUE(loaded.clips.at(0).rows == arm.clips[0].rows && is_the_arm(loaded));
    EXPECT_EQ(
        std::memcmp(loaded.mesh.vertices.data(), arm.mesh.vertices.data(), std::span(arm.mesh.vertices).size_bytes()),
        0);

    Model broken = arm;
    broken.mesh.vertices.emplace_back();
    EXPECT_ERROR(save_model(broken, path), "its frames do not fit");
    EXPECT_CHECK(broken.pose(1, 1), "changed since it was baked");
    EXPECT_TRUE(is_the_arm(load_model(path)));
    EXPECT_ERROR(load_bytes(*container::pack({"MODL", "", 3}, "?")), "version 3, from a newer Shoal");
    EXPECT_ERROR(load_bytes(*container::pack(container::save_format, "?")), "it is a save, not a baked model");
}

TEST_F(Models, TheFrozenModelOfVersion1IsStillTheArm) {
    const Result<Model> frozen = load_model(SAMPLES "version1.model");
    ASSERT_TRUE(frozen) << frozen.error().message;
    expect_as_the_file_says(*frozen, SAMPLES "arm.gltf");
    EXPECT_EQ(frozen->textures.at(0).pixels, arm.textures[0].pixels);
    EXPECT_EQ(frozen->parts.at(2).material.wrap_u, Material::Wrap::mirror);
    EXPECT_EQ(frozen->parts[2].material.name, "看板");
    EXPECT_EQ(frozen->clips.at(1).start, 0.25F);
    EXPECT_EQ(frozen->clips[1].name, "Blink");
    const Material& sign = frozen->parts.at(2).material;
    EXPECT_TRUE(sign.alpha == Material::Alpha::cutout && sign.cutoff == 0.25F && !sign.two_sided && !sign.lit &&
                sign.texture == 0U);
}

TEST_F(Models, AModelOfVersion1SavesAsItIs) {
    ASSERT_TRUE(save_model(*load_model(SAMPLES "version1.model"), folder.path("again.model")));
    expect_as_the_file_says(*load_model(folder.path("again.model")), SAMPLES "arm.gltf");
}

TEST_F(Models, TheFrozenModelOfVersion2IsStillTheArmWithItsMaps) {
    const Result<Model> frozen = load_model(SAMPLES "version2.model");
    ASSERT_TRUE(frozen) << frozen.error().message;
    expect_as_the_file_says(*frozen, SAMPLES "arm.gltf");
    const Material& sign = frozen->parts.at(2).material;
    EXPECT_TRUE(sign.roughness == 0.5F && sign.emissive == vec3(0, 2, 0) && sign.normal_map.image == 0U);
    EXPECT_EQ(parse_texture(frozen->images.at(0))->pixels, arm.textures[0].pixels);
    EXPECT_EQ(frozen->map_vertices.size(), arm.mesh.vertices.size());
    EXPECT_EQ(frozen->clips.at(0).markers.at(0).name, "wave");
    EXPECT_TRUE(frozen->skeleton.find_socket("tip"));
}

TEST_F(Models, TheLoadersSurviveMutations) {
    const json flat = json::parse(text).flatten();
    const json odd[] = {nullptr, 0, 1, 2, 3, 5, 13, -1, 0.5, 1e38, 5121, 5126, "VEC4", true};
    const std::string baked = detail::encode_model(arm);
    Random random(1);
    int gltfs = 0;
    int models = 0;
    constexpr int rounds = 150;
    for (int round = 0; round < rounds; ++round) {
        const std::string pointer =
            std::next(flat.begin(), random.below(static_cast<std::uint32_t>(flat.size()))).key();
        gltfs += loaders::gltf(with({{pointer.c_str(), odd[random.below(std::size(odd))]}})) ? 1 : 0;
        std::string bytes = baked;
        bytes[random.below(static_cast<std::uint32_t>(bytes.size()))] = static_cast<char>(random.below(256));
        models += loaders::model(bytes) ? 1 : 0;
    }
    EXPECT_TRUE(gltfs > 0 && gltfs < rounds && models > 0 && models < rounds) << gltfs << " " << models;
}

}  // namespace
