#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <meshoptimizer.h>

#include "assets/models_fixture.hpp"

namespace {

using namespace models;

/// Moves buffer views of the sample into a second buffer, compressed.
class CompressedModels : public Models {
protected:
    std::string_view view_of(std::size_t accessor) const {
        const json& view = document["bufferViews"][document["accessors"][accessor]["bufferView"].get<std::size_t>()];
        return std::string_view(plain).substr(view["byteOffset"].get<std::size_t>(),
                                              view["byteLength"].get<std::size_t>());
    }

    /// Gives an accessor a view that is these bytes.
    void compress(std::size_t accessor, std::span<const unsigned char> bytes, json extension) {
        extension.update({{"buffer", 1},
                          {"byteOffset", packed.size()},
                          {"byteLength", bytes.size()},
                          {"count", document["accessors"][accessor]["count"]}});
        packed.append(bytes.begin(), bytes.end());
        document["accessors"][accessor]["bufferView"] = document["bufferViews"].size();
        document["bufferViews"].push_back(
            {{"buffer", 2}, {"byteLength", 1}, {"extensions", {{"EXT_meshopt_compression", extension}}}});
    }

    void compress_vertices(std::size_t accessor, const void* data, std::size_t stride, const char* filter) {
        std::vector<unsigned char> bytes(1000);
        bytes.resize(meshopt_encodeVertexBuffer(bytes.data(), bytes.size(), data,
                                                document["accessors"][accessor]["count"], stride));
        compress(accessor, bytes, {{"mode", "ATTRIBUTES"}, {"byteStride", stride}, {"filter", filter}});
    }

    void use_meshopt(bool as_triangles) {
        std::vector<float> positions(18);
        std::memcpy(positions.data(), view_of(0).data(), 72);
        meshopt_encodeFilterExp(positions.data(), 6, 12, 20, std::vector(positions).data());
        compress_vertices(0, positions.data(), 12, "EXPONENTIAL");
        compress_vertices(1, view_of(1).data(), 12, "NONE");

        std::array<std::int16_t, 12> turns{};
        std::array<float, 12> exact{};
        std::memcpy(turns.data(), view_of(15).data(), sizeof turns);
        std::ranges::transform(turns, exact.begin(), [](float part) { return part / 32767; });
        meshopt_encodeFilterQuat(turns.data(), 3, 8, 16, exact.data());
        compress_vertices(15, turns.data(), 8, "QUATERNION");

        const std::vector<unsigned> indices(view_of(6).begin(), view_of(6).end());
        std::vector<unsigned char> bytes(1000);
        bytes.resize(as_triangles
                         ? meshopt_encodeIndexBuffer(bytes.data(), bytes.size(), indices.data(), indices.size())
                         : meshopt_encodeIndexSequence(bytes.data(), bytes.size(), indices.data(), indices.size()));
        compress(6, bytes, {{"mode", as_triangles ? "TRIANGLES" : "INDICES"}, {"byteStride", 2}});
        document["accessors"][6]["componentType"] = 5123;
        document["extensionsRequired"] = {"EXT_meshopt_compression"};
    }

    /// Compresses the skinned arm, all of whose attributes are then in Draco's data alone.
    void use_draco(draco::MeshEncoderMethod method) {
        json& primitive = document["meshes"][0]["primitives"][0];
        draco::TriangleSoupMeshBuilder builder;
        builder.Start(4);
        json ids;
        for (const auto& [name, index] : primitive["attributes"].items()) {
            json& accessor = document["accessors"][index.get<std::size_t>()];
            const int type = accessor["componentType"];
            const int id = ids[name] = builder.AddAttribute(
                name == "POSITION" ? draco::GeometryAttribute::POSITION : draco::GeometryAttribute::GENERIC,
                type == 5126 ? 3 : 4,
                type == 5126   ? draco::DT_FLOAT32
                : type == 5123 ? draco::DT_UINT16
                               : draco::DT_UINT8);
            const std::string_view values = view_of(index);
            const auto corner = [&](std::size_t i) { return &values[view_of(6)[i] * values.size() / 6]; };
            for (std::size_t face = 0; face < 4; ++face)
                builder.SetAttributeValuesForFace(id, draco::FaceIndex(static_cast<std::uint32_t>(face)),
                                                  corner(3 * face), corner(3 * face + 1), corner(3 * face + 2));
            accessor.erase("bufferView");
        }
        document["accessors"][6].erase("bufferView");
        draco::Encoder encoder;
        encoder.SetEncodingMethod(method);
        encoder.SetAttributeQuantization(draco::GeometryAttribute::POSITION, 16);
        draco::EncoderBuffer out;
        ASSERT_TRUE(encoder.EncodeMeshToBuffer(*builder.Finalize(), &out).ok());
        packed.assign(out.data(), out.size());
        primitive["extensions"]["KHR_draco_mesh_compression"] = {{"bufferView", document["bufferViews"].size()},
                                                                 {"attributes", ids}};
        document["bufferViews"].push_back({{"buffer", 1}, {"byteLength", packed.size()}});
        document["extensionsRequired"] = {"KHR_draco_mesh_compression"};
    }

