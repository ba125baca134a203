#pragma once

#include <gtest/gtest.h>
#include <tiny_gltf.h>

#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>

#include <algorithm>
#include <cstring>
#include <span>

namespace reference {

using glm::dmat4;
using glm::dvec3;

struct Corner {
    dvec3 position;
    dvec3 normal;
};

/// A sound glTF file, evaluated straight from the formulas of the specification, in doubles. It shares no code with
/// Shoal.
class Gltf {
public:
    explicit Gltf(const std::string& path) {
        tinygltf::TinyGLTF loader;
        std::string error;
        std::string warning;
        EXPECT_TRUE(path.ends_with(".glb") ? loader.LoadBinaryFromFile(&file_, &error, &warning, path)
                                           : loader.LoadASCIIFromFile(&file_, &error, &warning, path))
            << error;
        for (const tinygltf::Accessor& accessor : file_.accessors) arrays_.push_back(unpack(accessor));
    }

    std::size_t clips() const { return file_.animations.size(); }

    /// The corners of all triangles, by material and then in the order of the nodes. A clip of -1 is the rest pose.
    std::vector<Corner> pose(int clip, double time) {
        nodes_ = file_.nodes;
        for (const auto& channel :
             clip < 0 ? std::vector<tinygltf::AnimationChannel>() : file_.animations[clip].channels) {
            tinygltf::Node& node = nodes_[channel.target_node];
            const std::string& path = channel.target_path;
            (path == "rotation"  ? node.rotation
             : path == "scale"   ? node.scale
             : path == "weights" ? node.weights
                                 : node.translation) =
                sample(file_.animations[clip].samplers[channel.sampler], time, path == "rotation");
        }
        by_material_.clear();
        for (const int root : file_.scenes[std::max(file_.defaultScene, 0)].nodes) visit(root);
        std::vector<Corner> all;
        for (const auto& [material, corners] : by_material_) all.insert(all.end(), corners.begin(), corners.end());
        return all;
    }

private:
    using Numbers = std::vector<double>;

    template <class T>
    static double number_as(const unsigned char* at, bool normalized) {
        T value{};
        std::memcpy(&value, at, sizeof value);
        return normalized ? std::max(double(value) / std::numeric_limits<T>::max(), -1.0) : double(value);
    }

    double number(int view, std::size_t offset, int type, bool normalized = false) const {
        const tinygltf::BufferView& part = file_.bufferViews[view];
        const unsigned char* const at = &file_.buffers[part.buffer].data[part.byteOffset + offset];
        switch (type) {
            case 5120: return number_as<std::int8_t>(at, normalized);
            case 5121: return number_as<std::uint8_t>(at, normalized);
            case 5122: return number_as<std::int16_t>(at, normalized);
            case 5123: return number_as<std::uint16_t>(at, normalized);
            case 5125: return number_as<std::uint32_t>(at, false);
            default: return number_as<float>(at, false);
        }
    }

    Numbers unpack(const tinygltf::Accessor& from) const {
        const std::size_t width = tinygltf::GetNumComponentsInType(from.type);
        const std::size_t size = tinygltf::GetComponentSizeInBytes(from.componentType);
        Numbers all(from.count * width);
        for (std::size_t i = 0; i < all.size() && from.bufferView >= 0; ++i) {
            const std::size_t stride = from.ByteStride(file_.bufferViews[from.bufferView]);
            all[i] = number(from.bufferView, from.byteOffset + i / width * stride + i % width * size,
                            from.componentType, from.normalized);
        }
        const auto [count, is_sparse, indices, values] =
            std::tie(from.sparse.count, from.sparse.isSparse, from.sparse.indices, from.sparse.values);
        for (std::size_t i = 0; is_sparse && i < count * width; ++i) {
            const std::size_t at =
                indices.byteOffset + i / width * tinygltf::GetComponentSizeInBytes(indices.componentType);
            all[std::size_t(number(indices.bufferView, at, indices.componentType)) * width + i % width] =
                number(values.bufferView, values.byteOffset + i * size, from.componentType, from.normalized);
        }
        return all;
    }

    static glm::dquat rotation_of(const Numbers& xyzw) {
        return glm::normalize(glm::dquat(xyzw[3], xyzw[0], xyzw[1], xyzw[2]));
    }

    Numbers sample(const tinygltf::AnimationSampler& sampler, double time, bool is_rotation) const {
        const Numbers& times = arrays_[sampler.input];
        const bool is_cubic = sampler.interpolation == "CUBICSPLINE";
        const std::size_t sets = is_cubic ? 3 : 1;
        const std::size_t width = arrays_[sampler.output].size() / times.size() / sets;
        const auto set = [&](std::size_t key, std::size_t which) {
            const auto part = std::span(arrays_[sampler.output]).subspan((key * sets + which) * width, width);
            return Numbers(part.begin(), part.end());
        };
        std::size_t key = 0;
        while (key + 1 < times.size() && times[key + 1] <= time) ++key;
        Numbers value = set(key, sets / 2);
        if (time <= times[key] || key + 1 == times.size() || sampler.interpolation == "STEP") return value;

        const Numbers next = set(key + 1, sets / 2);
        const double length = times[key + 1] - times[key];
        const double t = (time - times[key]) / length;
        if (is_rotation && !is_cubic) {
            const glm::dquat turn = glm::slerp(rotation_of(value), rotation_of(next), t);
            return {turn.x, turn.y, turn.z, turn.w};
        }
        for (std::size_t i = 0; i < width; ++i) {
            value[i] = !is_cubic ? value[i] + t * (next[i] - value[i])
                                 : (2 * t * t * t - 3 * t * t + 1) * value[i] +
                                       length * (t * t * t - 2 * t * t + t) * set(key, 2)[i] +
                                       (3 * t * t - 2 * t * t * t) * next[i] +
                                       length * (t * t * t - t * t) * set(key + 1, 0)[i];
        }
        return value;
    }

