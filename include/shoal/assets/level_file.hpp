#pragma once

#include <shoal/assets/model.hpp>
#include <shoal/core/function.hpp>

namespace shoal {

/// The scene of a glTF file as a tree of nodes, in which each mesh is a model of its own. Scenes make entities of it.
struct LevelFile {
    /// A camera, which looks along its node's -z, with +y up.
    struct Camera {
        /// The vertical field of view in radians, or 0 for an orthographic camera.
        float field_of_view = 0;
        /// For an orthographic camera, the height that it shows.
        float height = 0;
        float near_plane = 0;
        /// 0 stands for no limit.
        float far_plane = 0;
    };

    /// A light of KHR_lights_punctual. A spot or a directional one shines along its node's -z.
    struct Light {
        enum class Type : std::uint8_t { directional, point, spot };

        Type type = Type::point;
        /// In sRGB.
        vec3 color{1};
        /// In lux for a directional light, and in candela for the others.
        float intensity = 1;
        /// The distance at which the light has ended. 0 stands for no limit.
        float range = 0;
        /// For a spot, the angles from its axis at which it begins to fade and has ended, in radians.
        float inner_angle = 0;
        float outer_angle = 0;
    };

    /// One member of a node's `extras`, which is a custom property in Blender.
    struct Extra {
        std::string key;
        /// The value, as JSON.
        std::string json;
    };

    struct Node {
        /// As the file has it: it may be empty, or the same as another's.
        std::string name;
        /// The node's index in the file, for messages. An instance of EXT_mesh_gpu_instancing has that of its parent.
        std::uint32_t source = 0;
        /// An index into `nodes`, or none for a root.
        std::optional<std::uint32_t> parent = {};
        BoneTransform transform = {};
        /// An index into `models`.
        std::optional<std::uint32_t> model = {};
        std::optional<Camera> camera = {};
        std::optional<Light> light = {};
        /// Whether this is an instance of EXT_mesh_gpu_instancing, which has its parent's mesh and no name.
        bool is_instance = false;
        std::vector<Extra> extras = {};
        /// False if an animated model further up draws the node's mesh. Its own `model` is then only for a collider.
        bool is_drawn = true;
    };

    struct NamedModel {
        /// The name of the mesh; or of its node, for an animated model or a mesh that has none. No two are alike, and
        /// none is empty.
        std::string name;
        Model model;
    };

    /// Parents come before their children.
    std::vector<Node> nodes;
    /// Nodes that repeat a mesh share its model. An animated node or a skeleton is one model with all the meshes under
    /// it, and with the clips that move them.
    std::vector<NamedModel> models;
    /// A sentence for each thing that is left out, or that may not look as its maker meant.
    std::vector<std::string> notes;
};

/// Reads a .gltf or .glb file as a level. The error names the place in the file.
Result<LevelFile> load_level(std::string_view path, const ModelOptions& options = {});

/// Like the other `load_level`, but `read` gives the bytes of the file and of each other that it names, by their paths.
Result<LevelFile> load_level(std::string_view path, FunctionRef<Result<std::string>(const std::string& path)> read,
                             const ModelOptions& options = {});

/// Like `load_level`, but from the bytes of a file that needs no other. `name` stands for the file in messages.
Result<LevelFile> parse_level(std::string_view bytes, std::string_view name, const ModelOptions& options = {});

}  // namespace shoal
