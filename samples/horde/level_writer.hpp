#pragma once

#include <shoal/assets/mesh.hpp>
#include <shoal/visual/lights.hpp>

#include <map>
#include <optional>
#include <string>

#include "state.hpp"

namespace horde {

/// A number, a list of numbers or a text as JSON. The text must need no escapes.
std::string json_of(float number);
std::string json_of(vec3 numbers);
std::string json_text(std::string_view text);

/// Writes a level as a .glb file, with the same bytes on every platform.
class LevelWriter {
public:
    struct Transform {
        vec3 place{0};
        vec3 size{1};
        shoal::quat rotation = shoal::no_rotation;
    };

    struct Node {
        std::string name = {};
        std::optional<std::size_t> parent = {};
        Transform transform = {};
        /// A result of `mesh`.
        std::optional<std::size_t> mesh = {};
        /// If there are any, the mesh is shown at each of these, by EXT_mesh_gpu_instancing.
        std::vector<Transform> instances = {};
        std::optional<shoal::PointLight> light = {};
        /// The custom properties, with their values as JSON.
        std::map<std::string, std::string> extras = {};
    };

    /// Adds the triangles that `mesh` knows by this name.
    void add_shape(const std::string& name, const shoal::Mesh& mesh);
    /// The index of the mesh that is a shape in a colour.
    std::size_t mesh(const std::string& shape, vec3 color);
    /// Adds a node after its parent, and returns its index.
    std::size_t add(Node node);

    std::string to_glb() &&;

private:
    /// Appends an array to the binary chunk, and returns the index of its accessor. `more` is further JSON members.
    template <class T>
    std::size_t add_array(const std::vector<T>& elements, std::string_view type, std::string_view more = {});
    std::string node_json(const Node& node, const std::vector<std::string>& children);

    std::vector<Node> nodes_;
    /// The JSON members of each shape's primitive, and the index of each mesh, by their names.
    std::map<std::string, std::string> shapes_;
    std::map<std::string, std::size_t> mesh_indices_;
    /// The JSON of each item of the file's lists.
    std::vector<std::string> views_;
    std::vector<std::string> accessors_;
    std::vector<std::string> materials_;
    std::vector<std::string> meshes_;
    std::vector<std::string> lights_;
    std::string binary_;
};

}  // namespace horde