    dmat4 global(int index) const {
        const tinygltf::Node& node = nodes_[index];
        dmat4 local = node.matrix.empty() ? dmat4(1) : glm::make_mat4(node.matrix.data());
        if (!node.translation.empty()) local = glm::translate(local, glm::make_vec3(node.translation.data()));
        if (!node.rotation.empty()) local *= glm::mat4_cast(rotation_of(node.rotation));
        if (!node.scale.empty()) local = glm::scale(local, glm::make_vec3(node.scale.data()));
        for (int parent = 0; std::cmp_less(parent, nodes_.size()); ++parent) {
            if (std::ranges::count(nodes_[parent].children, index) > 0) return global(parent) * local;
        }
        return local;
    }

    void visit(int index) {
        const tinygltf::Node& node = nodes_[index];
        std::vector<dmat4> joints;
        for (const int joint : node.skin < 0 ? std::vector<int>() : file_.skins[node.skin].joints)
            joints.push_back(global(joint) *
                             glm::make_mat4(&arrays_[file_.skins[node.skin].inverseBindMatrices][16 * joints.size()]));
        for (const auto& primitive :
             node.mesh < 0 ? std::vector<tinygltf::Primitive>() : file_.meshes[node.mesh].primitives)
            add(primitive, node.weights.empty() ? file_.meshes[node.mesh].weights : node.weights, global(index),
                joints);
        for (const int child : node.children) visit(child);
    }

    Corner corner(const tinygltf::Primitive& primitive, std::size_t vertex, const Numbers& weights, dmat4 matrix,
                  std::span<const dmat4> joints) const {
        const auto vector = [&](const std::map<std::string, int>& from, const char* name) {
            return from.contains(name) ? glm::make_vec3(&arrays_[from.at(name)][3 * vertex]) : dvec3(0);
        };
        Corner own{vector(primitive.attributes, "POSITION"), vector(primitive.attributes, "NORMAL")};
        for (std::size_t i = 0; i < weights.size(); ++i) {
            own.position += weights[i] * vector(primitive.targets[i], "POSITION");
            own.normal += weights[i] * vector(primitive.targets[i], "NORMAL");
        }
        if (!joints.empty()) matrix = dmat4(0);
        for (std::size_t i = 0; !joints.empty() && primitive.attributes.contains("JOINTS_" + std::to_string(i / 4));
             ++i) {
            const auto of = [&](const char* name) {
                return arrays_[primitive.attributes.at(name + std::to_string(i / 4))][4 * vertex + i % 4];
            };
            matrix += of("WEIGHTS_") * joints[std::size_t(of("JOINTS_"))];
        }
        return {dvec3(matrix * glm::dvec4(own.position, 1)),
                glm::normalize(glm::transpose(glm::inverse(glm::dmat3(matrix))) * own.normal)};
    }

    void add(const tinygltf::Primitive& primitive, const Numbers& weights, const dmat4& matrix,
             std::span<const dmat4> joints) {
        const bool is_indexed = primitive.indices >= 0;
        const std::size_t count =
            file_.accessors[is_indexed ? primitive.indices : primitive.attributes.at("POSITION")].count;
        std::vector<Corner>& out = by_material_[primitive.material];
        for (std::size_t i = 0; i + 2 < count; i += primitive.mode == 4 ? 3 : 1) {
            std::array listed{primitive.mode == 6 ? 0 : i, i + 1, i + 2};
            if (primitive.mode == 5 && i % 2 == 1) std::swap(listed[1], listed[2]);
            if (glm::determinant(joints.empty() ? matrix : joints[0]) < 0) std::swap(listed[1], listed[2]);
            for (const std::size_t each : listed)
                out.push_back(corner(primitive, is_indexed ? std::size_t(arrays_[primitive.indices][each]) : each,
                                     weights, matrix, joints));
            if (primitive.attributes.contains("NORMAL")) continue;
            const std::span<Corner> last = std::span(out).last(3);
            for (Corner& each : last)
                each.normal = glm::normalize(
                    glm::cross(last[1].position - last[0].position, last[2].position - last[0].position));
        }
    }

    tinygltf::Model file_;
    std::vector<Numbers> arrays_;
    std::vector<tinygltf::Node> nodes_;
    std::map<int, std::vector<Corner>> by_material_;
};

}  // namespace reference
