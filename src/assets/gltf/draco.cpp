#include <draco/attributes/attribute_quantization_transform.h>
#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>

#include <cmath>

#include "assets/gltf/compression.hpp"

namespace shoal::detail {
namespace {

/// About what Draco's decoder takes for each triangle and each vertex.
constexpr std::uint64_t bytes_per_element = 100;

/// Charges the counts in a mesh's header. Draco allocates by them before it has seen whether the data is there.
void charge_header(draco::DecoderBuffer in, Budget& memory) {
    draco::DracoHeader header{};
    if (!draco::PointCloudDecoder::DecodeHeader(&in, &header).ok() || header.encoder_type != draco::TRIANGULAR_MESH)
        refuse({"its data is no mesh of Draco's"});
    if (header.version_major != 2 || header.version_minor != 2)
        refuse({"it is of Draco's version ", +header.version_major, ".", +header.version_minor, ", and glTF has 2.2"});
    in.set_bitstream_version(DRACO_BITSTREAM_VERSION(2, 2));
    draco::GeometryMetadata metadata;
    std::uint8_t traversal = 0;
    std::uint32_t counts[2] = {};
    if (((header.flags & METADATA_FLAG_MASK) != 0 &&
         !draco::MetadataDecoder().DecodeGeometryMetadata(&in, &metadata)) ||
        (header.encoder_method == draco::MESH_EDGEBREAKER_ENCODING && !in.Decode(&traversal)) ||
        !draco::DecodeVarint(&counts[0], &in) || !draco::DecodeVarint(&counts[1], &in))
        refuse({"its compressed data is cut short"});
    memory.spend(std::uint64_t{counts[0]} + counts[1], bytes_per_element);
}

/// Leaves positions and weights as integers. They reach the simulation, and a build of Draco that fuses a multiply with
/// an add would give them other bits.
void decode_quantised(draco::DecoderBuffer& in, draco::Mesh& mesh) try {
    draco::Decoder decoder;
    decoder.SetSkipAttributeTransform(draco::GeometryAttribute::POSITION);
    decoder.SetSkipAttributeTransform(draco::GeometryAttribute::GENERIC);
    if (const draco::Status decoded = decoder.DecodeBufferToGeometry(&in, &mesh); !decoded.ok())
        refuse({"its compressed data is damaged: ", decoded.error_msg_string()});
} catch (const std::bad_alloc&) {
    refuse({"its compressed data asks for more memory than there is"});
}

DracoMesh::Attribute read_attribute(draco::PointAttribute& source, std::uint32_t points, Budget& memory) {
    source.set_normalized(false);  // The accessor says whether it is.
    DracoMesh::Attribute attribute{source.num_components()};
    memory.spend(points, attribute.width * sizeof(float));
    attribute.numbers.resize(points * attribute.width);
    for (draco::PointIndex point(0); point < points; ++point) {
        const bool is_mapped = source.is_mapping_identity() || point.value() < source.indices_map_size();
        if (!is_mapped || source.mapped_index(point).value() >= source.size() ||
            !source.ConvertValue(source.mapped_index(point),
                                 attribute.numbers.data() + point.value() * attribute.width))
            refuse({"an attribute has no value for a vertex"});
    }
    if (draco::AttributeQuantizationTransform grid; grid.InitFromAttribute(source)) {
        if (grid.min_values().size() != attribute.width || grid.quantization_bits() < 1 ||
            grid.quantization_bits() > 30)
            refuse({"its compressed data is damaged"});
        const float step = grid.range() / static_cast<float>((1U << grid.quantization_bits()) - 1);
        for (std::size_t i = 0; i < attribute.numbers.size(); ++i)
            attribute.numbers[i] = attribute.numbers[i] * step + grid.min_values()[i % attribute.width];
    }
    if (!std::ranges::all_of(attribute.numbers, [](float number) { return std::isfinite(number); }))
        refuse({"it has a number that is NaN or infinite"});
    return attribute;
}

}  // namespace

DracoMesh decode_draco(const nlohmann::json& extension, std::string_view bytes, Budget& memory) {
    draco::DecoderBuffer in;
    in.Init(bytes.data(), bytes.size());
    charge_header(in, memory);
    draco::Mesh source;
    decode_quantised(in, source);

    DracoMesh mesh;
    memory.spend(source.num_faces(), 3 * sizeof(std::uint32_t));
    for (draco::FaceIndex face(0); face < source.num_faces(); ++face) {
        for (const draco::PointIndex& corner : source.face(face)) mesh.indices.push_back(corner.value());
    }
    if (mesh.indices.empty() || source.num_points() == 0) refuse({"it has no triangles"});
    if (source.num_points() > mesh.indices.size() + 1000) refuse({"most of its vertices are in no triangle"});
    for (const auto& item : extension.at("attributes").items()) {
        const int index = source.GetAttributeIdByUniqueId(item.value());
        if (index < 0) refuse({"its compressed data lacks ", item.key().substr(0, 100)});
        mesh.attributes[item.key()] = read_attribute(*source.attribute(index), source.num_points(), memory);
    }
    return mesh;
}

}  // namespace shoal::detail