    Result<Model> load(std::initializer_list<std::pair<std::string, json>> changes = {}) const {
        json changed = document;
        changed["buffers"][1] = {{"uri", "packed.bin"}, {"byteLength", packed.size()}};
        changed["buffers"][2] = {{"byteLength", 1}};  // The fallback, which has no data.
        for (const auto& [pointer, value] : changes) changed[json::json_pointer(pointer)] = value;
        folder.write("모델/packed.bin", packed);
        return load_bytes(changed.dump());
    }

    /// Compression reorders triangles and corners, so each corner is looked for among the sample's.
    void expect_the_arm(const Result<Model>& model) const {
        ASSERT_TRUE(model) << model.error().message;
        const Mesh ours = model->pose(0, 0.7F), expected = arm.pose(0, 0.7F);
        ASSERT_EQ(ours.indices.size(), expected.indices.size());
        for (const std::uint32_t index : ours.indices) {
            EXPECT_TRUE(std::ranges::any_of(expected.vertices, [&, &own = ours.vertices[index]](const Vertex& other) {
                return glm::distance(own.position, other.position) + glm::distance(own.normal, other.normal) < 0.002F;
            }));
        }
    }

    void start_again() {
        document = json::parse(text);
        packed.clear();
    }

    json document = json::parse(text);
    const std::string plain = data_of("buffers");
    std::string packed;
};

TEST_F(CompressedModels, MeshoptGivesTheSameModel) {
    for (const bool as_triangles : {true, false}) {
        start_again();
        use_meshopt(as_triangles);
        expect_the_arm(load());
    }
    const std::string first =
        "/bufferViews/" + std::to_string(document["bufferViews"].size() - 4) + "/extensions/EXT_meshopt_compression/";
    EXPECT_ERROR(load({{first + "byteStride", 10}}), "accessors[0]", "bufferViews[",
                 "do not go with 6 elements of 10 bytes");
    EXPECT_ERROR(load({{first + "filter", "QUATERNION"}}), "do not go with");
    EXPECT_ERROR(load({{first + "byteLength", 9999}}), "it ends at byte 9999");
    EXPECT_ERROR(load({{first + "byteLength", 20}}), "damaged");
    EXPECT_ERROR(load({{first + "count", 2000000000}}), "more than the limit");
}

// These two are also seeds of the fuzzer.
TEST_F(CompressedModels, TheSamplesAreTheSameModel) {
    expect_the_arm(load_model(SAMPLES "arm-meshopt.gltf"));
    expect_the_arm(load_model(SAMPLES "arm-draco.gltf"));
}

TEST_F(CompressedModels, DracoGivesTheSameModel) {
    for (const auto method : {draco::MESH_EDGEBREAKER_ENCODING, draco::MESH_SEQUENTIAL_ENCODING}) {
        start_again();
        use_draco(method);
        expect_the_arm(load());
    }
    const std::string ids = "/meshes/0/primitives/0/extensions/KHR_draco_mesh_compression/attributes/";
    EXPECT_ERROR(load({{ids + "NORMAL", 77}}), "meshes[0].primitives[0]", "lacks NORMAL");
    EXPECT_ERROR(load({{ids + "NORMAL", 0}}), "(NORMAL): its type must be VEC3");
    EXPECT_ERROR(load({{"/bufferViews/" + std::to_string(document["bufferViews"].size() - 1) + "/byteLength", 40}}),
                 "damaged");
    packed.replace(11, 5, "\xff\xff\xff\xff\x03");  // The header's count of triangles.
    EXPECT_ERROR(load(), "more than the limit");
}

}  // namespace
