#include <shoal/gym/archive.hpp>

#include <shoal/scene/save.hpp>

namespace shoal {

Result<std::string> save_episode(VectorEnvironment& environment, std::size_t world) {
    World archive;
    if (const Status exported = environment.export_world(world, archive); !exported) return exported.error();
    return save_to_memory(archive, "episode");
}

Status load_episode(VectorEnvironment& environment, std::size_t world, std::string_view bytes) {
    constexpr std::string_view name = "the saved episode";
    const Result<SaveFile> file = SaveFile::parse(bytes, name);
    if (!file) return file.error();
    World archive;
    if (const Result<LoadReport> loaded = file->load_into(archive); !loaded) return loaded.error();
    const Status imported = environment.import_world(world, archive);
    return imported ? Status() : Error{detail::concat({"cannot load ", name, ": ", imported.error().message})};
}

}  // namespace shoal
