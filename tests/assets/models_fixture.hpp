#pragma once

#include <shoal/assets.hpp>
#include <shoal/container/detail/bytes.hpp>
#include <shoal/core/input_file.hpp>
#include <shoal/math/random.hpp>

#include <nlohmann/json.hpp>

#include "assets/loaders.hpp"
#include "assets/reference.hpp"
#include "support/checks.hpp"
#include "support/temp_folder.hpp"

namespace models {

using namespace shoal;
using nlohmann::json;

/// Holds a model to the reference: at rest, at random times, and at and just before some of its frames.
inline void expect_as_the_file_says(const Model& model, const std::string& path) {
    SCOPED_TRACE(path);
    reference::Gltf direct(path);
    const float size = model.mesh.bounds().size();
    const auto largest_error = [&](const Mesh& mesh, int clip, float time) {
        const std::vector<reference::Corner> corners = direct.pose(clip, time);
        EXPECT_EQ(corners.size(), mesh.indices.size());
        double most = 0;
        std::size_t wrong_normals = 0;
        for (std::size_t i = 0; i < corners.size(); ++i) {
            const Vertex& vertex = mesh.vertices[mesh.indices.at(i)];
            most = std::max(most, glm::distance(glm::dvec3(vertex.position), corners[i].position));
            // A node that is scaled to nothing has no normal, and the NaN is passed over.
            wrong_normals += glm::dot(glm::dvec3(vertex.normal), corners[i].normal) < 0.98 ? 1 : 0;
        }
        // That of a sliver can swing far while its corners hardly move.
        const bool is_a_frame = clip < 0 || std::ranges::count(model.clips[clip].times, time) > 0;
        EXPECT_LE(wrong_normals, is_a_frame ? 0 : corners.size() / 100) << "clip " << clip << " at " << time;
        return most;
    };
    EXPECT_LT(largest_error(model.mesh, -1, 0), 1e-5 * size);

    ASSERT_EQ(model.clips.size(), direct.clips());
    Random random(1);
    for (int index = 0; std::cmp_less(index, model.clips.size()); ++index) {
        const Clip& clip = model.clips[index];
        std::vector<float> times{-1, clip.duration(), clip.duration() + 1};
        for (int i = 0; i < 6; ++i) {
            const float frame = clip.times[random.below(static_cast<std::uint32_t>(clip.times.size()))];
            times.insert(times.end(), {frame, frame - 1e-4F, random.uniform(0, clip.duration()),
                                       random.uniform(0, clip.duration())});
        }
        EXPECT_LE(clip.error, 0.001F * size);
        for (const float time : times) {
            const Mesh mesh = model.pose(index, time);
            EXPECT_LE(largest_error(mesh, index, time), std::min(0.001 * size, 1.25 * clip.error + 1e-6 * size))
                << clip.name << " at " << time;
            Bounds both = clip.bounds;
            both.include(mesh.bounds().low);
            both.include(mesh.bounds().high);
            EXPECT_LT(glm::distance(both.low, clip.bounds.low) + glm::distance(both.high, clip.bounds.high),
                      1e-5F * size);
        }
    }
}

/// The sample has a skinned arm, a mirrored flag with a sparse morph target, and a textured sign in packed integers.
class Models : public testing::Test {
protected:
    const std::string text = *read_file(SAMPLES "arm.gltf", 1 << 20);
    const Model arm = *load_model(SAMPLES "arm.gltf");
    support::TempFolder folder;

    Result<Model> load_bytes(std::string_view bytes, const ModelOptions& options = {}) const {
        folder.write("모델/a.gltf", bytes);
        return load_model(folder.path("모델/a.gltf"), options);
    }

    /// The sample, with values at JSON pointers.
    std::string with(std::initializer_list<std::pair<const char*, json>> changes) const {
        json document = json::parse(text);
        for (const auto& [pointer, value] : changes) document[json::json_pointer(pointer)] = value;
        return document.dump();
    }

    std::string data_of(const char* list) const {
        std::vector<unsigned char> bytes;
        std::string type;
        EXPECT_TRUE(tinygltf::DecodeDataURI(&bytes, type, json::parse(text)[list][0]["uri"], 0, false));
        return {bytes.begin(), bytes.end()};
    }

    /// The sample, with other first numbers in an accessor.
    Result<Model> with_numbers(std::size_t accessor, const std::vector<float>& numbers,
                               std::initializer_list<std::pair<const char*, json>> changes = {}) const {
        json document = json::parse(with(changes));
        const std::size_t offset =
            document["bufferViews"][document["accessors"][accessor]["bufferView"].get<std::size_t>()]["byteOffset"];
        std::string buffer = data_of("buffers");
        std::memcpy(&buffer[offset], numbers.data(), std::span(numbers).size_bytes());
        folder.write("모델/a.bin", buffer);
        document["buffers"][0]["uri"] = "a.bin";
        return load_bytes(document.dump());
    }

    std::string as_glb(std::string_view further_chunk = "") const {
        detail::ByteWriter chunks;
        for (auto [type, data] :
             {std::pair(0x4E4F534A, with({{"/buffers/0/uri", nullptr}})), std::pair(0x4E4942, data_of("buffers"))}) {
            data.resize((data.size() + 3) / 4 * 4, ' ');
            chunks.fixed(data.size(), 4);
            chunks.fixed(type, 4);
            chunks.bytes += data;
        }
        chunks.bytes += further_chunk;
        detail::ByteWriter file{"glTF"};
        file.fixed(2, 4);
        file.fixed(12 + chunks.bytes.size(), 4);
        return file.bytes + chunks.bytes;
    }

    testing::AssertionResult is_the_arm(const Result<Model>& model) const {
        if (!model) return testing::AssertionFailure() << model.error().message;
        return testing::AssertionResult(detail::encode_model(*model) == detail::encode_model(arm));
    }
};

}  // namespace models
