#pragma once

#include <shoal/app/app.hpp>
#include <shoal/core/value_array.hpp>

#include <functional>
#include <optional>
#include <string>
#include <vector>

// Files of other formats as prefabs. The VisualPlugin adds glTF: see docs/levels.md.
namespace shoal {

/// How `place_prefab` and `load_prefab` name what they make.
struct PrefabOptions {
    /// The name of the top entity in `Names`. By default it is the file's, without folders and extension.
    std::string name = {};
    /// What stands for a scene's folder. If it is given, the path leads from there, and that whole path is the file's
    /// name in saves. By default it is the file's own folder.
    std::string folder = {};
};

/// Adds a file's nodes to the app's world, as a scene with the one entity `{ prefab = "FILE" }` would, and returns the
/// entity over them. On an error the app is unchanged.
Result<Entity> place_prefab(App& app, std::string_view path, const PrefabOptions& options = {});

/// Like `place_prefab`, but makes a prefab for `World::instantiate`.
Result<Entity> load_prefab(App& app, std::string_view path, const PrefabOptions& options = {});

/// Finds a node by its name in the group of `top`, which may be any instance of a file. Unlike `Names`, it also serves
/// for spawned ones. Like `World::group_of`, it needs the world to itself.
Result<Entity> find_node(World& world, Entity top, std::string_view name);

/// The component of each entity that a file has made, and of the entity over them.
struct PrefabNode {
    /// A hash of the node's name, for `find_node`, or 0 if it has none.
    std::uint64_t name = 0;
    /// A hash by which hot reload knows the node in another version of the file.
    std::uint64_t id = 0;
};
SHOAL_REFLECT(PrefabNode, name, id);

/// What the reader of a format makes of a file: a tree of nodes with components.
struct PrefabFile {
    /// The size of the largest file that is read.
    static constexpr std::uint64_t max_bytes = std::uint64_t{512} << 20;

    /// A custom property of a node. If its key names a component, it sets that as a line of a scene would.
    struct Property {
        /// Such as "Body" or "Body.mass".
        std::string key;
        std::string json;
    };

    struct Node {
        /// Any text. It may be empty, or the same as another's.
        std::string name;
        /// Where the node is in the file, for messages.
        std::string place;
        /// The index of an earlier node, or none for a root.
        std::optional<std::uint32_t> parent = {};
        /// An index into `property_lists`. The properties override the `components` field by field.
        std::optional<std::uint32_t> properties = {};
        /// One value of each reflected component or authoring component.
        std::vector<ValueArray> components = {};

        template <class T>
        void add(const T& component) {
            components.emplace_back(type_info<T>, &component, 1);
        }
    };

    std::vector<Node> nodes;
    std::vector<std::vector<Property>> property_lists = {};
    /// Sentences for `warn`, on what is left out.
    std::vector<std::string> notes = {};

    // Each of these functions may be empty.

    /// Gives a scene's staging world the singletons that the nodes need, before any baker runs. `is_new` says that the
    /// file has just been read, so what the app has of it is out of date.
    std::function<void(World& staging, const App& app, bool is_new)> prepare = {};
    /// Completes the entity of a node, after all bakers and before validation. An error refuses the scene.
    std::function<Status(World& staging, Entity entity, std::size_t node)> finish = {};
    /// In a hot reload, copies what `prepare` has made into the app's world. Loading a scene takes all singletons.
    std::function<void(const World& staging, World& world)> adopt = {};
};

/// Reads a file of one format. `name` is the file as scenes write it. All bytes must come from `read`, which takes a
/// path, and so tells hot reload what to watch.
using PrefabReader = std::function<Result<PrefabFile>(const std::string& name, const std::string& path,
                                                      FunctionRef<Result<std::string>(const std::string& path)> read)>;

/// Lets the app's scenes write a file that ends in `extension`, such as ".glb", where a prefab's name goes.
void add_prefab_format(App& app, std::string_view extension, PrefabReader reader);

/// Makes `name` stand for `file` in the app's scenes and in `place_prefab`, which then read nothing.
void add_prefab_file(App& app, std::string_view name, PrefabFile file);

}  // namespace shoal
