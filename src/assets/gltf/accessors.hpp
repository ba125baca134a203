#pragma once

#include <cstring>

#include "assets/gltf/compression.hpp"
#include "assets/gltf/gltf_file.hpp"

namespace shoal::detail {

/// Reads the accessors (typed arrays) of a glTF file in any layout: strided, sparse, normalised, or with no data. Each
/// is checked against its buffer, and holds only finite numbers. `use` says in an error what the array is for.
class GltfAccessors {
public:
    GltfAccessors(GltfFile& file, Budget& memory) : file_(file), memory_(memory) {}

    /// The number of elements in an accessor.
    std::size_t count_of(int index) const { return file_.document().accessors[index].count; }
    /// The number of components in one element of an accessor: 3 for VEC3.
    std::size_t width_of(int index) const;

    /// Reads an accessor's elements as T, which is float, or a GLM vector or matrix of floats.
    template <class T>
    std::vector<T> floats(int index, std::string_view use) {
        constexpr std::size_t width = sizeof(T) / 4;
        return as_elements<T>(read<float>(index, width, use));
    }

    /// Reads an accessor's components, `width` for each element. T is float, or std::uint32_t for indices. If Draco has
    /// decoded them, the accessor says only what they mean.
    template <class T>
    std::vector<T> read(int index, std::size_t width, std::string_view use,
                        const DracoMesh::Attribute* decoded = nullptr);

    template <class T>
    static std::vector<T> as_elements(const std::vector<float>& numbers) {
        std::vector<T> values(numbers.size() * sizeof(float) / sizeof(T));
        if (!values.empty()) std::memcpy(static_cast<void*>(values.data()), numbers.data(), values.size() * sizeof(T));
        return values;
    }

private:
    template <class T>
    void apply_sparse(const tinygltf::Accessor& accessor, std::size_t width, std::vector<T>& numbers);

    GltfFile& file_;
    Budget& memory_;
};

}  // namespace shoal::detail
