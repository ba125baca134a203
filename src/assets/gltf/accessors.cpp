#include "assets/gltf/accessors.hpp"

#include <shoal/container/detail/bytes.hpp>

#include <algorithm>
#include <bit>
#include <cmath>

namespace shoal::detail {
namespace {

/// How one component of an accessor is stored: its componentType, and whether it is normalised.
struct Encoding {
    std::size_t size = 4;
    bool is_float = false;
    bool is_signed = false;
    bool is_normalized = false;

    Encoding(int component_type, bool normalized) : is_normalized(normalized) {
        switch (component_type) {
            case TINYGLTF_COMPONENT_TYPE_BYTE: is_signed = true; [[fallthrough]];
            case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE: size = 1; break;
            case TINYGLTF_COMPONENT_TYPE_SHORT: is_signed = true; [[fallthrough]];
            case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT: size = 2; break;
            case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT: break;
            case TINYGLTF_COMPONENT_TYPE_FLOAT: is_float = true; break;
            default: refuse({"glTF has no componentType ", component_type});
        }
    }

    template <class T>
    T decode(ByteReader& in) const {
        const auto bits = static_cast<std::uint32_t>(in.fixed(size));
        if constexpr (std::is_integral_v<T>) {
            if (is_float || is_signed || is_normalized) refuse({"it must have whole numbers with no sign"});
            return bits;
        } else if (is_float) {
            if (!std::isfinite(std::bit_cast<float>(bits))) refuse({"it has a number that is NaN or infinite"});
            return std::bit_cast<float>(bits);
        } else {
            const std::int64_t range = std::int64_t{1} << 8 * size;
            return normalize(static_cast<float>(is_signed && bits >= range / 2 ? bits - range : bits));
        }
    }

    /// What a number that Draco has decoded stands for.
    template <class T>
    T interpret(float number) const {
        if constexpr (std::is_integral_v<T>) {
            if (!(number >= 0 && number <= 65'535)) refuse({"it must have whole numbers with no sign"});
            return static_cast<T>(number);
        } else {
            return normalize(number);
        }
    }

    float normalize(float number) const {
        const std::int64_t most = (std::int64_t{1} << (8 * size - (is_signed ? 1 : 0))) - 1;
        return is_normalized && !is_float ? std::max(number / static_cast<float>(most), -1.0F) : number;
    }
};

/// A bounds-checked run of `count` elements in a buffer view. A stride of zero means that they are tightly packed.
class Elements {
public:
    Elements(std::string_view view, std::size_t offset, std::size_t count, std::size_t size, std::size_t stride)
        : view_(view), offset_(offset), stride_(stride == 0 ? size : stride) {
        if (stride_ < size) refuse({"its elements of ", size, " bytes overlap at a byteStride of ", stride});
        const std::size_t end = offset + (count - 1) * stride_ + size;
        if (end > view.size()) refuse({"it ends at byte ", end, " of a buffer view of ", view.size()});
    }

    ByteReader operator[](std::size_t index) const { return ByteReader(view_.substr(offset_ + index * stride_)); }

private:
    std::string_view view_;
    std::size_t offset_;
    std::size_t stride_;
};

template <class T>
void decode_element(ByteReader in, const Encoding& encoding, std::span<T> numbers) {
    for (T& number : numbers) number = encoding.decode<T>(in);
}

}  // namespace

std::size_t GltfAccessors::width_of(int index) const {
    const int type = file_.document().accessors[index].type;
    // Nothing takes a MAT2, and its four components must not pass for a VEC4.
    return type == TINYGLTF_TYPE_MAT2 ? 0 : tinygltf::GetNumComponentsInType(type);
}

template <class T>
std::vector<T> GltfAccessors::read(int index, std::size_t width, std::string_view use,
                                   const DracoMesh::Attribute* decoded) {
    return insist(unless_refused({"accessors[", index, "] (", use, "): "}, [&] {
        const tinygltf::Accessor& accessor = file_.document().accessors[index];
        if (width_of(index) != width || (decoded && decoded->width != width))
            refuse({"its type must be ", width == 1 ? "SCALAR" : width == 16 ? "MAT4" : concat({"VEC", width})});
        if (accessor.count == 0) refuse({"its count is 0"});
        const Encoding encoding(accessor.componentType, accessor.normalized);
        if (decoded) {
            std::vector<T> meant;
            for (const float number : decoded->numbers) meant.push_back(encoding.interpret<T>(number));
            return meant;
        }
        memory_.spend(accessor.count, width * sizeof(T));
        std::vector<T> numbers(accessor.count * width);
        if (accessor.bufferView >= 0) {
            const Elements elements(file_.view(accessor.bufferView), accessor.byteOffset, accessor.count,
                                    width * encoding.size,
                                    file_.document().bufferViews[accessor.bufferView].byteStride);
            for (std::size_t i = 0; i < accessor.count; ++i)
                decode_element(elements[i], encoding, std::span(numbers).subspan(i * width, width));
        }
        if (accessor.sparse.isSparse) apply_sparse(accessor, width, numbers);
        return numbers;
    }));
}

template <class T>
void GltfAccessors::apply_sparse(const tinygltf::Accessor& accessor, std::size_t width, std::vector<T>& numbers) {
    const auto& sparse = accessor.sparse;
    const auto count = static_cast<std::size_t>(sparse.count);
    if (count == 0 || count > accessor.count) refuse({"its sparse.count is ", count, " of ", accessor.count});
    const Encoding of_indices(sparse.indices.componentType, false);
    const Encoding of_values(accessor.componentType, accessor.normalized);
    const Elements indices(file_.view(sparse.indices.bufferView), sparse.indices.byteOffset, count, of_indices.size, 0);
    const Elements values(file_.view(sparse.values.bufferView), sparse.values.byteOffset, count, width * of_values.size,
                          0);
    for (std::size_t i = 0; i < count; ++i) {
        ByteReader in = indices[i];
        const std::size_t element = of_indices.decode<std::uint32_t>(in);
        if (element >= accessor.count)
            refuse({"it has the sparse index ", element, ", but only ", accessor.count, " elements"});
        decode_element(values[i], of_values, std::span(numbers).subspan(element * width, width));
    }
}

template std::vector<float> GltfAccessors::read(int, std::size_t, std::string_view, const DracoMesh::Attribute*);
template std::vector<std::uint32_t> GltfAccessors::read(int, std::size_t, std::string_view,
                                                        const DracoMesh::Attribute*);

}  // namespace shoal::detail
